import { Condition, Mutex } from 'chestlock/sync';
import { afterEach, expect, test } from 'vitest';
import { codeOf, killAll, sharedWords, spawn, spawnMany } from './fixtures/spawn.js';

afterEach(killAll);

test.each([
  ['notifyOne', 2],
  ['notifyAll', 4],
])('%s passes a turn round %i threads and loses none', async (notify, count) => {
  const turn = sharedWords();
  await spawnMany(
    count,
    async ({ Mutex, Condition, stopRechecks }, { handles, turn, notify, count, index }) => {
      const mutex = Mutex.from(handles[0]);
      const condition = Condition.from(handles[1]);
      stopRechecks();
      for (let round = 0; round < 300; round++) {
        mutex.lock();
        while (turn[0] % count !== index) await condition[round % 3 === 0 ? 'waitAsync' : 'wait'](mutex);
        turn[0]++;
        condition[notify]();
        mutex.unlock();
      }
    },
    { handles: [new Mutex().handle, new Condition().handle], turn, notify, count },
  );
  expect(turn[0]).toBe(300 * count);
});

test('a timeout or an abort comes with the lock held again', async () => {
  const mutex = new Mutex();
  const condition = new Condition({ blockMainThread: true });
  expect(codeOf(() => condition.wait(mutex))).toBe('ERR_NOT_OWNER');
  mutex.tryLock();
  expect(codeOf(() => condition.wait(mutex, { timeoutMs: 2 }))).toBe('ERR_LOCK_TIMEOUT');
  await expect(condition.waitAsync(mutex, { signal: AbortSignal.timeout(1) })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
  expect(mutex.isHeld).toBe(true);
});

test("a notifier's death reaches the waiter through withLockAsync, or is repaired", async () => {
  const mutex = new Mutex();
  const condition = new Condition();
  const waitForDyingNotifier = (options) => {
    spawn(
      ({ Mutex, Condition }, [mutex, condition]) => {
        Mutex.from(mutex).lock();
        Condition.from(condition).notifyOne();
      },
      [mutex.handle, condition.handle],
    );
    return condition.waitAsync(mutex, options);
  };
  await expect(mutex.withLockAsync(waitForDyingNotifier)).rejects.toMatchObject({ code: 'ERR_OWNER_DIED' });
  let repairs = 0;
  const options = { recover: () => repairs++ };
  await mutex.withLockAsync(() => waitForDyingNotifier(options), options);
  expect([repairs, mutex.isHeld]).toEqual([2, false]);
});
