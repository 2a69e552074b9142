import { getEventListeners } from 'node:events';
import { Mutex } from 'chestlock/sync';
import { afterEach, expect, onTestFinished, test } from 'vitest';
import { replaceEnvironment } from '../../dist/lib/sync/internal.js';
import { killAll, spawn } from './fixtures/spawn.js';

afterEach(killAll);

test('tasks of one thread queue in order, one inside at a time', async () => {
  const mutex = new Mutex();
  const log = [];
  const tasks = Array.from({ length: 2000 }, (_, task) =>
    mutex.withLockAsync(async () => {
      log.push(task);
      await null;
      log.push(task);
      return task;
    }),
  );
  const results = await Promise.all(tasks);
  expect(log).toEqual(results.flatMap((task) => [task, task]));
});

test('an abort or a timeout takes a task out of the line, wherever it stands', async () => {
  const mutex = new Mutex();
  await mutex.lockAsync();
  const controller = new AbortController();
  const { signal } = controller;
  const outcomes = [{ signal }, { timeoutMs: 1 }, {}, { signal }, { timeoutMs: 0 }, {}].map((options) =>
    mutex.withLockAsync(() => 'held', options).catch((error) => error.code ?? error),
  );
  await outcomes[1];
  controller.abort('enough');
  mutex.unlock();
  expect(await Promise.all(outcomes)).toEqual([
    'enough',
    'ERR_LOCK_TIMEOUT',
    'held',
    'enough',
    'ERR_LOCK_TIMEOUT',
    'held',
  ]);
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

test('a task in the line gives up although its timer fires early', async () => {
  let earlyMs = 0;
  onTestFinished(replaceEnvironment({ now: () => performance.now() - earlyMs }));
  const mutex = new Mutex();
  await mutex.lockAsync();
  const first = mutex.lockAsync();
  const late = mutex.lockAsync({ timeoutMs: 5.5 });
  earlyMs = 10;
  await expect(late).rejects.toMatchObject({ code: 'ERR_LOCK_TIMEOUT' });
  mutex.unlock();
  await first;
});

test('tasks that share a signal share one listener, since Node warns of more than ten', async () => {
  const mutex = new Mutex();
  await mutex.lockAsync();
  const controller = new AbortController();
  const { signal } = controller;
  const [first, ...rest] = Array.from({ length: 20 }, () => mutex.lockAsync({ signal }).catch((reason) => reason));
  mutex.unlock();
  await first;
  expect(getEventListeners(signal, 'abort')).toHaveLength(1);
  controller.abort('enough');
  expect(await Promise.all(rest)).toEqual(Array(19).fill('enough'));
});

test("an earlier listener can't hide an abort, and a signal that can't be listened to leaves no task in line", async () => {
  const mutex = new Mutex();
  mutex.tryLock();
  await expect(mutex.lockAsync({ signal: { aborted: false, throwIfAborted() {} } })).rejects.toThrow(TypeError);
  const first = mutex.lockAsync();
  const controller = new AbortController();
  controller.signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
  const second = mutex.lockAsync({ signal: controller.signal });
  controller.abort(new Error('gone'));
  await expect(second).rejects.toThrow('gone');
  mutex.unlock();
  await first;
  expect(mutex.isHeld).toBe(true);
});

test('a signal that has already aborted does not take a free lock', async () => {
  const mutex = new Mutex();
  await expect(mutex.lockAsync({ signal: AbortSignal.abort() })).rejects.toMatchObject({ name: 'AbortError' });
  expect(mutex.isHeld).toBe(false);
});

test('a rejection from the callback releases the lock', async () => {
  const mutex = new Mutex();
  await expect(mutex.withLockAsync(() => Promise.reject(new Error('oops')))).rejects.toThrow('oops');
  expect(mutex.isHeld).toBe(false);
});

test('a thread with nothing else to do stays alive while it waits, and ends afterwards', async () => {
  const mutex = new Mutex();
  await mutex.lockAsync();
  const waiter = spawn(({ Mutex, reach }, handle) => {
    setTimeout(reach, 50, 'still here').unref();
    return Mutex.from(handle).withLockAsync(() => 'held');
  }, mutex.handle);
  await waiter.reached('still here');
  mutex.unlock();
  expect(await waiter.result).toBe('held');
});

test.each(['adaptive', 'fair'])('under %s, a busy async waiter keeps the lock from nobody', async (policy) => {
  const mutex = new Mutex({ policy });
  await mutex.lockAsync();
  await spawn(({ Mutex, replaceEnvironment, reach, hang }, handle) => {
    replaceEnvironment({ starvedMs: 0 });
    Mutex.from(handle).lockAsync();
    hang(reach('busy'));
  }, mutex.handle).reached('busy');
  const blocking = spawn(({ Mutex, reportWaiting }, handle) => {
    reportWaiting();
    return Mutex.from(handle).withLock(() => 'held');
  }, mutex.handle);
  await blocking.reached('waiting');
  mutex.unlock();
  expect(await blocking.result).toBe('held');
});

test.each(['adaptive', 'fair'])(
  'under %s, threads that retake the lock at once do not starve a task',
  async (policy) => {
    const mutex = new Mutex({ policy });
    const hogs = [1, 2].map(() =>
      spawn(({ Mutex, reach }, handle) => {
        const mutex = Mutex.from(handle);
        const nap = new Int32Array(new SharedArrayBuffer(4));
        reach('hogging');
        for (;;) mutex.withLock(() => Atomics.wait(nap, 0, 0, 0.2));
      }, mutex.handle),
    );
    await Promise.all(hogs.map((hog) => hog.reached('hogging')));
    for (let round = 0; round < 10; round++) expect(await mutex.withLockAsync(() => round)).toBe(round);
  },
);
