import { Mutex, RwLock, Semaphore, startProfile } from 'chestlock/sync';
import { Piscina } from 'piscina';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import {
  countProfile,
  homeThreads,
  threadOf as idOf,
  LockTable,
  Probe,
  Recording,
  readProfile,
  recordInto,
  replaceEnvironment,
  WaitWatch,
} from '../../../dist/lib/sync/internal.js';
import { codeOf, killAll, sharedWords, spawn, spawnMany } from '../fixtures/spawn.js';
import { blamed, named, plantClock, start, threadOf, visitor } from './planted.js';

afterEach(killAll);

function times(count, action) {
  for (let done = 0; done < count; done++) action(done);
}

function takeAndRelease(lock) {
  expect(lock.tryLock()).toBe(true);
  lock.unlock();
}

test.each([
  ['adaptive', {}],
  ['fair', { policy: 'fair' }],
  ['spin', { policy: 'spin' }],
  ['atomics', { backend: 'atomics' }],
  ["in a caller's buffer", { buffer: new SharedArrayBuffer(64), byteOffset: 32 }],
])('a hold of 1 s with five waiters costs 5 s: %s', async (_, options) => {
  const { clock, pass } = plantClock();
  const mutex = new Mutex({ name: 'ledger', ...options });
  const running = start();
  const holder = visitor(mutex.handle, clock);
  await holder.reached('holding');
  const waiters = Array.from({ length: 5 }, () => visitor(mutex.handle, clock));
  await Promise.all(waiters.map((waiter) => waiter.reached('waiting')));
  pass(1000);
  const live = running.snapshot();
  expect(named(live, 'ledger')).toMatchObject({ acquisitions: 1, contended: 0, waitMs: 5000, holdMs: 1000 });
  expect(threadOf(live, holder).causedWaitMs).toBe(5000);

  await Promise.all([holder, ...waiters].map((worker) => worker.release()));
  const profile = running.stop();
  expect(profile.locks).toMatchObject([
    {
      name: 'ledger',
      acquisitions: 6,
      contended: 5,
      gaveUp: 0,
      waitMs: 5000,
      holdMs: 1000,
      fairness: 1,
      wait: { medianMs: 1000, p99Ms: 1000, longestMs: 1000 },
      hold: { medianMs: 0, p99Ms: 1000, longestMs: 1000 },
    },
  ]);
  expect(threadOf(profile, holder)).toMatchObject({ causedWaitMs: 5000, waitMs: 0, holdMs: 1000 });
  for (const waiter of waiters) {
    expect(threadOf(profile, waiter)).toMatchObject({ acquisitions: 1, contended: 1, waitMs: 1000, causedWaitMs: 0 });
    expect(blamed(profile, holder, waiter)).toBe(1000);
  }
  const waits = profile.events.filter(({ kind }) => kind === 'wait');
  expect(waits).toMatchObject(Array(5).fill({ startMs: 0, endMs: 1000, holder: holder.threadId }));
  expect(profile).toMatchObject({ elapsedMs: 1000, waits: [{ belowMs: 1024, count: 5 }], holdsAreSampled: false });
  expect(JSON.parse(JSON.stringify(profile))).toEqual(profile);
});

test('blame follows the lock from holder to holder during one wait', async () => {
  const { clock, pass } = plantClock();
  const mutex = new Mutex({ policy: 'fair' });
  const running = start();
  const line = [];
  for (const mark of ['holding', 'waiting', 'waiting', 'waiting']) {
    line.push(visitor(mutex.handle, clock));
    await line.at(-1).reached(mark);
  }
  for (const [turn, ms] of [100, 700, 30, 5].entries()) {
    await line[turn].reached('holding');
    pass(ms);
    await line[turn].release();
  }
  const profile = running.stop();
  expect(line.map((worker) => threadOf(profile, worker).causedWaitMs)).toEqual([300, 1400, 30, 0]);
  expect(line.slice(0, 3).map((holder) => blamed(profile, holder, line[3]))).toEqual([100, 700, 30]);
  const lastWait = profile.events.find(({ kind, threadId }) => kind === 'wait' && threadId === line[3].threadId);
  expect(lastWait).toMatchObject({ endMs: 830, holder: line[1].threadId });
});

