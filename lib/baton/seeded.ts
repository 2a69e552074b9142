// Long-lived threads that run one at a time, in an order that only a seed decides. Nothing is recorded and there is
// no step limit. The choice is uniform, hence fair, so a spinning thread always lets the one it waits for run.
import { checkInteger } from '../errors.js';
import { RANDOM_WORDS, SeededRandom } from '../random.js';
import { Baton } from './baton.js';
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
} from './intercept.js';
import { MemoryMap } from './memory-map.js';
import { NOBODY, Sleepers } from './sleepers.js';

/** The share of scheduling points at which the next thread is drawn afresh. A switch costs as much as 100 points. */
const SWITCH_ODDS = 0.25;
/** The virtual time that each scheduling point takes, so that timeouts end while others are busy. */
const POINT_MS = 0.01;
/** The real time let pass, for outsiders to act, each time that all seats are found asleep. */
const IDLE_REST_MS = 1;

/** Plain cloneable data that lets a thread join a seeded baton. */
export interface SeededBatonHandle {
  readonly baton: SharedArrayBuffer;
  readonly sleepers: SharedArrayBuffer;
  /** The generator's state. Only the holder draws. */
  readonly random: Int32Array;
  /** 1 for each seat that has left. */
  readonly left: Uint8Array;
}

/** The supervisor's side of a seeded baton. None of its methods blocks. */
export class SeededBaton {
  readonly handle: SeededBatonHandle;
  readonly #baton: Baton;

  /** Every seat from 0 to `threads - 1` must join or be removed, since the others wait while it has the turn. */
  static create({ threads, seed }: { readonly threads: number; readonly seed: number }): SeededBaton {
    checkInteger('threads', threads, 1);
    const random = new Int32Array(new SharedArrayBuffer(RANDOM_WORDS * Int32Array.BYTES_PER_ELEMENT));
    const first = new SeededRandom(random).seed(seed).int(threads);
    return new SeededBaton({
      baton: Baton.allocate(threads, first),
      sleepers: Sleepers.allocate(threads),
      random,
      left: new Uint8Array(new SharedArrayBuffer(threads)),
    });
  }

  private constructor(handle: SeededBatonHandle) {
    this.handle = handle;
    this.#baton = new Baton(handle.baton);
  }

  /** Lets the others go on without a seat whose thread has exited, or will never join. */
  remove(seat: number): void {
    this.#baton.remove(checkInteger('seat', seat, 0, this.#baton.seats - 1));
  }

  /** Sets every thread free: sleepers wake, `Atomics` is real again, and all run in parallel. */
  stop(): void {
    this.#baton.stop();
  }
}

/** A thread's side of a seeded baton. Between points the thread keeps the baton, also while it awaits. */
export interface Seat {
  /** Lets the seed decide whether another thread runs first. */
  point(): void;
  /** Virtual time in milliseconds. After a stop it goes on at the pace of real time. */
  now(): number;
  /** Hands the baton on for good, and gives the thread its own `Atomics` back. */
  leave(): void;
}

/**
 * Blocks until `seat` first has the turn. From then on each `Atomics` call on one of `buffers` is a scheduling point.
 * They must be the very objects that this thread's arrays view, and every thread must list them in the same order.
 */
export function joinBaton(handle: SeededBatonHandle, seat: number, buffers: readonly SharedArrayBuffer[]): Seat {
  return new SeededSeat(handle, checkInteger('seat', seat, 0, handle.left.length - 1), buffers);
}

class SeededSeat implements Seat, Interceptor {
  readonly #seat: number;
  readonly #baton: Baton;
  readonly #sleepers: Sleepers;
  readonly #random: SeededRandom;
  readonly #left: Uint8Array;
  readonly #memory: MemoryMap;
  readonly #restoreAtomics: () => void;
  /** The real time at which this thread left or saw the stop, and `undefined` before. */
  #freeSinceMs: number | undefined;

  constructor(handle: SeededBatonHandle, seat: number, buffers: readonly SharedArrayBuffer[]) {
    this.#seat = seat;
    this.#baton = new Baton(handle.baton);
    this.#sleepers = new Sleepers(handle.sleepers);
    this.#random = new SeededRandom(handle.random);
    this.#left = handle.left;
    this.#memory = new MemoryMap(buffers);
    this.#restoreAtomics = interceptAtomics(this);
    this.#awaitTurn();
  }

