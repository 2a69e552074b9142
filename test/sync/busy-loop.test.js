// Many waiting tasks, and an event loop that is slow to come round.
import { setImmediate as turn } from 'node:timers/promises';
import { Barrier, Condition, Mutex, RwLock, Semaphore } from 'chestlock/sync';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { environment, forgetTasks, replaceEnvironment } from '../../dist/lib/sync/internal.js';
import { killAll, spawn } from './fixtures/spawn.js';

afterEach(killAll);

/** Records each async sleep, which then ends only when the test calls its `wake`. */
function holdSleeps() {
  const sleeps = [];
  onTestFinished(replaceEnvironment({ sleepAsync: (_, __, recheckMs, wake) => sleeps.push({ recheckMs, wake }) }));
  onTestFinished(forgetTasks);
  return sleeps;
}

test('tasks with an object each for one mutex or barrier share one sleep', async () => {
  const mutex = new Mutex();
  const barrier = new Barrier({ parties: 101 });
  const watch = vi.spyOn(Atomics, 'waitAsync');
  onTestFinished(() => watch.mockRestore());
  await mutex.lockAsync();
  const tasks = Array.from({ length: 100 }, () => [
    Mutex.from(structuredClone(mutex.handle))
      .guardAsync()
      .then(({ release }) => release()),
    Barrier.from(structuredClone(barrier.handle)).waitAsync(),
  ]);
  expect(watch).toHaveBeenCalledTimes(2);
  mutex.unlock();
  expect(await barrier.waitAsync()).toBe(true);
  await Promise.all(tasks.flat());
});

test('a task behind another at a barrier stops counting when it gives up', async () => {
  const barrier = new Barrier({ parties: 4 });
  const first = barrier.waitAsync();
  const quitters = [{ timeoutMs: 1 }, { signal: AbortSignal.timeout(1) }].map((options) => barrier.waitAsync(options));
  expect((await Promise.allSettled(quitters)).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  expect(barrier.waiting).toBe(1);
  expect(await Promise.all([first, ...[1, 2, 3].map(() => barrier.waitAsync())])).toEqual([false, false, false, true]);
});

test('tasks on many separate locks seldom wake, yet hear of a death and of a release without its notify', async () => {
  const mutexes = Array.from({ length: 200 }, () => new Mutex());
  const holder = spawn(
    ({ Mutex, reach, hang }, handles) => {
      for (const handle of handles) Mutex.from(handle).lock();
      hang(reach('holding'));
    },
    mutexes.map(({ handle }) => handle),
  );
  await holder.reached('holding');
  const sleeps = holdSleeps();
  const outcomes = mutexes.map((mutex) => mutex.lockAsync().catch(({ code }) => code));
  expect(sleeps.at(-1).recheckMs).toBeGreaterThanOrEqual(1000);

  const [mutex, condition] = [new Mutex(), new Condition()];
  mutex.tryLock();
  const notified = condition.waitAsync(mutex);
  condition.notifyOne();
  await notified;

  await holder.kill();
  expect(await outcomes.at(-1)).toBe('ERR_OWNER_DIED');
  for (const { wake } of sleeps) wake();
  expect(new Set(await Promise.all(outcomes))).toEqual(new Set(['ERR_OWNER_DIED']));
});

test('a lock passes through all the tasks that have waited without another turn of the event loop', async () => {
  const mutex = new Mutex();
  const sleeps = holdSleeps();
  await mutex.lockAsync();
  let served = 0;
  for (let task = 0; task < 10; task++) mutex.lockAsync().then(() => mutex.unlock(served++));
  mutex.unlock();
  sleeps[0].wake();
  await turn();
  expect(served).toBe(10);
});

test('tasks that keep taking a lock from each other let the event loop turn', async () => {
  const mutex = new Mutex();
  let hasTurned = false;
  setImmediate(() => (hasTurned = true));
  const hold = async () => {
    for (let tick = 0; tick < 30; tick++) await null;
  };
  const loop = async () => {
    for (let round = 0; round < 10_000 && !hasTurned; round++) await mutex.withLockAsync(hold);
  };
  await Promise.all([loop(), loop(), loop()]);
  expect(hasTurned).toBe(true);
});

test('a thread whose task was slow to use its claim makes none for a while', async () => {
  let nowMs = environment.now();
  onTestFinished(replaceEnvironment({ now: () => nowMs }));
  const sleeps = holdSleeps();
  const mutex = new Mutex();
  const wakeAfter = async (ms) => {
    nowMs += ms;
    sleeps.at(-1).wake();
    await turn();
  };
  const canRetake = () => {
    mutex.unlock();
    return mutex.tryLock();
  };
  mutex.tryLock();
  mutex.lockAsync();
  await wakeAfter(40);
  mutex.unlock();
  expect(mutex.tryLock()).toBe(false);
  nowMs += 11;
  expect(mutex.tryLock()).toBe(true);
  await wakeAfter(10);
  expect(canRetake()).toBe(true);
  await wakeAfter(39);
  expect(canRetake()).toBe(true);
  await wakeAfter(2);
  expect(canRetake()).toBe(false);
});

test("a test's fake timers stop neither a timeout nor the turn after a sleep that need not begin", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const mutex = new Mutex();
  mutex.tryLock();
  const first = mutex.lockAsync();
  await expect(mutex.lockAsync({ timeoutMs: 2 })).rejects.toMatchObject({ code: 'ERR_LOCK_TIMEOUT' });
  const changed = { words: new Int32Array(new SharedArrayBuffer(4)), at: 0, value: 1 };
  await new Promise((wake) => environment.sleepAsync(changed, 1000, 1000, wake));
  mutex.unlock();
  await first;
});

test('among many idle waits, an async writer that may not keep its turn wakes in time to take it again', async () => {
  let nowMs = 5000;
  onTestFinished(replaceEnvironment({ now: () => nowMs }));
  const sleeps = holdSleeps();
  for (let idle = 0; idle < 50; idle++) new Semaphore({ permits: 0 }).acquireAsync();
  const { read, write } = new RwLock();
  const wakeWriterAfter = async (ms) => {
    nowMs += ms;
    sleeps.at(-1).wake();
    await turn();
  };
  read.tryLock();
  write.guardAsync().then(({ release }) => release());
  read.unlock();
  await wakeWriterAfter(3);
  read.tryLock();
  write.lockAsync();
  expect(sleeps.at(-1).recheckMs).toBe(12);
  await wakeWriterAfter(12);
  expect(read.tryLock()).toBe(false);
});
