// Long-lived threads that run one at a time, in an order that only a seed decides. Nothing is recorded and there is
// no step limit. The choice is uniform, hence fair, so a spinning thread always lets the one it waits for run.
import { ChestlockError, checkInteger } from '../errors.js';
import { RANDOM_WORDS, SeededRandom } from '../random.js';
import { HandOver } from './hand-over.js';
import {
  type Access,
  type Interceptor,
  interceptAtomics,
  type NativeAccess,
  nativeAtomics,
  PASS_THROUGH,
  type Target,
  type Value,
  type View,
  type WaitResult,
} from './interception.js';
import { MemoryMap } from './memory-map.js';
import { VirtualClock } from './virtual-clock.js';
import { NOBODY, WaitQueues } from './wait-queues.js';

/** The share of scheduling points at which the next thread is drawn afresh. A switch costs as much as 100 points. */
const SWITCH_ODDS = 0.25;
/** The virtual time that each scheduling point takes, so that timeouts end while others are busy. */
const POINT_MS = 0.01;
/** The real time let pass, for the supervisor to act, each time that all threads are found asleep. */
const IDLE_REST_MS = 1;

/** Plain cloneable data that lets a thread join a seeded schedule. */
export interface SeededScheduleHandle {
  readonly handOver: SharedArrayBuffer;
  readonly queues: SharedArrayBuffer;
  readonly clock: SharedArrayBuffer;
  /** The generator's state. Only the thread that has the turn draws. */
  readonly random: Int32Array;
  /** 1 for each thread that has left. */
  readonly left: Uint8Array;
}

/** The supervisor's side of a seeded schedule. None of its methods blocks. */
export class SeededSchedule {
  readonly handle: SeededScheduleHandle;
  readonly #handOver: HandOver;

  /** Every thread from 0 to `threads - 1` must join or be removed, since the others wait while it has the turn. */
  static create({ threads, seed }: { readonly threads: number; readonly seed: number }): SeededSchedule {
    checkInteger('threads', threads, 1);
    const random = new Int32Array(new SharedArrayBuffer(RANDOM_WORDS * Int32Array.BYTES_PER_ELEMENT));
    const first = new SeededRandom(random).seed(seed).int(threads);
    return new SeededSchedule({
      handOver: HandOver.allocate(threads, first),
      queues: WaitQueues.allocate(threads, 0),
      clock: VirtualClock.allocate(),
      random,
      left: new Uint8Array(new SharedArrayBuffer(threads)),
    });
  }

  private constructor(handle: SeededScheduleHandle) {
    this.handle = handle;
    this.#handOver = new HandOver(handle.handOver);
  }

  /** Lets the others go on without a thread that has exited, or will never join. */
  remove(thread: number): void {
    this.#handOver.remove(checkInteger('thread', thread, 0, this.#handOver.threads - 1));
  }

  /** Sets every thread free: sleepers wake, `Atomics` is real again, and all run in parallel. */
  stop(): void {
    this.#handOver.stop();
  }
}

/** A thread's side of a seeded schedule. Between points the thread keeps the turn, also while it awaits. */
export interface SeededThread {
  /** Lets the seed decide whether another thread runs first. */
  point(): void;
  /** Virtual time in milliseconds. After a stop it goes on at the pace of real time. */
  now(): number;
  /** Hands the turn on for good, and gives the thread its own `Atomics` back. */
  leave(): void;
}

/**
 * Blocks until `thread` first has the turn. From then on each `Atomics` call on one of `buffers` is a scheduling point.
 * They must be the very objects that this thread's arrays view, and every thread must list them in the same order.
 */
export function joinSchedule(
  handle: SeededScheduleHandle,
  thread: number,
  buffers: readonly SharedArrayBuffer[],
): SeededThread {
  return new Member(handle, checkInteger('thread', thread, 0, handle.left.length - 1), buffers);
}

class Member implements SeededThread, Interceptor {
  readonly #thread: number;
  readonly #handOver: HandOver;
  readonly #queues: WaitQueues;
  readonly #clock: VirtualClock;
  readonly #random: SeededRandom;
  readonly #left: Uint8Array;
  readonly #memory: MemoryMap;
  readonly #restoreAtomics: () => void;
  /** The real time at which this thread left or saw the stop, and `undefined` before. */
  #freeSinceMs: number | undefined;

  constructor(handle: SeededScheduleHandle, thread: number, buffers: readonly SharedArrayBuffer[]) {
    this.#thread = thread;
    this.#handOver = new HandOver(handle.handOver);
    this.#queues = new WaitQueues(handle.queues, this.#handOver.threads);
    this.#clock = new VirtualClock(handle.clock);
    this.#random = new SeededRandom(handle.random);
    this.#left = handle.left;
    this.#memory = new MemoryMap(buffers);
    this.#restoreAtomics = interceptAtomics(this);
    this.#awaitTurn();
  }