  point(): void {
    if (this.#isFree()) return;
    this.#sleepers.advanceTo(this.#sleepers.clockMs + POINT_MS);
    if (this.#random.next() < SWITCH_ODDS) this.#switch();
  }

  now(): number {
    return this.#sleepers.clockMs + (this.#isFree() ? performance.now() - (this.#freeSinceMs as number) : 0);
  }

  leave(): void {
    if (this.#left[this.#seat] === 1) return;
    this.#restoreAtomics();
    this.#left[this.#seat] = 1;
    if (this.#isFree()) return;
    this.#freeSinceMs = performance.now();
    const next = this.#pick();
    if (next === NOBODY) return;
    this.#baton.pass(next);
    // Had it been removed just before the pass, nobody would be awake to notice.
    if (this.#baton.isGone(next)) this.#baton.remove(next);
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
    const sleepers = this.#sleepers;
    sleepers.sleep(this.#seat, address, timeoutMs);
    while (!this.#isFree()) {
      this.#switch();
      // A changed word ends the sleep too, since an outsider's notify never reaches the model.
      if (!sleepers.isAsleep(this.#seat) || view[index] !== expected) break;
      if (sleepers.deadlineOf(this.#seat) > sleepers.clockMs) continue;
      sleepers.wake(this.#seat);
      return 'timed-out';
    }
    sleepers.wake(this.#seat);
    return 'ok';
  }

  /** Blocks, because a thread that awaited a real wake-up would keep the baton from the thread that must send it. */
  waitAsync(target: Target, expected: Value, timeoutMs: number): ReturnType<Atomics['waitAsync']> {
    const value = this.wait(target, expected, timeoutMs);
    return value === 'not-equal' ? { async: false, value } : { async: true, value: Promise.resolve(value) };
  }

  notify({ view, index, address }: Target, count: number): number {
    this.point();
    let woken = 0;
    while (!this.#isFree() && woken < count) {
      const sleeper = this.#sleepers.wakeFirst(address);
      if (sleeper === NOBODY) break;
      if (!this.#baton.isGone(sleeper)) woken++;
    }
    // A thread with no seat may be really asleep on the same word.
    return woken < count ? woken + nativeAtomics.notify(view as unknown as Int32Array, index, count - woken) : woken;
  }

  #isFree(): boolean {
    if (this.#freeSinceMs === undefined && this.#baton.stopped) this.#freeSinceMs = performance.now();
    return this.#freeSinceMs !== undefined;
  }

  #switch(): void {
    const next = this.#pick();
    if (next === this.#seat) return;
    this.#baton.pass(next);
    this.#awaitTurn();
  }

  #awaitTurn(): void {
    while (this.#baton.awaitTurn(this.#seat) === 'orphaned') this.#baton.pass(this.#pick());
  }

  #isPresent(seat: number): boolean {
    return this.#left[seat] === 0 && !this.#baton.isGone(seat);
  }

  #pick(): number {
    const sleepers = this.#sleepers;
    const ready: number[] = [];
    const asleep: number[] = [];
    for (let seat = 0; seat < this.#baton.seats; seat++) {
      if (!this.#isPresent(seat)) continue;
      (sleepers.isAsleep(seat) && sleepers.deadlineOf(seat) > sleepers.clockMs ? asleep : ready).push(seat);
    }
    return this.#random.pick(ready) ?? this.#pickSleeper(asleep);
  }

  /** With everyone asleep, each in turn looks at its word. After each round, time jumps to the next deadline. */
  #pickSleeper(asleep: readonly number[]): number {
    const next = asleep.find((seat) => seat > this.#seat);
    if (next !== undefined || asleep.length === 0) return next ?? NOBODY;
    this.#baton.rest(this.#seat, IDLE_REST_MS);
    const soonest = Math.min(...asleep.map((seat) => this.#sleepers.deadlineOf(seat)));
    if (Number.isFinite(soonest)) this.#sleepers.advanceTo(soonest);
    return asleep[0] as number;
  }
}
