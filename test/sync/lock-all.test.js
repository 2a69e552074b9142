import { Barrier, Condition, lockAll, lockAllAsync, Mutex, RwLock, Semaphore, startProfile } from 'chestlock/sync';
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

test('a blocking call takes repeats once, and is not misled by a later change to the array', () => {
  const options = { blockMainThread: true };
  const [mutex, table] = [new Mutex(options), new RwLock(options)];
  for (const locks of [
    [mutex, table.write],
    [mutex, table.write, mutex],
    [table.write, mutex, table.read],
  ]) {
    const guard = lockAll(locks);
    locks.length = 0;
    expect([mutex.isHeld, table.write.isHeld]).toEqual([true, true]);
    guard.release();
    guard.release();
    expect([mutex.isHeld, table.write.isHeld, table.read.isHeld]).toEqual([false, false, false]);
  }
  expect([codeOf(() => lockAll([mutex, 'mutex'])), mutex.isHeld]).toEqual(['ERR_INVALID_OPTION', false]);
});

test("a stray unlock can't end a hold of lockAllAsync", async () => {
  const mutex = new Mutex();
  const guard = await lockAllAsync([mutex, new Mutex()]);
  expect(codeOf(() => mutex.unlock())).toBe('ERR_NOT_OWNER');
  guard.release();
  expect(mutex.isHeld).toBe(false);
});

test('a pair of mutexes is taken whole or not at all, and released though one was released already', () => {
  const [first, second] = [1, 2].map(() => new Mutex({ blockMainThread: true }));
  const held = () => [first.isHeld, second.isHeld];
  second.lock();
  expect([codeOf(() => lockAll([first, second])), ...held()]).toEqual(['ERR_DEADLOCK', false, true]);
  second.unlock();
  lockAll([first, first]).release();
  for (const early of [first, second]) {
    const guard = lockAll([first, second]);
    expect(held()).toEqual([true, true]);
    early.unlock();
    expect([codeOf(guard.release), codeOf(guard.release), ...held()]).toEqual([
      'ERR_NOT_OWNER',
      undefined,
      false,
      false,
    ]);
  }
});

test.each([2, 3])("a call on %i mutexes leaves alone the one that a condition's wait has lost", async (count) => {
  const locks = Array.from({ length: count }, () => new Mutex({ blockMainThread: true }));
  const changed = new Condition({ blockMainThread: true });
  const guard = lockAll(locks);
  const waiting = changed.waitAsync(locks[0]);
  await spawn(({ Mutex }, handle) => Mutex.from(handle).lock(), locks[0].handle).result;
  changed.notifyAll();
  await expect(waiting).rejects.toMatchObject({ code: 'ERR_OWNER_DIED' });
  locks[0].lock({ recover() {} });
  guard.release();
  expect(locks.map(({ isHeld }) => isHeld)).toEqual(locks.map((_, index) => index === 0));
});

test('a profile counts each acquisition on the fast paths once, and none that was given back', async () => {
  const named = (name) => ({ name, blockMainThread: true });
  const [a, b, c] = ['a', 'b', 'c'].map((name) => new Mutex(named(name)));
  const { read, write } = new RwLock(named('table'));
  const permit = new Semaphore({ permits: 1, ...named('permit') });
  const running = startProfile();
  for (let round = 0; round < 5; round++) {
    for (const locks of [
      [a, b],
      [a, b, c],
      [a, a],
    ])
      lockAll(locks).release();
    for (const side of [read, write]) side.withLock(() => {});
    permit.acquire();
    permit.release();
  }
  const counts = Object.fromEntries((await running.stop()).locks.map(({ name, acquisitions }) => [name, acquisitions]));
  expect(counts).toEqual({ a: 15, b: 10, c: 5, 'table (read)': 5, 'table (write)': 5, permit: 5 });
});
