// Profiles whose times a test plants, and ways to read them.
import { startProfile } from 'chestlock/sync';
import { onTestFinished } from 'vitest';
import { replaceEnvironment } from '../../../dist/lib/sync/internal.js';
import { open, sharedWords, spawn } from '../fixtures/spawn.js';

export function start(options) {
  const running = startProfile(options);
  onTestFinished(() => running.stop());
  return running;
}

export const named = ({ locks }, name) => locks.find((lock) => lock.name === name);
export const threadOf = ({ threads }, { threadId }) => threads.find((thread) => thread.threadId === threadId);
export const blamed = ({ blame }, holder, waiter) =>
  blame.find((each) => each.holder === holder.threadId && each.waiter === waiter.threadId)?.waitMs;

/** A clock that only the test moves, so that times can be planted exactly. */
export function plantClock() {
  const clock = sharedWords();
  clock[0] = 1000;
  onTestFinished(replaceEnvironment({ now: () => Atomics.load(clock, 0) }));
  return { clock, pass: (ms) => void Atomics.add(clock, 0, ms) };
}

/** A worker on the planted clock that takes a lock, reaches `holding`, and releases it when `release` is called. */
export function visitor(handle, clock, side) {
  const gate = sharedWords();
  const job = (
    { Mutex, RwLock, replaceEnvironment, reportWaiting, reach, awaitGate },
    { handle, clock, gate, side },
  ) => {
    replaceEnvironment({ now: () => Atomics.load(clock, 0) });
    const lock = side ? RwLock.from(handle)[side] : Mutex.from(handle);
    reportWaiting();
    lock.withLock(() => {
      reach('holding');
      awaitGate(gate);
    });
  };
  const worker = spawn(job, { handle, clock, gate, side });
  const release = () => {
    open(gate);
    return worker.result;
  };
  return { ...worker, release };
}