test.each([
  ['read', 'write'],
  ['write', 'read'],
])('a thread that holds an RwLock to %s is blamed by one that waits to %s', async (held, wanted) => {
  const { clock, pass } = plantClock();
  const lock = new RwLock({ name: 'prices' });
  const running = start();
  const holder = visitor(lock.handle, clock, held);
  await holder.reached('holding');
  const waiter = visitor(lock.handle, clock, wanted);
  await waiter.reached('waiting');
  pass(40);
  await Promise.all([holder.release(), waiter.release()]);
  const profile = running.stop();
  expect(profile.locks).toMatchObject([
    { name: `prices (${wanted})`, acquisitions: 1, contended: 1, waitMs: 40, holdMs: 0 },
    { name: `prices (${held})`, acquisitions: 1, contended: 0, waitMs: 0, holdMs: 40 },
  ]);
  expect(blamed(profile, holder, waiter)).toBe(40);
});

test('a wait that times out or is aborted counts as waiting, and a failed try does not', async () => {
  const { clock, pass } = plantClock();
  const mutex = new Mutex({ name: 'busy' });
  const holder = visitor(mutex.handle, clock);
  await holder.reached('holding');
  const running = start();
  expect(mutex.tryLock()).toBe(false);
  const late = mutex.lockAsync({ timeoutMs: 50 });
  pass(50);
  await expect(late).rejects.toMatchObject({ code: 'ERR_LOCK_TIMEOUT' });
  const controller = new AbortController();
  const aborted = mutex.lockAsync({ signal: controller.signal });
  pass(7);
  controller.abort();
  await expect(aborted).rejects.toThrow();
  const profile = running.stop();
  expect(profile.locks).toMatchObject([{ acquisitions: 0, contended: 0, gaveUp: 2, waitMs: 57 }]);
  expect(threadOf(profile, holder)).toMatchObject({ acquisitions: 0, causedWaitMs: 57 });
});

test('a holder that had gone by the time a waiter told of it is not blamed', () => {
  const { pass } = plantClock();
  let holder = idOf(7);
  const subject = { extent: -1, keyOf: () => 1, nameOf: () => 'contested', holderOf: () => holder };
  const running = start();
  const [slow, quick] = [0, 1].map(() => new WaitWatch(new Probe(homeThreads, subject), 0, true));
  for (const watch of [slow, quick, slow, quick]) watch.sees(holder);
  pass(10);
  holder = idOf(8);
  quick.sees(holder);
  slow.sees(idOf(7));
  pass(90);
  for (const watch of [slow, quick]) watch.end(false);
  expect(running.stop().blame).toMatchObject([
    { holder: 8, waitMs: 90 },
    { holder: 7, waitMs: 20 },
  ]);
});

test('a wait that began before the profile is picked up', async () => {
  const { clock, pass } = plantClock();
  const mutex = new Mutex();
  mutex.tryLock();
  const waiter = visitor(mutex.handle, clock);
  await waiter.reached('waiting');
  const running = start();
  const blameSoFar = () => {
    pass(1);
    return running.snapshot().blame;
  };
  await expect.poll(blameSoFar, { timeout: 20_000 }).toMatchObject([{ waiter: waiter.threadId }]);
  mutex.unlock();
  await waiter.release();
  expect(running.stop().locks).toMatchObject([{ acquisitions: 1, contended: 1 }]);
});

