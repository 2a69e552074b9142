import { setImmediate as turn } from 'node:timers/promises';
import { Condition, lockAllAsync, Mutex, RwLock } from 'chestlock/sync';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { environment, replaceEnvironment } from '../../dist/lib/sync/internal.js';
import { codeOf, killAll, sharedWords, spawn, spawnMany } from './fixtures/spawn.js';

afterEach(killAll);

function notifyAndDie(mutex, condition) {
  spawn(
    ({ Mutex, Condition }, [mutex, condition]) => {
      Mutex.from(mutex).lock();
      Condition.from(condition).notifyOne();
    },
    [mutex.handle, condition.handle],
  );
}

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
    notifyAndDie(mutex, condition);
    return condition.waitAsync(mutex, options);
  };
  await expect(mutex.withLockAsync(waitForDyingNotifier)).rejects.toMatchObject({ code: 'ERR_OWNER_DIED' });
  let repairs = 0;
  const options = { recover: () => repairs++ };
  await mutex.withLockAsync(() => waitForDyingNotifier(options), options);
  expect([repairs, mutex.isHeld]).toEqual([2, false]);
});

test('a guard whose lock a wait has lost releases nothing, also when another task has the lock by then', async () => {
  const mutex = new Mutex();
  const condition = new Condition();
  const guard = await mutex.guardAsync();
  await expect(condition.waitAsync(mutex, { timeoutMs: 0 })).rejects.toMatchObject({ code: 'ERR_LOCK_TIMEOUT' });
  notifyAndDie(mutex, condition);
  await expect(condition.waitAsync(mutex)).rejects.toMatchObject({ code: 'ERR_OWNER_DIED' });
  const next = await mutex.guardAsync({ recover() {} });
  guard.release();
  expect(mutex.isHeld).toBe(true);
  next.release();
  expect(mutex.isHeld).toBe(false);
});

test.each([
  ['returns', () => 'fine'],
  ['throws another error', () => Promise.reject('fine')],
])("withLockAsync whose lock a wait has lost leaves another task's hold alone, when it %s", async (_, finish) => {
  const mutex = new Mutex();
  const task = mutex.withLockAsync(async () => {
    const condition = new Condition();
    notifyAndDie(mutex, condition);
    await expect(condition.waitAsync(mutex)).rejects.toMatchObject({ code: 'ERR_OWNER_DIED' });
    await mutex.guardAsync({ recover() {} });
    return finish();
  });
  expect([await task.catch((error) => error), mutex.isHeld]).toEqual(['fine', true]);
});

test.runIf(process.platform === 'linux')(
  "withLock lets a callback's own error through after a wait has lost the lock",
  () => {
    const mutex = new Mutex({ blockMainThread: true });
    const condition = new Condition({ blockMainThread: true });
    const callback = () => {
      notifyAndDie(mutex, condition);
      throw new Error(`the wait gave ${codeOf(() => condition.wait(mutex, { timeoutMs: 30_000 }))}`);
    };
    expect(() => mutex.withLock(callback)).toThrow('the wait gave ERR_OWNER_DIED');
  },
);

test('a hold that passes on the error of an earlier lost one is still released', async () => {
  const mutex = new Mutex();
  const condition = new Condition();
  const lost = mutex.withLockAsync(() => {
    notifyAndDie(mutex, condition);
    return condition.waitAsync(mutex);
  });
  await expect(lost).rejects.toMatchObject({ code: 'ERR_OWNER_DIED' });
  await expect(mutex.withLockAsync(() => lost, { recover() {} })).rejects.toMatchObject({ code: 'ERR_OWNER_DIED' });
  expect(mutex.isHeld).toBe(false);
});

test("lockAll's guard releases the other locks after a wait has lost one", async () => {
  const locks = [new Mutex(), new Mutex(), new Mutex()];
  const condition = new Condition();
  const guard = await lockAllAsync(locks);
  notifyAndDie(locks[1], condition);
  await expect(condition.waitAsync(locks[1])).rejects.toMatchObject({ code: 'ERR_OWNER_DIED' });
  guard.release();
  expect(locks.map(({ isHeld }) => isHeld)).toEqual([false, false, false]);
});

