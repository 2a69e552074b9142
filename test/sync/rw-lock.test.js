import { setImmediate } from 'node:timers/promises';
import { Barrier, Mutex, RwLock, Semaphore } from 'chestlock/sync';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { currentThread, replaceEnvironment } from '../../dist/lib/sync/internal.js';
import { codeOf, killAll, open, sharedWords, spawn, spawnMany } from './fixtures/spawn.js';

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

test.each([64, 1])('readers never see half a write, and no wake-up is lost, with %i slots', async (maxReaders) => {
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

test('a timeout names the reader that holds the lock, not the writer that waits for it', async () => {
  const lock = new RwLock();
  lock.read.tryLock();
  await waiter(lock, 'write');
  await expect(lock.read.lockAsync({ timeoutMs: 1 })).rejects.toThrow(/: the main thread holds it for reading$/);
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

test("a dead reader's slot goes to the next", async () => {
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
        replaceEnvironment({ spinRounds: 0, fastPath: false });
        const [{ write }, { write: theirs }] = [RwLock.from(handle), RwLock.from(handle)];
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

test("a blocking read does not get in during another task's repair, but does inside its own", async () => {
  const lock = new RwLock({ blockMainThread: true });
  const readCode = () => codeOf(() => lock.read.withLock(() => {}));
  const codes = [];
  await (await holder(lock, 'write')).kill();
  await lock.read.withLockAsync(() => codes.push(readCode()), {
    recover: () => setImmediate().then(() => codes.push(readCode())),
  });
  await (await holder(lock, 'write')).kill();
  lock.read.tryLock({ recover: () => codes.push(readCode()) });
  expect(codes).toEqual(['ERR_DEADLOCK', undefined, undefined]);
});

test.each(['read', 'write'])("an object's own recover serves %s, unless the call has one", async (side) => {
  const calls = [];
  const lock = new RwLock({ recover: () => calls.push('made') });
  const other = RwLock.from(lock.handle, { recover: () => calls.push('received') });
  for (const [each, options] of [[lock], [other], [other, { recover: () => calls.push('call') }]]) {
    await (await holder(lock, 'write')).kill();
    await each[side].withLockAsync(() => {}, options);
  }
  expect(calls).toEqual(['made', 'received', 'call']);
});

test.each(['read', 'write'])("a stray unlock can't end the %s hold of a withLockAsync", async (side) => {
  const lock = new RwLock({ blockMainThread: true })[side];
  lock.withLock(() => {});
  await lock.withLockAsync(async () => expect(codeOf(() => lock.unlock())).toBe('ERR_NOT_OWNER'));
  expect(lock.isHeld).toBe(false);
});

test('a thread has one slot, through any number of objects and on either back end', async () => {
  const lock = new RwLock({ maxReaders: 2, blockMainThread: true });
  const restore = replaceEnvironment({ fastPath: false });
  const plain = RwLock.from(lock.handle, { blockMainThread: true }).read;
  restore();
  const objects = [lock.read, RwLock.from(lock.handle, { blockMainThread: true }).read, plain];
  for (const read of objects) read.withLock(() => {});
  for (const read of objects) read.lock();
  expect(await spawn(({ RwLock }, handle) => RwLock.from(handle).read.tryLock(), lock.handle).result).toBe(true);
  for (const read of objects) {
    expect(lock.write.tryLock()).toBe(false);
    read.unlock();
  }
  expect([codeOf(() => lock.read.unlock()), lock.write.tryLock()]).toEqual(['ERR_NOT_OWNER', true]);
});

test('a writer sees a reader in any slot, and idle slots pass to new readers', () => {
  const maxReaders = 130;
  const as = (thread, action) => {
    const restore = replaceEnvironment({ thread });
    const result = action();
    restore();
    return result;
  };
  onTestFinished(replaceEnvironment({ fastPath: false }));
  const { read, write } = new RwLock({ maxReaders });
  const threads = Array.from({ length: maxReaders + 1 }, (_, index) => 1e6 + index);
  expect(threads.filter((thread) => !as(thread, () => read.tryLock()))).toEqual([threads.pop()]);
  for (const thread of threads) {
    expect(write.tryLock()).toBe(false);
    as(thread, () => read.unlock());
  }
  expect([read.tryLock(), as(threads[0], () => codeOf(() => read.unlock()))]).toEqual([true, 'ERR_NOT_OWNER']);
  read.unlock();
  expect(write.tryLock()).toBe(true);
});

test('after an async writer has woken late, the next holds readers back only after a while', async () => {
  const { read, write } = new RwLock();
  let nowMs = 5000;
  onTestFinished(replaceEnvironment({ now: () => nowMs }));
  const holdsReadersBack = async (delayMs) => {
    read.tryLock();
    const writing = write.withLockAsync(() => {});
    await setImmediate();
    const couldRead = read.tryLock();
    while (read.isHeld) read.unlock();
    nowMs += delayMs;
    await writing;
    return !couldRead;
  };
  expect([await holdsReadersBack(1), await holdsReadersBack(100), await holdsReadersBack(399)]).toEqual([
    true,
    true,
    false,
  ]);
  expect([await holdsReadersBack(1), await holdsReadersBack(1)]).toEqual([false, true]);
});

test('writers in a circle are reported though each lock has another blocked reader', async () => {
  const handles = [new RwLock().handle, new RwLock().handle];
  const aside = new Mutex();
  await aside.lockAsync();
  const data = { handles, aside: aside.handle, both: new Barrier({ parties: 2 }).handle };
  const bystanders = [0, 1].map((index) =>
    spawn(
      ({ RwLock, Mutex, reach }, { handles, aside, index }) => {
        RwLock.from(handles[index]).read.lock();
        reach('reading');
        Mutex.from(aside).lock();
      },
      { ...data, index },
    ),
  );
  await Promise.all(bystanders.map((each) => each.reached('reading')));
  const writers = [0, 1].map((index) =>
    spawn(
      ({ RwLock, Barrier, errorOf }, { handles, both, index }) => {
        RwLock.from(handles[index]).read.lock();
        Barrier.from(both).wait();
        return errorOf(() => RwLock.from(handles[1 - index]).write.lock())?.code;
      },
      { ...data, index },
    ),
  );
  expect(await Promise.race(writers.map(({ result }) => result))).toBe('ERR_DEADLOCK');
});

test('an async writer that has stopped keeping its turn has none to give up for a blocking call', async () => {
  const lock = new RwLock();
  const { read, write } = lock;
  let nowMs = 5000;
  onTestFinished(replaceEnvironment({ now: () => nowMs, sleep: () => nowMs++ }));
  const gate = sharedWords();
  const reader = spawn(
    ({ RwLock, reach, awaitGate }, { handle, gate }) =>
      RwLock.from(handle).read.withLock(() => awaitGate(gate, reach('in'))),
    { handle: lock.handle, gate },
  );
  await reader.reached('in');
  read.tryLock();
  const writing = write.withLockAsync(() => 'written');
  await setImmediate();
  // It hears late that one of the two readers has left, and sleeps again without its turn.
  read.unlock();
  nowMs += 100;
  await vi.waitUntil(() => read.tryLock(), { timeout: 20_000, interval: 1 });
  read.unlock();
  const wait = () => new Semaphore({ permits: 0 }).acquire({ timeoutMs: 1, blockMainThread: true });
  expect(codeOf(wait)).toBe('ERR_LOCK_TIMEOUT');
  open(gate);
  expect(await writing).toBe('written');
});
