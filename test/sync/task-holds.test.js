// Which code runs holding a lock that a task has taken, and who can release it.
import { setImmediate as turn } from 'node:timers/promises';
import { Condition, lockAll, lockAllAsync, Mutex, RwLock, Semaphore } from 'chestlock/sync';
import { afterEach, describe, expect, test } from 'vitest';
import { codeOf, killAll, spawn } from './fixtures/spawn.js';

afterEach(killAll);

/** Two objects for one lock. */
const PAIRS = {
  Mutex: (mutex = new Mutex()) => [mutex, Mutex.from(mutex.handle)],
  'Mutex in a buffer': (buffer = new SharedArrayBuffer(Mutex.BYTES)) => [new Mutex({ buffer }), new Mutex({ buffer })],
  write: (lock = new RwLock()) => [lock.write, RwLock.from(lock.handle).write],
  read: (lock = new RwLock()) => [lock.read, RwLock.from(lock.handle).read],
};

const FORMS = {
  withLockAsync: (lock, inside) => lock.withLockAsync(inside),
  guardAsync: (lock, inside) => lock.guardAsync().then((guard) => inside().finally(guard.release)),
  lockAllAsync: (lock, inside) => lockAllAsync([lock]).then((guard) => inside().finally(guard.release)),
};

describe.each(Object.keys(PAIRS))('%s', (kind) => {
  test.each(Object.keys(FORMS))("a second unlock leaves the hold of another task's %s alone", async (form) => {
    const [lock, twin] = PAIRS[kind]();
    await FORMS[form](lock, async () => {});
    let leave;
    const inside = FORMS[form](lock, () => new Promise((resolve) => (leave = resolve)));
    await turn();
    expect([lock, twin].map((each) => codeOf(() => each.unlock()))).toEqual(['ERR_NOT_OWNER', 'ERR_NOT_OWNER']);
    expect(lock.isHeld).toBe(true);
    leave();
    await inside;
    expect(lock.isHeld).toBe(false);
  });

  test('withLockAsync holds it around the callback and nowhere else', async () => {
    const [lock] = PAIRS[kind]();
    const first = lock.withLockAsync(async () => lock.isHeld);
    expect(lock.isHeld).toBe(false);
    expect(await first).toBe(true);
  });
});

test("no other task's code runs holding the lock for a callback that has had to wait", async () => {
  const mutex = new Mutex();
  await mutex.lockAsync();
  const tasks = Array.from({ length: 5 }, () => mutex.withLockAsync(() => {}));
  await turn();
  mutex.unlock();
  let isDone = false;
  Promise.all(tasks).then(() => (isDone = true));
  for (let tick = 1; !isDone; tick++) {
    expect(mutex.isHeld).toBe(false);
    await (tick % 200 === 0 ? turn() : null);
  }
});

test('a callback that has had to wait no longer stands in line, so it can take more without waiting', async () => {
  const { read, write } = new RwLock();
  const semaphore = new Semaphore({ permits: 0 });
  write.tryLock();
  const nested = [
    read.withLockAsync(() => read.guardAsync({ timeoutMs: 0 })),
    semaphore.withPermitAsync(() => semaphore.guardAsync({ timeoutMs: 0 })),
  ];
  await turn();
  write.unlock();
  semaphore.release(2);
  await Promise.all(nested);
  expect([read.isHeld, semaphore.permits]).toEqual([true, 1]);
});

test('the forms keep the order of their calls, through any object', async () => {
  const [mutex, twin] = PAIRS.Mutex();
  const semaphore = new Semaphore({ permits: 1 });
  const log = [];
  await Promise.all([
    mutex.withLockAsync(() => log.push(1)),
    twin.guardAsync().then((guard) => guard.release(log.push(2))),
    mutex.withLockAsync(() => log.push(3)),
  ]);
  await Promise.all([
    semaphore.withPermitAsync(() => log.push(4)),
    Semaphore.from(semaphore.handle)
      .guardAsync()
      .then((guard) => guard.release(log.push(5))),
  ]);
  expect(log).toEqual([1, 2, 3, 4, 5]);
});

test("a plain reader can unlock beside another task's hold", async () => {
  const { read } = new RwLock();
  await read.withLockAsync(async () => {
    await read.lockAsync();
    read.unlock();
    expect(codeOf(() => read.unlock())).toBe('ERR_NOT_OWNER');
  });
});

test("a hold is another task's while a condition has it set aside, and protected again afterwards", async () => {
  const [mutex, twin] = PAIRS.Mutex();
  const condition = new Condition();
  const waiter = mutex.withLockAsync(async () => {
    await condition.waitAsync(twin);
    return codeOf(() => mutex.unlock());
  });
  await mutex.lockAsync();
  condition.notifyOne();
  mutex.unlock();
  expect(await waiter).toBe('ERR_NOT_OWNER');
});

test("an object's recover serves each call that has none, also a condition's, and an async one keeps its hold", async () => {
  const repairs = [];
  const mutex = new Mutex({ recover: () => repairs.push('made') });
  const condition = new Condition();
  const dieHolding = () =>
    spawn(
      ({ Mutex, Condition }, [mutex, condition]) => {
        Mutex.from(mutex).lock();
        Condition.from(condition).notifyOne();
      },
      [mutex.handle, condition.handle],
    ).result;
  await dieHolding();
  await expect(Mutex.from(mutex.handle).lockAsync()).rejects.toMatchObject({ code: 'ERR_OWNER_DIED' });
  const received = Mutex.from(mutex.handle, { blockMainThread: true, recover: () => repairs.push('received') });
  received.withLock(() => {});
  await dieHolding();
  const recover = async () => repairs.push(codeOf(() => mutex.unlock()));
  await mutex.withLockAsync(() => Promise.all([dieHolding(), condition.waitAsync(mutex)]), { recover });
  expect(repairs).toEqual(['received', 'ERR_NOT_OWNER', 'made']);
  expect(() => new Mutex({ recover: true })).toThrow('recover must be a function');
});

describe.each(['Mutex', 'write'])("a %s whose hold ends during a condition's wait", (kind) => {
  const abandoned = { code: 'ERR_NOT_OWNER', message: expect.stringContaining('await the wait itself') };

  test.each(Object.keys(FORMS))("by %s leaves another task's hold alone, and the wait keeps none", async (form) => {
    const [lock, twin] = PAIRS[kind]();
    const condition = new Condition();
    let wait;
    const ending = FORMS[form](lock, async () => {
      wait = condition.waitAsync(twin);
      await lock.lockAsync();
    });
    await expect(ending).rejects.toMatchObject(abandoned);
    expect(lock.isHeld).toBe(true);
    condition.notifyAll();
    lock.unlock();
    await expect(wait).rejects.toMatchObject(abandoned);
    expect(lock.isHeld).toBe(false);
    expect(await lock.withLockAsync(() => 'in')).toBe('in');
  });
});

test.each([0, 1])("a pair's guard that ends during a wait on mutex %i releases the other", async (waited) => {
  const pair = [0, 1].map(() => new Mutex({ blockMainThread: true }));
  const condition = new Condition();
  const guard = lockAll(pair);
  const wait = condition.waitAsync(pair[waited]);
  pair[waited].lock();
  expect([codeOf(guard.release), codeOf(guard.release)]).toEqual(['ERR_NOT_OWNER', undefined]);
  expect([pair[waited].isHeld, pair[1 - waited].isHeld]).toEqual([true, false]);
  pair[waited].unlock();
  condition.notifyAll();
  await expect(wait).rejects.toMatchObject({ code: 'ERR_NOT_OWNER' });
  expect(pair[waited].isHeld).toBe(false);
});
