import { setImmediate as turn } from 'node:timers/promises';
import { lockAll, lockAllAsync, Mutex, RwLock } from 'chestlock/sync';
import { afterEach, expect, test } from 'vitest';
import { runScript } from './fixtures/run-script.js';
import { codeOf, killAll, spawn } from './fixtures/spawn.js';

afterEach(killAll);

const checked = { checkOrder: true, blockMainThread: true };
const mutexes = (...names) => names.map((name) => new Mutex({ name, ...checked }));
const nest = (outer, inner) => outer.withLock(() => inner.withLock(() => {}));

test('an inversion is reported with both call sites, every time, and takes nothing', () => {
  const [a, b] = mutexes('a', 'b');
  function deposit() {
    a.lock();
    b.lock();
    a.unlock();
    b.unlock();
  }
  function refund() {
    a.lock();
  }
  deposit();
  b.lock();
  expect(refund).toThrow(
    /now, the main thread asked for Mutex "a" at refund .*lock-order.test.js:\d+.*\n.*holding Mutex "b".*\n.*earlier, .* Mutex "b" at deposit .*\n.*holding Mutex "a", taken at deposit/,
  );
  expect(codeOf(refund)).toBe('ERR_LOCK_ORDER');
  expect(a.isHeld).toBe(false);
  b.unlock();
  deposit();
});

test('the order is shared between threads, and outlives them', async () => {
  const [a, b] = mutexes('a', 'b');
  const other = spawn(
    ({ Mutex }, [a, b]) => Mutex.from(a).withLock(() => Mutex.from(b).withLock(() => {})),
    [a.handle, b.handle],
  );
  await other.result;
  expect(() => nest(b, a)).toThrow(`earlier, thread ${other.threadId} asked for Mutex "b"`);
});

test('a longer cycle is found, also through an RwLock', () => {
  const [a, b] = mutexes('a', 'b');
  const table = new RwLock({ name: 'table', ...checked });
  nest(a, b);
  nest(b, table.read);
  expect(() => nest(table.write, a)).toThrow(/earlier.*"b".*\n.*\n.*earlier.*RwLock "table"/);
});

test('tryLock, lockAll, locks taken one after another and unchecked locks report nothing', () => {
  const [a, b, c, d] = mutexes('a', 'b', 'c', 'd');
  const [x, y] = [1, 2].map(() => new Mutex({ blockMainThread: true }));
  expect(
    codeOf(() => {
      nest(a, b);
      b.withLock(() => a.tryLock() && a.unlock());
      b.withLock(() => {});
      a.withLock(() => {});
      lockAll([c, d]).release();
      lockAll([d, c]).release();
      nest(x, y);
      nest(y, x);
    }),
  ).toBeUndefined();
});

test('an environment variable turns the check on', async () => {
  const job = ({ Mutex, errorOf }) => {
    const [a, b] = [new Mutex(), new Mutex()];
    a.withLock(() => b.withLock(() => {}));
    return errorOf(() => b.withLock(() => a.lock())).code;
  };
  expect(await spawn(job, undefined, { env: { CHESTLOCK_CHECK_ORDER: '1' } }).result).toBe('ERR_LOCK_ORDER');
});

test('a cycle is found through the locks of a worker that was started before the import', async () => {
  expect(await runScript('two-homes.js')).toEqual(['taken', 'taken', 'taken', 'ERR_LOCK_ORDER']);
});

const NESTINGS = {
  withLockAsync: (outer, inner) => outer.withLockAsync(() => turn().then(() => inner.withLockAsync(() => {}))),
  async lockAsync(outer, inner) {
    await outer.lockAsync();
    try {
      await turn();
      await inner.lockAsync();
      inner.unlock();
    } finally {
      outer.unlock();
    }
  },
  async guardAsync(outer, inner) {
    const guard = await outer.guardAsync();
    await turn()
      .then(() => inner.lockAsync())
      .then(() => inner.unlock())
      .finally(guard.release);
  },
  async lockAllAsync(outer, inner) {
    const guard = await lockAllAsync([outer, ...mutexes('own')]);
    try {
      await turn();
      (await lockAllAsync([inner])).release();
    } finally {
      guard.release();
    }
  },
};

test.each(Object.keys(NESTINGS))('tasks in opposite orders are reported and do not hang: %s', async (form) => {
  const [a, b] = mutexes('a', 'b');
  const [first, second] = await Promise.allSettled([NESTINGS[form](a, b), NESTINGS[form](b, a)]);
  expect(first.status).toBe('fulfilled');
  expect(second.reason.message).toMatch(/now, .* "a" at .*order.test.js.*\n.*holding Mutex "b", taken .*order.test.js/);
  expect([a.isHeld, b.isHeld]).toEqual([false, false]);
});

test('a task and a blocking call share one order', async () => {
  const [a, b] = mutexes('a', 'b');
  await a.withLockAsync(() => b.withLock(() => {}));
  expect(codeOf(() => nest(b, a))).toBe('ERR_LOCK_ORDER');
});

test('tasks that merely overlap, or outlive the hold that started them, report nothing', async () => {
  const [a, b] = mutexes('a', 'b');
  const holdFor = async (lock, before) => {
    if (before) await turn();
    await lock.lockAsync();
    await turn();
    await turn();
    lock.unlock();
  };
  for (const [first, second] of [
    [a, b],
    [b, a],
  ]) {
    await Promise.all([holdFor(first, false), holdFor(second, true)]);
    await Promise.all([first.withLockAsync(() => turn()), second.withLockAsync(() => turn())]);
    const [later] = await first.withLockAsync(() => [second.withLockAsync(() => {})]);
    await later;
  }
  await Promise.all([lockAllAsync([a, b]), lockAllAsync([b, a])].map(async (all) => (await all).release()));
});