test('a semaphore has acquisitions and waits, but no holds and nobody to blame', async () => {
  const { pass } = plantClock();
  const semaphore = new Semaphore({ name: 'slots', permits: 1 });
  const running = start();
  expect([semaphore.tryAcquire(), semaphore.tryAcquire()]).toEqual([true, false]);
  const second = Semaphore.from(semaphore.handle).acquireAsync();
  pass(25);
  semaphore.release();
  await second;
  expect(running.stop()).toMatchObject({
    locks: [{ name: 'slots', acquisitions: 2, contended: 1, waitMs: 25, holdMs: 0 }],
    blame: [],
  });
});

test('counts are exact under contention, and fairness is of the shares', async () => {
  const mutex = new Mutex({ name: 'counter' });
  const table = LockTable.create(3, { policy: 'adaptive' });
  const running = start();
  const job = ({ Mutex, LockTable }, { handle, tableHandle, index }) => {
    const [mutex, table] = [Mutex.from(handle), LockTable.from(tableHandle)];
    table.nameOf = (chest) => `chest ${chest}`;
    for (let round = 0; round < 30_000 * (index + 1); round++) {
      mutex.lock();
      mutex.unlock();
      table.lock(round % 3);
      table.unlock(round % 3);
    }
  };
  await spawnMany(3, job, { handle: mutex.handle, tableHandle: table.handle });
  const profile = running.stop();
  expect(Object.fromEntries(profile.locks.map(({ name, acquisitions }) => [name, acquisitions]))).toEqual({
    counter: 180_000,
    'chest 0': 60_000,
    'chest 1': 60_000,
    'chest 2': 60_000,
  });
  expect(named(profile, 'counter').fairness).toBeCloseTo(36 / (3 * 14));
  const contended = profile.locks.reduce((sum, lock) => sum + lock.contended, 0);
  expect(profile.waits.reduce((sum, { count }) => sum + count, 0)).toBe(contended);
});

test('it reaches a pool thread in a tight loop, again and again, and counts one that is terminated', async () => {
  const mutex = new Mutex({ name: 'hot', blockMainThread: true });
  const rounds = sharedWords();
  const filename = new URL('../fixtures/tight-loop.js', import.meta.url).href;
  const pool = new Piscina({ filename, minThreads: 1, maxThreads: 1 });
  onTestFinished(() => pool.destroy());
  pool.run({ handle: mutex.handle, rounds }).catch(() => {});
  const passing = (count) =>
    expect.poll(() => Atomics.load(rounds, 0), { timeout: 20_000, interval: 1 }).toBeGreaterThan(count);
  await passing(100_000);
  const ofWorker = ({ threads }) => threads.find(({ threadId }) => threadId === workerId).acquisitions;
  const workerId = pool.threads[0].threadId;
  const begin = () => mutex.withLock(() => [start(), rounds[0]]);
  for (let again = 0; again < 3; again++) {
    const [running, before] = begin();
    await passing(before + 1000);
    mutex.withLock(() => expect(ofWorker(running.stop())).toBe(rounds[0] - before));
  }
  const [running, before] = begin();
  await passing(before + 1000);
  await pool.destroy();
  // It may have been ended between an acquisition and its own count of it.
  expect([0, 1]).toContain(ofWorker(running.stop()) - (rounds[0] - before));
});

test('a lock is counted though the profile starts only just before it is taken', () => {
  const mutex = new Mutex({ backend: 'atomics', blockMainThread: true });
  let running;
  const swap = vi.spyOn(Atomics, 'compareExchange').mockImplementationOnce((...words) => {
    swap.mockRestore();
    running = start();
    return Atomics.compareExchange(...words);
  });
  mutex.withLock(() => {});
  expect(running.stop().locks).toMatchObject([{ acquisitions: 1 }]);
});

