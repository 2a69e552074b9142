// Sources of lock modules for the tests of the benchmarks.

/** A sound lock that works only once `init` has run. */
export function soundLock(name) {
  return `
export default { name: ${JSON.stringify(name)}, words: 64, init(words, at) { words[at + 63] = 7; },
  lock(words, at) {
    if (words[at + 63] !== 7) throw new Error('init has not run');
    while (Atomics.compareExchange(words, at, 0, 1) !== 0) Atomics.wait(words, at, 1, 1);
  },
  unlock(words, at) { Atomics.store(words, at, 0); } };`;
}

export const THROWING_LOCK = `export default { lock() { throw new Error('jammed'); }, unlock() {} };`;
export const EXITING_LOCK = 'export default { lock() { process.exit(3); }, unlock() {} };';
export const OPEN_LOCK = 'export default { lock() {}, unlock() {} };';
