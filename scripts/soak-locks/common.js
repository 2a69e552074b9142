/*
 * What all targets of the soak share. A target has:
 *
 *   create()                            the handles and shared words
 *   join(shared, random, threadIndex)   in a worker: a function that plays one round, and tells whether it got through
 *   supervise(shared)                   on the main thread: an object with any of
 *     onDeath(dead)                       called at once with the indices of the threads that were just killed
 *     unblock()                           called again and again until every thread has paused between two rounds
 *     audit(dead)                         then checks that no more was lost than those deaths allow
 *     finish()                            checks what is left once every thread is gone
 */
export const THREADS = 4;
/** The reason of every abort. */
export const ABORTED = Object.assign(new Error('aborted'), { code: 'ABORTED' });

export const words = (count = 1) => new Int32Array(new SharedArrayBuffer(count * Int32Array.BYTES_PER_ELEMENT));

export function check(condition, problem) {
  if (!condition) throw new Error(problem);
}

/** Mostly a moment, and now and then long enough for waiters to sleep and starve. */
export function dawdle(random) {
  const until = performance.now() + (random.next() < 0.01 ? 1.5 : 0.01) * random.next();
  while (performance.now() < until);
}

/** Calls `call(options)`, with no limit, a timeout or a signal that soon aborts. */
export async function withAnyLimit(call, random) {
  const way = random.int(3);
  if (way < 2) return call(way === 0 ? undefined : { timeoutMs: 2 * random.next() });
  const controller = new AbortController();
  const abort = () => controller.abort(ABORTED);
  const timer = setTimeout(abort, 1);
  if (random.next() < 0.2) queueMicrotask(abort);
  try {
    return await call({ signal: controller.signal });
  } finally {
    clearTimeout(timer);
  }
}

/** Makes a call in one of the ways that it can wait. Half are blocking and without options, which is the fast path. */
export function waitInAnyWay(blocking, async, random) {
  const way = random.int(8);
  if (way < 4) return blocking(undefined);
  return way === 4 ? blocking({ timeoutMs: 2 * random.next() }) : withAnyLimit(async, random);
}

/** `waitInAnyWay` for a method and its `Async` form. */
export function callInAnyWay(object, method, operands, random) {
  const call = (name) => (options) => object[name](...operands, options);
  return waitInAnyWay(call(method), call(`${method}Async`), random);
}
