import { setImmediate } from 'node:timers/promises';
import { Barrier, RwLock } from 'chestlock/sync';
import { afterEach, expect, test } from 'vitest';
import { currentThread } from '../../dist/lib/sync/threads.js';
import { codeOf, killAll, sharedWords, spawn, spawnMany } from './fixtures/spawn.js';

afterEach(killAll);

async function holder(lock, side) {
  const thread = spawn(
    ({ RwLock, reach, hang }, { handle, side }) => {
      RwLock.from(handle)[side].lock();
      hang(reach('holding'));
    },
    { handle: lock.handle, side },
  );
  await thread.reached('holding');
  return thread;
}

async function waiter(lock, side) {
  const thread = spawn(
    ({ RwLock, reportWaiting }, { handle, side }) => {
      reportWaiting();
      return RwLock.from(handle)[side].withLock(() => side);
    },
    { handle: lock.handle, side },
  );
  await thread.reached('waiting');
  return thread;
}

test.each([64, 1])('readers never see half a write, and no wake-up is lost, with %i seats', async (maxReaders) => {
  const words = sharedWords(3);
  const torn = await spawnMany(
    4,
    async ({ RwLock, Barrier, stopRechecks }, { handle, start, words, index }) => {
      const { read, write } = RwLock.from(handle);
      const method = index === 0 ? 'withLockAsync' : 'withLock';
      let torn = 0;
      stopRechecks();
      Barrier.from(start).wait();
      for (let round = 0; round < 2000; round++) {
        const dawdle = () => round % 99 === 0 && Atomics.wait(words, 2, 0, 0.2);
        await (round % 4 === 0 ? write : read)[method](() => {
          const first = round % 4 === 0 ? words[0]++ : words[0];
          dawdle();
          if (first !== (round % 4 === 0 ? words[1]++ : words[1])) torn++;
        });
      }
      return torn;
    },
    { handle: new RwLock({ maxReaders }).handle, start: new Barrier({ parties: 4 }).handle, words },
  );
  expect([torn, words[0], words[1]]).toEqual([[0, 0, 0, 0], 2000, 2000]);
});

test('readers share, and keep a writer out until it gives up', async () => {
  const lock = new RwLock();
  await Promise.all([holder(lock, 'read'), holder(lock, 'read')]);
  expect(lock.write.tryLock()).toBe(false);
  await expect(lock.write.lockAsync({ timeoutMs: 5 })).rejects.toMatchObject({ code: 'ERR_LOCK_TIMEOUT' });
  expect(lock.read.tryLock()).toBe(true);
});

test('a waiting writer holds back new readers, but not a nested blocking read', async () => {
  const lock = new RwLock({ blockMainThread: true });
  lock.read.lock();
  const writer = await waiter(lock, 'write');
  const reader = await waiter(lock, 'read');
  expect(lock.read.tryLock()).toBe(false);
  const task = lock.read.withLockAsync(() => 'task');
  lock.read.withLock(() => {});
  RwLock.from(lock.handle).read.unlock();
  expect(await Promise.all([writer.result, reader.result, task])).toEqual(['write', 'read', 'task']);
});

test("tasks of one thread take turns at each other's locks", async () => {
  const { read, write } = new RwLock();
  const log = [];
  const use = (side, name) => side.withLockAsync(() => setImmediate().then(() => log.push(name)));
  await Promise.all([use(read, 'r1'), use(read, 'r2'), use(write, 'w'), use(read, 'r3')]);
  expect(log).toEqual(['r1', 'r2', 'w', 'r3']);
});

test('misuse throws and changes nothing', () => {
  const { read, write } = new RwLock({ blockMainThread: true });
  expect([codeOf(() => read.unlock()), codeOf(() => write.unlock())]).toEqual(['ERR_NOT_OWNER', 'ERR_NOT_OWNER']);
  expect(codeOf(() => read.withLock(() => write.lock()))).toBe('ERR_DEADLOCK');
  expect(codeOf(() => write.withLock(() => read.lock()))).toBe('ERR_DEADLOCK');
  expect(codeOf(() => write.withLock(() => write.lock()))).toBe('ERR_DEADLOCK');
  expect(codeOf(() => read.withLock(() => write.unlock()))).toBe('ERR_NOT_OWNER');
  expect(write.tryLock()).toBe(true);
  expect(codeOf(() => new RwLock({ maxReaders: 0 }))).toBe('ERR_INVALID_OPTION');
});