function writeNotifyAndDie(lock, condition) {
  spawn(
    ({ RwLock, Condition }, [lock, condition]) => {
      RwLock.from(lock).write.lock();
      Condition.from(condition).notifyAll();
    },
    [lock.handle, condition.handle],
  );
}

test("a reader's guard whose hold is lost leaves a later reader's alone, though another overlapped it", async () => {
  const lock = new RwLock();
  const condition = new Condition();
  const guard = await lock.read.guardAsync();
  (await lock.read.guardAsync()).release();
  writeNotifyAndDie(lock, condition);
  await expect(condition.waitAsync(lock.read)).rejects.toMatchObject({ code: 'ERR_OWNER_DIED' });
  await lock.read.lockAsync({ recover() {} });
  guard.release();
  expect(lock.read.isHeld).toBe(true);
});

test("each of several guarded readers that wait hears of the writer's death", async () => {
  const lock = new RwLock();
  const condition = new Condition();
  const read = async () => {
    const guard = await lock.read.guardAsync();
    await null; // so that all hold the lock before one waits
    await condition.waitAsync(lock.read).finally(guard.release);
  };
  const readers = [read(), read(), read()].map((reader) => reader.catch(({ code }) => code));
  writeNotifyAndDie(lock, condition);
  expect(await Promise.all(readers)).toEqual(Array(3).fill('ERR_OWNER_DIED'));
  (await lock.read.guardAsync({ recover() {} })).release();
  expect(lock.read.isHeld).toBe(false);
});

test("a reader's lost guard that is never released costs no later guard its release", async () => {
  const lock = new RwLock();
  const condition = new Condition();
  await lock.read.guardAsync();
  writeNotifyAndDie(lock, condition);
  await expect(condition.waitAsync(lock.read)).rejects.toMatchObject({ code: 'ERR_OWNER_DIED' });
  (await lock.read.guardAsync({ recover() {} })).release();
  expect(lock.read.isHeld).toBe(false);
});

test('a frozen lock can be guarded and waited with, and a guard still reports a hold that was given away', async () => {
  const mutex = Object.freeze(new Mutex());
  const guard = mutex.guard({ blockMainThread: true });
  await expect(new Condition().waitAsync(mutex, { timeoutMs: 0 })).rejects.toMatchObject({ code: 'ERR_LOCK_TIMEOUT' });
  mutex.unlock();
  expect(codeOf(guard.release)).toBe('ERR_NOT_OWNER');
});

test('of many waiting tasks only one watches shared memory, and each still hears its abort or notice', async () => {
  const mutex = new Mutex();
  const condition = new Condition();
  const first = new AbortController();
  const watch = vi.spyOn(Atomics, 'waitAsync');
  onTestFinished(() => watch.mockRestore());
  const tasks = Array.from({ length: 50 }, (_, task) => {
    mutex.tryLock();
    return condition.waitAsync(mutex, task === 0 ? { signal: first.signal } : {}).finally(() => mutex.unlock());
  });
  expect(watch).toHaveBeenCalledTimes(1);
  first.abort(new Error('enough'));
  await expect(tasks.shift()).rejects.toThrow('enough');
  condition.notifyOne();
  await Promise.all(tasks);
});

test("each notifyOne wakes one of a thread's tasks, the oldest, and a later notice is not used up by earlier ones", async () => {
  // Without rechecks no task follows unasked.
  const { sleepAsync } = environment;
  onTestFinished(
    replaceEnvironment({ sleepAsync: (sleep, timeoutMs, _, wake) => sleepAsync(sleep, timeoutMs, 1e9, wake) }),
  );
  const mutex = new Mutex();
  const { handle } = new Condition();
  const condition = Condition.from(handle);
  const woken = [];
  const wait = (task) =>
    mutex.tryLock() &&
    Condition.from(handle)
      .waitAsync(mutex)
      .then(() => mutex.unlock(woken.push(task)));
  const tasks = [0, 1, 2, 3, 4].map(wait);
  const wokenAfter = async (task) => {
    await tasks[task];
    await turn();
    return woken.join('');
  };
  condition.notifyOne();
  expect(await wokenAfter(0)).toBe('0');
  condition.notifyOne();
  condition.notifyOne();
  expect(await wokenAfter(2)).toBe('012');
  condition.notifyAll();
  tasks.push(wait(5), wait(6));
  condition.notifyOne();
  expect(await wokenAfter(5)).toBe('012345');
  condition.notifyOne();
  await tasks[6];
});

