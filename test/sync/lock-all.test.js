import { Barrier, lockAll, lockAllAsync, Mutex, RwLock } from 'chestlock/sync';
import { afterEach, expect, test } from 'vitest';
import { codeOf, killAll, sharedWords, spawn, spawnMany } from './fixtures/spawn.js';

afterEach(killAll);

test('threads that name the same locks in different orders neither deadlock nor overlap', async () => {
  const handles = [
    new Mutex(),
    new Mutex({ policy: 'fair' }),
    new Mutex({ buffer: new SharedArrayBuffer(Mutex.BYTES) }),
  ].map(({ handle }) => handle);
  const counts = sharedWords(4);
  await spawnMany(
    4,
    async ({ Mutex, RwLock, Barrier, lockAll, lockAllAsync }, { handles, table, start, counts, index }) => {
      const locks = [...handles.map((handle) => Mutex.from(handle)), RwLock.from(table).write];
      Barrier.from(start).wait();
      for (let round = 0; round < 1000; round++) {
        const pair = [(round + index) % 4, (round + index + 1 + (index % 3)) % 4];
        const chosen = pair.map((each) => locks[each]);
        const guard = index === 0 ? await lockAllAsync(chosen) : lockAll(chosen);
        for (const each of pair) counts[each]++;
        guard.release();
      }
    },
    { handles, table: new RwLock().handle, start: new Barrier({ parties: 4 }).handle, counts },
  );
  expect([...counts]).toEqual([2000, 2000, 2000, 2000]);
});

test('repeats count once, and writing covers reading', async () => {
  const mutex = new Mutex();
  const table = new RwLock();
  const guard = await lockAllAsync(new Set([table.read, mutex, Mutex.from(mutex.handle), table.write]));
  expect([mutex.isHeld, table.write.isHeld]).toEqual([true, true]);
  guard[Symbol.dispose]();
  expect([mutex.isHeld, table.write.isHeld, table.read.isHeld]).toEqual([false, false, false]);
});

test('a lock in a copy of a buffer is another lock', async () => {
  const buffer = new SharedArrayBuffer(Mutex.BYTES);
  const original = new Mutex({ buffer });
  (await lockAllAsync([original])).release();
  const copy = new Mutex({ buffer: buffer.slice() });
  await lockAllAsync([original, copy]);
  expect([original.isHeld, copy.isHeld]).toEqual([true, true]);
});

test('after a timeout or a dead owner it holds none', async () => {
  const [free, taken] = [new Mutex(), new Mutex()];
  const owner = spawn(
    ({ Mutex, reach, hang }, handle) => hang(Mutex.from(handle).lock(), reach('holding')),
    taken.handle,
  );
  await owner.reached('holding');
  await expect(lockAllAsync([free, taken], { timeoutMs: 5 })).rejects.toMatchObject({ code: 'ERR_LOCK_TIMEOUT' });
  await owner.kill();
  expect(codeOf(() => lockAll([free, taken], { blockMainThread: true }))).toBe('ERR_OWNER_DIED');
  expect(free.isHeld).toBe(false);
  await lockAllAsync([free, taken], { recover() {} });
  expect([free.isHeld, taken.isHeld]).toEqual([true, true]);
});

test('bad input is refused', () => {
  expect(() => lockAll([new Mutex()])).toThrow('use lockAllAsync()');
  expect(() => lockAll([new RwLock()])).toThrow('the .read or .write of an RwLock, not an instance of RwLock');
  expect(codeOf(() => lockAll(new Mutex()))).toBe('ERR_INVALID_OPTION');
});

test('a guard releases the other locks though one was released behind its back', () => {
  const locks = [1, 2, 3].map(() => new Mutex({ blockMainThread: true }));
  const guard = lockAll(locks);
  locks[1].unlock();
  expect(codeOf(guard.release)).toBe('ERR_NOT_OWNER');
  expect(locks.map(({ isHeld }) => isHeld)).toEqual([false, false, false]);
});
