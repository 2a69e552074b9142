import { Barrier, Semaphore } from 'chestlock/sync';
import { afterEach, expect, test } from 'vitest';
import { codeOf, killAll, sharedWords, spawn, spawnMany } from './fixtures/spawn.js';

afterEach(killAll);

test('no more threads are inside than there are permits, and no wake-up is lost', async () => {
  const semaphore = new Semaphore({ permits: 2 });
  const crowds = await spawnMany(
    5,
    async ({ Semaphore, Barrier, stopRechecks }, { handle, start, words, index }) => {
      const semaphore = Semaphore.from(handle);
      let crowd = 0;
      stopRechecks();
      Barrier.from(start).wait();
      for (let round = 0; round < 1000; round++) {
        await semaphore[index === 0 ? 'withPermitAsync' : 'withPermit'](() => {
          crowd = Math.max(crowd, Atomics.add(words, 0, 1) + 1);
          if (round % 20 === 0) Atomics.wait(words, 1, 0, 0.2);
          Atomics.sub(words, 0, 1);
        });
      }
      return crowd;
    },
    { handle: semaphore.handle, start: new Barrier({ parties: 5 }).handle, words: sharedWords(2) },
  );
  expect(Math.max(...crowds)).toBeLessThanOrEqual(2);
  expect(semaphore.permits).toBe(2);
});

test('one release serves several waiters, past a dead one', async () => {
  const semaphore = new Semaphore({ permits: 0 });
  const waiters = [1, 2, 3].map(() =>
    spawn(({ Semaphore, reportWaiting }, handle) => {
      reportWaiting();
      Semaphore.from(handle).acquire();
      return true;
    }, semaphore.handle),
  );
  await Promise.all(waiters.map((waiter) => waiter.reached('waiting')));
  await waiters[0].kill();
  semaphore.release(2);
  expect(await Promise.all(waiters.map(({ result }) => result))).toEqual([undefined, true, true]);
  expect(semaphore.permits).toBe(0);
});

test('timeouts, aborts, throws and guards leave the count right', async () => {
  const semaphore = new Semaphore({ permits: 1, blockMainThread: true });
  const guard = semaphore.guard();
  expect(semaphore.tryAcquire()).toBe(false);
  expect(codeOf(() => semaphore.acquire({ timeoutMs: 2 }))).toBe('ERR_LOCK_TIMEOUT');
  await expect(semaphore.acquireAsync({ signal: AbortSignal.timeout(1) })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
  const next = semaphore.guardAsync();
  guard[Symbol.dispose]();
  guard.release();
  (await next).release();
  expect(codeOf(() => semaphore.withPermit(async () => {}))).toBe('ERR_ASYNC_CALLBACK');
  expect(semaphore.permits).toBe(1);
});

test('bad input is refused', () => {
  expect(() => new Semaphore({})).toThrow(/permits must be a whole number/);
  expect(() => new Semaphore({ permits: 1 }).acquire()).toThrow('use acquireAsync()');
  expect(codeOf(() => new Semaphore({ permits: 1 }).release(-1))).toBe('ERR_INVALID_OPTION');
  expect(codeOf(() => new Semaphore({ permits: 2 ** 30 - 1 }).release())).toBe('ERR_TOO_MANY_PERMITS');
});

test('every form takes its count of permits, all or none, and gives that many back', async () => {
  const semaphore = new Semaphore({ permits: 5, blockMainThread: true });
  const three = { count: 3 };
  const left = () => semaphore.permits;
  expect([semaphore.withPermit(left, three), await semaphore.withPermitAsync(async () => left(), three)]).toEqual([
    2, 2,
  ]);
  for (const method of ['guard', 'guardAsync']) {
    const guard = await semaphore[method](three);
    expect([left(), guard.release(), left()]).toEqual([2, undefined, 5]);
  }
  for (const method of ['acquire', 'acquireAsync', 'tryAcquire']) {
    await semaphore[method](three);
    expect([semaphore.tryAcquire(three), codeOf(() => semaphore.acquire({ count: 3, timeoutMs: 1 })), left()]).toEqual([
      false,
      'ERR_LOCK_TIMEOUT',
      2,
    ]);
    semaphore.release(3);
  }
  expect(() => semaphore.acquire({ count: 1.5 })).toThrow('count must be a whole number');
  expect(() => semaphore.acquire({ cuont: 2 })).toThrow('unknown key "cuont"');
  await expect(semaphore.acquireAsync({ count: -1 })).rejects.toThrow('count must be a whole number');
  expect(left()).toBe(5);
});

test("a thread's tasks get permits in order, through any object, and the caller never holds them", async () => {
  const semaphore = new Semaphore({ permits: 2 });
  const log = [];
  const tasks = [1, 2, 1].map((count, index) =>
    Semaphore.from(semaphore.handle).withPermitAsync(async () => log.push(index), { count }),
  );
  expect(semaphore.permits).toBe(2);
  await Promise.all(tasks);
  expect([log, semaphore.permits]).toEqual([[0, 1, 2], 2]);
});
