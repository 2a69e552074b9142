import { lockAll, Mutex, RwLock } from 'chestlock/sync';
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