test.each(['read', 'write'])("a writer's death stops both sides until %s recovers, alone", async (side) => {
  const lock = new RwLock();
  const other = RwLock.from(lock.handle).read;
  await (await holder(lock, 'write')).kill();
  expect(() => lock[side].tryLock({ recover: () => JSON.parse('{') })).toThrow(SyntaxError);
  expect([codeOf(() => lock.read.tryLock()), codeOf(() => lock.write.tryLock())]).toEqual([
    'ERR_OWNER_DIED',
    'ERR_OWNER_DIED',
  ]);
  let couldRead;
  await lock[side].withLockAsync(() => expect(lock[side].isHeld).toBe(true), {
    recover: () => (couldRead = other.tryLock()),
  });
  expect(couldRead).toBe(false);
  expect(lock.write.tryLock()).toBe(true);
});

test('a dead reader, and a writer that died waiting for it, need no repair', async () => {
  const lock = new RwLock();
  const reader = await holder(lock, 'read');
  await (await waiter(lock, 'write')).kill();
  await lock.read.withLockAsync(() => {});
  const writer = await waiter(lock, 'write');
  await reader.kill();
  expect(await writer.result).toBe('write');
});

test("a dead reader's seat goes to the next", async () => {
  const lock = new RwLock({ maxReaders: 1 });
  const first = await holder(lock, 'read');
  const second = await waiter(lock, 'read');
  await first.kill();
  expect(await second.result).toBe('read');
});

test("a blocking call is not refused because one of its thread's tasks waits to write", async () => {
  const lock = new RwLock({ blockMainThread: true });
  const reader = await holder(lock, 'read');
  const task = lock.write.withLockAsync(() => 'wrote');
  expect(lock.read.withLock(() => 'read')).toBe('read');
  expect(codeOf(() => lock.write.lock({ timeoutMs: 1 }))).toBe('ERR_LOCK_TIMEOUT');
  await reader.kill();
  expect(await task).toBe('wrote');
});

test('a repair that begins and fails while another thread looks does not hide the death from it', async () => {
  const outcomes = new Set();
  for (let step = 1, isPastEnd = false; !isPastEnd; step++) {
    const lock = new RwLock();
    await spawn(({ RwLock }, handle) => RwLock.from(handle).write.lock(), lock.handle).result;
    // Between this thread's steps, as if it were another, it begins a repair and one step later fails in it.
    const seen = await spawn(
      ({ RwLock, replaceEnvironment, errorOf }, { handle, step, other }) => {
        const [{ write }, { write: theirs }] = [RwLock.from(handle), RwLock.from(handle)];
        replaceEnvironment({ spinRounds: 0 });
        const deadOwner = theirs.raw.owner;
        const { load } = Atomics;
        let loads = 0;
        let isOther = false;
        const asOther = (action) => {
          const restore = replaceEnvironment({ thread: other });
          isOther = true;
          action();
          isOther = false;
          restore();
        };
        Atomics.load = (words, at) => {
          if (isOther || ++loads !== step) return load(words, at);
          asOther(() => theirs.raw.tryAcquire(() => true));
          const value = load(words, at);
          asOther(() => theirs.repairFailed(deadOwner));
          return value;
        };
        const outcome = errorOf(() => write.lock())?.code ?? 'took it';
        return { outcome, isPastEnd: loads < step };
      },
      { handle: lock.handle, step, other: currentThread() },
    ).result;
    outcomes.add(seen.outcome);
    isPastEnd = seen.isPastEnd;
  }
  expect([...outcomes]).toEqual(['ERR_OWNER_DIED']);
});
