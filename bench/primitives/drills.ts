// What the threads do with each primitive. Every drill ends with a total that shows whether the primitive worked.
import type { MessagePort } from 'node:worker_threads';
import { Barrier, Channel, Condition, lockAll, Mutex, RwLock, Semaphore } from '../../lib/sync/index.js';

/** What a thread has besides the primitive. */
export interface DrillContext {
  readonly threadIndex: number;
  readonly threads: number;
  /** Word 0 is the total, which starts each run at 0. */
  readonly total: Int32Array;
  /** Joins the two threads of a pair. */
  readonly port: MessagePort;
}

/** One thread's part in a run of `size` operations. */
export type Part = (size: number) => unknown;

export interface Drill<Shared = unknown> {
  /** Makes what the threads share. */
  create(): Shared;
  open(shared: Shared, context: DrillContext): Part;
  /** How many operations a run is, and its right total. Default: `size` for each thread, for both. */
  expect?(size: number, threads: number): { count: number; total: number };
}

const READS_FOR_A_WRITE = 9;
const CHANNEL_CAPACITY = 1024;

function drill<Shared>(definition: Drill<Shared>): Drill {
  return definition;
}

function bump(total: Int32Array, by = 1): void {
  total[0] = (total[0] as number) + by;
}

/** A part that repeats `step`. */
function repeat(step: (index: number) => unknown): Part {
  return (size) => {
    for (let index = 0; index < size; index++) step(index);
  };
}

/** A part that repeats `step`, and at the end adds the sum of its results to the total. */
function addUp(total: Int32Array, step: () => number): Part {
  return (size) => {
    let sum = 0;
    for (let index = 0; index < size; index++) sum = (sum + step()) | 0;
    Atomics.add(total, 0, sum);
  };
}

function onMutex(open: (mutex: Mutex, add: () => void) => Part): Drill {
  return drill({
    create: () => new Mutex().handle,
    open: (handle, { total }) => open(Mutex.from(handle), () => bump(total)),
  });
}

function onRwLock(readsForAWrite: number): Drill {
  return drill({
    create: () => new RwLock().handle,
    open(handle, { total }) {
      const { read, write } = RwLock.from(handle);
      return repeat((index) => {
        const side = index % (readsForAWrite + 1) === 0 ? write : read;
        side.lock();
        if (side === write) bump(total);
        side.unlock();
      });
    },
    expect: (size, threads) => ({ count: size * threads, total: Math.ceil(size / (readsForAWrite + 1)) * threads }),
  });
}

/** For a drill in which the threads do each operation together. */
const together: Pick<Drill, 'expect'> = { expect: (size) => ({ count: size, total: size }) };

export const DRILLS = {
  Mutex: onMutex((mutex, add) =>
    repeat(() => {
      mutex.lock();
      add();
      mutex.unlock();
    }),
  ),
  withLock: onMutex((mutex, add) => repeat(() => mutex.withLock(add))),
  withLockAsync: onMutex((mutex, add) => async (size) => {
    for (let index = 0; index < size; index++) await mutex.withLockAsync(add);
  }),
  'lockAll of 2': drill({
    create: () => [new Mutex().handle, new Mutex().handle],
    open(handles, { total, threadIndex }) {
      const mutexes = (threadIndex === 0 ? handles : handles.toReversed()).map((handle) => Mutex.from(handle));
      return repeat(() => {
        const guard = lockAll(mutexes);
        bump(total);
        guard.release();
      });
    },
  }),
  'RwLock reads': drill({
    create: () => ({ lock: new RwLock().handle, one: new Int32Array(new SharedArrayBuffer(4)).fill(1) }),
    open({ lock, one }, { total }) {
      const { read } = RwLock.from(lock);
      return addUp(total, () => {
        read.lock();
        const value = one[0] as number;
        read.unlock();
        return value;
      });
    },
  }),
  'RwLock writes': onRwLock(0),
  'RwLock 90% reads': onRwLock(READS_FOR_A_WRITE),
  Semaphore: drill({
    create: () => new Semaphore({ permits: 1 }).handle,
    open(handle, { total }) {
      const semaphore = Semaphore.from(handle);
      return repeat(() => {
        semaphore.acquire();
        bump(total);
        semaphore.release();
      });
    },
  }),

  // In these the total is also whose turn it is, so a turn taken early is not counted.
  Condition: drill({
    create: () => ({ mutex: new Mutex().handle, turned: new Condition().handle }),
    open(handles, { total, threadIndex, threads }) {
      const mutex = Mutex.from(handles.mutex);
      const turned = Condition.from(handles.turned);
      return repeat((index) => {
        mutex.lock();
        while (total[0] !== index * threads + threadIndex) turned.wait(mutex);
        bump(total);
        mutex.unlock();
        turned.notifyOne();
      });
    },
  }),
  Barrier: drill({
    create: () => new Barrier({ parties: 2 }).handle,
    open(handle, { total, threadIndex, threads }) {
      const barrier = Barrier.from(handle);
      return repeat((index) => {
        if (index % threads === threadIndex && total[0] === index) bump(total);
        barrier.wait();
      });
    },
    ...together,
  }),
  'Atomics.wait': drill({
    create: () => undefined,
    open: (_, { total, threadIndex, threads }) =>
      repeat((index) => {
        const turn = index * threads + threadIndex;
        while (Atomics.load(total, 0) !== turn) Atomics.wait(total, 0, turn - 1);
        Atomics.add(total, 0, 1);
        Atomics.notify(total, 0);
      }),
  }),

  // In these the first thread sends 0, 1, 2 and so on, and the second counts those that arrive in their place.
  Channel: drill({
    create: () => new Channel({ capacity: CHANNEL_CAPACITY }).handle,
    open(handle, { total, threadIndex }) {
      const channel = Channel.from(handle);
      return repeat((index) =>
        threadIndex === 0 ? channel.send(index) : bump(total, Number(channel.receive() === index)),
      );
    },
    ...together,
  }),
  postMessage: drill({
    create: () => undefined,
    open(_, { total, threadIndex, port }) {
      if (threadIndex === 0) return repeat((index) => port.postMessage(index));
      return (size) =>
        new Promise((resolve) => {
          let index = 0;
          port.on('message', (message) => {
            bump(total, Number(message === index));
            if (++index === size) resolve(port.removeAllListeners('message'));
          });
        });
    },
    ...together,
  }),

  // Two threads each send 0, 1, 2 and so on, and two add up what they receive.
  'Channel, 2 to 2': drill({
    create: () => new Channel({ capacity: CHANNEL_CAPACITY }).handle,
    open(handle, { total, threadIndex }) {
      const channel = Channel.from(handle);
      return threadIndex < 2 ? repeat((index) => channel.send(index)) : addUp(total, () => channel.receive() as number);
    },
    expect: (size) => ({ count: 2 * size, total: Math.imul(size, size - 1) }),
  }),
} satisfies Record<string, Drill>;

export type DrillName = keyof typeof DRILLS;
