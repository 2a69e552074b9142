import { renderProfile } from 'chestlock/report';
import { lockAll, Mutex, RwLock } from 'chestlock/sync';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { killAll, open, sharedWords, spawn } from '../fixtures/spawn.js';
import { blamed, named, plantClock, start, threadOf, visitor } from './planted.js';

afterEach(killAll);

const holdsOf = ({ events }) => events.filter(({ kind }) => kind === 'hold');
const block = (gate) => Atomics.wait(gate, 0, 0, 50_000);

/** A worker that waits for a lock, and from its first sleep has no core until `resume` is called. */
function sleeper(handle, clock, side) {
  const core = sharedWords();
  const job = ({ Mutex, RwLock, replaceEnvironment, reach, awaitGate }, { handle, clock, core, side }) => {
    const sleep = () => {
      reach('asleep');
      awaitGate(core);
    };
    replaceEnvironment({ now: () => Atomics.load(clock, 0), spinRounds: 0, sleep });
    (side ? RwLock.from(handle)[side] : Mutex.from(handle)).withLock(() => {});
  };
  const worker = spawn(job, { handle, clock, core, side });
  const resume = () => {
    open(core);
    return worker.result;
  };
  return { ...worker, resume };
}

test("a task's wait for its own event loop is blamed on no holder", async () => {
  const { clock, pass } = plantClock();
  const mutex = new Mutex({ name: 'cache' });
  const [release, released] = [sharedWords(), sharedWords()];
  const running = start();
  const job = ({ Mutex, replaceEnvironment, reach, awaitGate }, { handle, clock, release, released }) => {
    replaceEnvironment({ now: () => Atomics.load(clock, 0) });
    Mutex.from(handle).withLock(() => [reach('holding'), awaitGate(release)]);
    Atomics.store(released, 0, 1);
    Atomics.notify(released, 0);
  };
  const holder = spawn(job, { handle: mutex.handle, clock, release, released });
  await holder.reached('holding');
  const waiting = mutex.lockAsync();
  pass(2);
  open(release);
  block(released);
  pass(25);
  await waiting;
  mutex.unlock();
  const profile = running.stop();
  expect(profile.locks).toMatchObject([{ waitMs: 27, eventLoopMs: 25 }]);
  expect(profile.blame).toMatchObject([{ holder: holder.threadId, waitMs: 2 }]);
  expect(renderProfile(profile)).toMatch(/The bottleneck is the waiters' own event loop: .* 93% of that/);
});

test('a waiter that has no core blames those who held the lock meanwhile, and nobody for the rest', async () => {
  const { clock, pass } = plantClock();
  const mutex = new Mutex();
  const running = start();
  const first = visitor(mutex.handle, clock);
  await first.reached('holding');
  const waiter = sleeper(mutex.handle, clock);
  await waiter.reached('asleep');
  pass(110);
  await first.release();
  pass(7);
  const second = visitor(mutex.handle, clock);
  await second.reached('holding');
  pass(329);
  await second.release();
  pass(3);
  await waiter.resume();
  const profile = running.stop();
  expect([first, second].map((holder) => blamed(profile, holder, waiter))).toEqual([110, 329]);
  expect(profile.locks).toMatchObject([{ waitMs: 449, handOverMs: 10, holdMs: 439, isHoldEstimated: false }]);
});

test('a hold that was left out of the sample has a bar once it makes somebody wait, marked as an estimate', async () => {
  const { clock, pass } = plantClock();
  const mutex = new Mutex({ blockMainThread: true });
  const running = start();
  for (let round = 0; round < 2500; round++) mutex.withLock(() => {});
  const isTimed = () => {
    pass(1);
    return holdsOf(running.snapshot()).some(({ endMs }) => endMs === clock[0] - 1000);
  };
  for (mutex.lock(); isTimed(); mutex.lock()) mutex.unlock();
  const waiter = sleeper(mutex.handle, clock);
  await waiter.reached('asleep');
  pass(20);
  mutex.unlock();
  await waiter.resume();
  const profile = running.stop();
  const { startMs, endMs } = profile.events.find(({ kind }) => kind === 'wait');
  expect(holdsOf(profile)).toContainEqual(expect.objectContaining({ startMs, endMs, isEstimate: true }));
  expect(profile.locks).toMatchObject([{ hold: { longestMs: 20 }, isHoldEstimated: true }]);
});

test('a holder that loses its core as it releases has held for that time too, and that is no estimate', async () => {
  const { clock, pass } = plantClock();
  const mutex = new Mutex({ backend: 'atomics' });
  const running = start();
  mutex.tryLock();
  const waiter = sleeper(mutex.handle, clock);
  await waiter.reached('asleep');
  pass(10);
  const swap = vi.spyOn(Atomics, 'compareExchange').mockImplementationOnce((...words) => {
    swap.mockRestore();
    pass(30);
    return Atomics.compareExchange(...words);
  });
  onTestFinished(() => swap.mockRestore());
  mutex.unlock();
  await waiter.resume();
  const profile = running.stop();
  expect(profile.locks).toMatchObject([{ holdMs: 40, hold: { longestMs: 40 }, isHoldEstimated: false }]);
  expect(profile.blame).toMatchObject([{ waitMs: 40 }]);
  expect(holdsOf(profile)[0]).toMatchObject({ startMs: 0, endMs: 40 });
  expect(holdsOf(profile)[0]).not.toHaveProperty('isEstimate');
});

test.each([2, 3])('a lockAll of %i that backs out has not held the lock that was free', async (count) => {
  const { clock, pass } = plantClock();
  const [busy, free, spare] = ['busy', 'free', 'spare'].map((name) => new Mutex({ name, blockMainThread: true }));
  // Keys are dealt at first use, and `lockAll` waits in their order.
  lockAll([busy], {}).release();
  const running = start();
  const holder = visitor(free.handle, clock);
  await holder.reached('holding');
  const waiter = sleeper(free.handle, clock);
  await waiter.reached('asleep');
  pass(50);
  await holder.release();
  pass(5);
  busy.lock();
  expect(() => lockAll([free, busy, spare].slice(0, count))).toThrow('already holds');
  busy.unlock();
  await waiter.resume();
  const profile = running.stop();
  expect(named(profile, 'free')).toMatchObject({ acquisitions: 2, holdMs: 50, handOverMs: 5 });
  expect(profile.blame).toMatchObject([{ holder: holder.threadId, waitMs: 50 }]);
});

test('a writer that is only on its way in is not blamed by those behind it', async () => {
  const { clock, pass } = plantClock();
  const lock = new RwLock({ name: 'prices' });
  const running = start();
  const reader = visitor(lock.handle, clock, 'read');
  await reader.reached('holding');
  const writer = sleeper(lock.handle, clock, 'write');
  await writer.reached('asleep');
  const early = visitor(lock.handle, clock, 'read');
  await early.reached('waiting');
  pass(40);
  expect(blamed(running.snapshot(), reader, early)).toBe(40);
  await reader.release();
  const late = visitor(lock.handle, clock, 'read');
  await late.reached('waiting');
  pass(9);
  await Promise.all([writer.resume(), early.release(), late.release()]);
  const profile = running.stop();
  expect(threadOf(profile, writer)).toMatchObject({ causedWaitMs: 0, holdMs: 0 });
  expect(threadOf(profile, early)).toMatchObject({ waitMs: 49, handOverMs: 9 });
  expect(threadOf(profile, late)).toMatchObject({ waitMs: 9, handOverMs: 9 });
});

test('a profile says how many unfinished waits it had no room for', async () => {
  const { pass } = plantClock();
  const mutex = new Mutex();
  const running = start();
  mutex.tryLock();
  const tasks = Array.from({ length: 30 }, () => mutex.lockAsync().then(() => mutex.unlock()));
  pass(10);
  const stuck = running.snapshot();
  expect(stuck).toMatchObject({ droppedWaits: 18, locks: [{ waitMs: 120 }] });
  expect(renderProfile(stuck)).toContain('leave out 18 more waits');
  mutex.unlock();
  await Promise.all(tasks);
  expect(running.stop()).toMatchObject({ droppedWaits: 0, locks: [{ waitMs: 300 }] });
});