  point(): void {
    if (this.#isFree()) return;
    this.#clock.advanceTo(this.#clock.nowMs + POINT_MS);
    if (this.#random.next() < SWITCH_ODDS) this.#switch();
  }

  now(): number {
    return this.#clock.nowMs + (this.#isFree() ? performance.now() - (this.#freeSinceMs as number) : 0);
  }

  leave(): void {
    if (this.#left[this.#thread] === 1) return;
    this.#restoreAtomics();
    this.#left[this.#thread] = 1;
    if (this.#isFree()) return;
    this.#freeSinceMs = performance.now();
    const next = this.#pick();
    if (next === NOBODY) return;
    this.#handOver.pass(next);
    // Had it been removed just before the pass, nobody would be awake to notice.
    if (this.#handOver.isGone(next)) this.#handOver.remove(next);
  }

  locate(view: View): number {
    const start = this.#memory.startOf(view.buffer);
    return start === undefined || this.#isFree() ? PASS_THROUGH : start + view.byteOffset;
  }

  access(_access: Access, native: NativeAccess, { view, index }: Target, operand?: Value, replacement?: Value): Value {
    this.point();
    return native(view, index, operand, replacement);
  }

  wait({ view, index, address }: Target, expected: Value, timeoutMs: number): WaitResult {
    this.point();
    if (view[index] !== expected) return 'not-equal';
    const queues = this.#queues;
    queues.sleep(this.#thread, address, this.#clock.deadlineAfter(timeoutMs));
    while (!this.#isFree()) {
      this.#switch();
      if (!queues.isAsleep(this.#thread)) break;
      // A dead thread's locks are released from outside the schedule, by a real notify that the queues never see.
      if (view[index] !== expected && this.#hasAnyoneDied()) break;
      if (queues.deadlineOf(this.#thread) > this.#clock.nowMs) continue;
      queues.remove(this.#thread);
      return 'timed-out';
    }
    queues.remove(this.#thread);
    return 'ok';
  }

  waitAsync(): never {
    const cause = 'a thread keeps the turn while it awaits, so nobody could notify it; use Atomics.wait';
    throw new ChestlockError('ERR_NOT_MODELLED', `Atomics.waitAsync can't be used on a seeded schedule: ${cause}`);
  }

  notify({ view, index, address }: Target, count: number): number {
    this.point();
    let woken = 0;
    if (!this.#isFree()) {
      for (let thread = 0; thread < this.#handOver.threads; thread++) {
        if (this.#handOver.isGone(thread)) this.#queues.remove(thread);
      }
      woken = this.#queues.notify(address, count, 0);
    }
    // A thread outside the schedule may be really asleep on the same word.
    return woken < count ? woken + nativeAtomics.notify(view as unknown as Int32Array, index, count - woken) : woken;
  }

  #isFree(): boolean {
    if (this.#freeSinceMs === undefined && this.#handOver.stopped) this.#freeSinceMs = performance.now();
    return this.#freeSinceMs !== undefined;
  }

  #hasAnyoneDied(): boolean {
    return this.#left.some((left, thread) => left === 0 && this.#handOver.isGone(thread));
  }

  #switch(): void {
    const next = this.#pick();
    if (next === this.#thread) return;
    this.#handOver.pass(next);
    this.#awaitTurn();
  }

  #awaitTurn(): void {
    while (this.#handOver.awaitTurn(this.#thread) === 'orphaned') this.#handOver.pass(this.#pick());
  }

  #pick(): number {
    const queues = this.#queues;
    const ready: number[] = [];
    const asleep: number[] = [];
    for (let thread = 0; thread < this.#handOver.threads; thread++) {
      if (this.#left[thread] === 1 || this.#handOver.isGone(thread)) continue;
      (queues.isAsleep(thread) && queues.deadlineOf(thread) > this.#clock.nowMs ? asleep : ready).push(thread);
    }
    return this.#random.pick(ready) ?? this.#pickSleeper(asleep);
  }

  /** With everyone asleep, each in turn looks for a death or a stop. After each round, time jumps to the next deadline. */
  #pickSleeper(asleep: readonly number[]): number {
    const next = asleep.find((thread) => thread > this.#thread);
    if (next !== undefined || asleep.length === 0) return next ?? NOBODY;
    this.#handOver.rest(this.#thread, IDLE_REST_MS);
    const soonest = Math.min(...asleep.map((thread) => this.#queues.deadlineOf(thread)));
    if (Number.isFinite(soonest)) this.#clock.advanceTo(soonest);
    return asleep[0] as number;
  }
}
