// What the tests of games share.
import { Readable, Writable } from 'node:stream';
import { createPool, simulate } from 'chestlock';
import { afterAll } from 'vitest';

/** A module whose default export is this source. It runs in another thread, so it can use nothing of the test's. */
export function moduleOf(source) {
  return `data:text/javascript,${encodeURIComponent(`export default ${source}`)}`;
}

/** A strategy module, from its functions. */
export function robot(move, setup) {
  return moduleOf(`{ move: ${move}, setup: ${setup} }`);
}

export function sharedWords(length = 8) {
  return new Int32Array(new SharedArrayBuffer(length * Int32Array.BYTES_PER_ELEMENT));
}

/** Resolves once a player has made `words[index]` other than 0, and has notified. */
export async function signalled(words, index) {
  await Atomics.waitAsync(words, index, 0).value;
}

export function crowd(count, strategy, data) {
  return Array.from({ length: count }, (_, index) => ({ name: `P${index + 1}`, strategy, data }));
}

/** An output that keeps its text. */
export function recorder() {
  const output = new Writable({
    write(chunk, _encoding, done) {
      output.text += chunk;
      output.emit('text');
      done();
    },
  });
  return Object.assign(output, { text: '' });
}

/** `simulate` on a pool that the test file shares. The result also has `said` and `of(name)`. */
export function gamesOnOnePool() {
  const pool = createPool();
  afterAll(() => pool.close());
  return async ({ answers = '', ...options }) => {
    const output = options.output ?? recorder();
    const result = await simulate({ pool, seed: 1, input: Readable.from([answers]), ...options, output });
    return { ...result, said: output.text, of: (name) => result.standings.find((each) => each.name === name) };
  };
}

/** What a result must have in common with any other from the same seed. */
export function outcomeOf({ standings, world, audit }) {
  return { standings: standings.map(({ threadId: _, ...standing }) => standing), world, audit };
}

/** One place with no way out. */
export function cell(items = [], more = {}) {
  return { places: [{ id: 'cell' }], items: items.map((item) => ({ place: 'cell', ...item })), ...more };
}