test('a task behind another times out by itself, but not if a notice has come', async () => {
  const mutex = new Mutex();
  const condition = new Condition();
  const wait = (options) => mutex.tryLock() && condition.waitAsync(mutex, options).finally(() => mutex.unlock());
  const ahead = wait();
  await expect(wait({ timeoutMs: 1 })).rejects.toMatchObject({ code: 'ERR_LOCK_TIMEOUT' });
  const behind = wait({ timeoutMs: 1 });
  condition.notifyAll();
  Atomics.wait(sharedWords(), 0, 0, 3); // a busy event loop, on which the timer is due too
  await Promise.all([ahead, behind]);
});

test("a task's guard knows of a hold that was lost through another object for its lock", async () => {
  const mutex = new Mutex();
  const condition = new Condition();
  const guard = await mutex.guardAsync();
  notifyAndDie(mutex, condition);
  await expect(condition.waitAsync(Mutex.from(mutex.handle))).rejects.toMatchObject({ code: 'ERR_OWNER_DIED' });
  await mutex.lockAsync({ recover() {} });
  guard.release();
  expect(mutex.isHeld).toBe(true);
});

test.each([
  ['still needs repair', () => {}, [false, 'ERR_OWNER_DIED']],
  ['stays with whoever has taken it since', (mutex) => mutex.lockAsync({ recover() {} }), [true, undefined]],
])("a lock that a repair's own wait has lost %s", async (_, meanwhile, expected) => {
  const mutex = new Mutex();
  const condition = new Condition();
  await spawn(({ Mutex }, handle) => Mutex.from(handle).lock(), mutex.handle).result;
  const recover = async () => {
    notifyAndDie(mutex, condition);
    try {
      await condition.waitAsync(mutex);
    } finally {
      await meanwhile(mutex);
    }
  };
  await expect(mutex.lockAsync({ recover })).rejects.toMatchObject({ code: 'ERR_OWNER_DIED' });
  expect([mutex.isHeld, codeOf(() => mutex.tryLock())]).toEqual(expected);
});

/** A mutex or an RwLock whose last holder, or writer, has died. */
async function orphaned(kind) {
  const lock = new { Mutex, RwLock }[kind]();
  await spawn((sync, handle) => {
    const received = sync[handle.kind].from(handle);
    (received.write ?? received).lock();
  }, lock.handle).result;
  return lock;
}

test.each([
  ['Mutex', 'returns', () => {}, 'await the wait itself'],
  ['Mutex', 'throws', () => Promise.reject(new Error('no')), 'no'],
  ['RwLock', 'returns', () => {}, 'await the wait itself'],
])('a repair of a %s that %s during its own wait neither enters nor leaves a hold', async (kind, _, end, message) => {
  const whole = await orphaned(kind);
  const lock = whole.write ?? whole;
  const condition = new Condition();
  const inside = vi.fn();
  let wait;
  async function recover() {
    wait = condition.waitAsync(lock);
    await lock.lockAsync();
    await end();
  }
  await expect(lock.withLockAsync(inside, { recover })).rejects.toThrow(message);
  lock.unlock();
  condition.notifyAll();
  await expect(wait).rejects.toMatchObject({ code: 'ERR_NOT_OWNER' });
  expect([inside.mock.calls.length, lock.isHeld]).toEqual([0, false]);
});

test('a failed repair that has let a reader in does not call for another beside that reader', async () => {
  const { read, write } = await orphaned('RwLock');
  const recover = () => {
    write.unlock();
    read.tryLock();
    throw new Error('no');
  };
  expect(() => write.tryLock({ recover })).toThrow('no');
  expect(read.tryLock()).toBe(true);
});