test('quick holds are sampled, and the sample stands for them all', () => {
  let nowMs = 1000;
  onTestFinished(replaceEnvironment({ now: () => nowMs }));
  const [quick, slow] = [new Mutex({ name: 'quick' }), new Mutex({ name: 'slow' })];
  const running = start();
  const hold = (mutex, ms) => {
    mutex.tryLock();
    nowMs += ms;
    mutex.unlock();
  };
  times(100_000, () => hold(quick, 0.001));
  hold(slow, 64);
  const profile = running.stop();
  expect(profile.holdsAreSampled).toBe(true);
  expect(profile.events.length).toBeLessThan(10_000);
  expect(named(profile, 'quick').acquisitions).toBe(100_000);
  expect(named(profile, 'quick').holdMs).toBeCloseTo(100, 0);
  expect(named(profile, 'slow').holdMs).toBeCloseTo(64);
});

test('events past the bound are dropped and counted, and the totals keep them', () => {
  const { pass } = plantClock();
  const mutex = new Mutex();
  const running = start({ eventsPerThread: 10 });
  times(50, (round) => {
    mutex.tryLock();
    pass(round < 49 ? 2 : 100);
    mutex.unlock();
  });
  const { events, droppedEvents, locks } = running.stop();
  expect([events.length, droppedEvents]).toEqual([10, 40]);
  expect(locks).toMatchObject([{ acquisitions: 50, holdMs: 198, hold: { medianMs: 2, p99Ms: 100, longestMs: 100 } }]);
});

test('the latest events can be kept in place of the first', () => {
  const { pass } = plantClock();
  const mutex = new Mutex();
  const running = start({ eventsPerThread: 10, keepEvents: 'latest' });
  times(500, () => {
    mutex.tryLock();
    pass(2);
    mutex.unlock();
  });
  const { events, ...profile } = running.stop();
  expect(events.map(({ startMs }) => startMs)).toEqual(Array.from({ length: 10 }, (_, index) => 980 + 2 * index));
  expect(profile).toMatchObject({
    droppedEvents: 490,
    unrecorded: [{ startMs: 0, endMs: 980 }],
    locks: [{ holdMs: 1000 }],
  });
});

test('locks past the bound are counted together', () => {
  const recording = Recording.create(32);
  recording.open(homeThreads, { eventsPerThread: 0 });
  countProfile(homeThreads, 1);
  const { begin, end } = recordInto(recording.words, 0);
  begin();
  times(40, () => takeAndRelease(new Mutex()));
  end();
  countProfile(homeThreads, -1);
  const profile = readProfile(recording, { startMs: 0, endMs: 1 });
  expect(profile.locks).toHaveLength(33);
  expect(named(profile, '(other locks)').acquisitions).toBe(8);
  expect(profile).toMatchObject({ untrackedAcquisitions: 8, threads: [{ acquisitions: 40 }] });
});

test('locks are told apart by what they are, not by their name or object', () => {
  const [one, other] = [new Mutex({ name: 'twin 🗝' }), new Mutex({ name: 'twin 🗝' })];
  takeAndRelease(one);
  const running = start();
  times(3, () => takeAndRelease(Mutex.from(one.handle)));
  takeAndRelease(other);
  const profile = running.stop();
  takeAndRelease(one);
  expect(profile.locks).toMatchObject([3, 1].map((acquisitions) => ({ name: 'twin 🗝', acquisitions })));
  expect(running.snapshot()).toBe(profile);
  expect(start().stop()).toMatchObject({ locks: [], threads: [], events: [], waits: [] });
});

test('one profile runs at a time, unless its thread has ended', async () => {
  const starter = spawn(({ startProfile, reach, hang }) => {
    startProfile();
    reach('started');
    hang();
  });
  await starter.reached('started');
  expect(codeOf(startProfile)).toBe('ERR_PROFILE_RUNNING');
  await starter.kill();
  const running = start();
  takeAndRelease(new Mutex());
  expect(running.stop().locks).toHaveLength(1);
});

test.each([null, { events: 1 }, { eventsPerThread: -1 }, { eventsPerThread: 1e9 }, { keepEvents: 'all' }])(
  'the options %j are refused',
  (options) => {
    expect(codeOf(() => startProfile(options))).toBe('ERR_INVALID_OPTION');
  },
);
