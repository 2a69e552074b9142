// The event calendar of a discrete-event simulation whose processes are real threads. One thread runs at a time, and
// its code takes no time. When it blocks, another that is due runs; when none is, the clock jumps to the next that will
// be. So the threads behave as if each had a core of its own. A seed orders those that are due at the same moment.
import { RANDOM_WORDS, SeededRandom } from '../../random.js';
import { HandOver } from '../hand-over.js';
import { nativeAtomics } from '../interception.js';
import type { MemoryMap } from '../memory-map.js';
import { VirtualClock } from '../virtual-clock.js';
import { NOBODY, WaitQueues } from '../wait-queues.js';
import { DueTimes } from './due-times.js';
import { Watches } from './watches.js';

/** About a nanosecond, which keeps times exact for 99 days. */
const RESOLUTION_MS = 2 ** -20;
/** A stream of the seed that nothing else draws from. */
const ORDER_STREAM = -11;

const NONE: readonly number[] = [];

const enum Signal {
  /** Raised by the supervisor. */
  interrupts,
  /** How many of them the threads have acted on. */
  interruptsSeen,
  /** 1 from when every thread was woken for a last look, until one of them gets on. */
  isLastLook,
  size,
}

/** Plain cloneable data that lets a thread join a simulation. */
export interface CalendarHandle {
  readonly seed: number;
  readonly handOver: SharedArrayBuffer;
  readonly queues: SharedArrayBuffer;
  readonly clock: SharedArrayBuffer;
  readonly watches: SharedArrayBuffer;
  readonly dueTimes: SharedArrayBuffer;
  readonly random: Int32Array;
  readonly signals: Int32Array;
}

/** The supervisor's side of a simulation. None of its methods blocks. */
export class EventSchedule {
  readonly handle: CalendarHandle;
  readonly #handOver: HandOver;

  /**
   * Every thread from 0 to `threads - 1` must join or be removed. After a death, a new thread may join under the dead
   * one's number instead: the clock stands still until it has.
   */
  constructor(threads: number, seed: number) {
    const words = (count: number): Int32Array =>
      new Int32Array(new SharedArrayBuffer(count * Int32Array.BYTES_PER_ELEMENT));
    const random = words(RANDOM_WORDS);
    this.handle = {
      seed,
      handOver: HandOver.allocate(threads, new SeededRandom(random).seed(seed, ORDER_STREAM).int(threads)),
      queues: WaitQueues.allocate(threads, 0),
      clock: VirtualClock.allocate(),
      watches: Watches.allocate(threads),
      dueTimes: DueTimes.allocate(threads),
      random,
      signals: words(Signal.size),
    };
    this.#handOver = new HandOver(this.handle.handOver);
  }

  /** Reliable once the threads have ended. */
  get nowMs(): number {
    return new VirtualClock(this.handle.clock).nowMs;
  }

  /** Has every blocked thread look again, after a change from outside, whose real `notify` they don't hear. */
  interrupt(): void {
    nativeAtomics.add(this.handle.signals, Signal.interrupts, 1);
  }

  /** Lets the others go on without a thread that has exited, or will never join. Call `interrupt` first. */
  remove(thread: number): void {
    if (new DueTimes(this.handle.dueTimes, this.#handOver.threads).hasLeft(thread)) return;
    this.#handOver.remove(thread);
  }

  /** Lets no thread run again. They stay blocked until they are terminated. */
  freeze(): void {
    this.#handOver.stop();
  }
}

/** What `Calendar.next` gives when threads remain, and none of them will ever be due. */
export const STUCK = -2;

/** A thread's view of who is due when. Only the thread that has the turn may use it. */
export class Calendar {
  readonly handOver: HandOver;
  readonly queues: WaitQueues;
  readonly clock: VirtualClock;
  readonly watches: Watches;
  readonly #times: DueTimes;
  readonly #random: SeededRandom;
  readonly #signals: Int32Array;

  constructor(handle: CalendarHandle, memory: MemoryMap) {
    this.handOver = new HandOver(handle.handOver);
    this.queues = new WaitQueues(handle.queues, this.handOver.threads);
    this.clock = new VirtualClock(handle.clock, RESOLUTION_MS);
    this.watches = new Watches(handle.watches, memory);
    this.#times = new DueTimes(handle.dueTimes, this.handOver.threads);
    this.#random = new SeededRandom(handle.random);
    this.#signals = handle.signals;
  }

  /** Whether the threads are stuck, unless one gets on now. */
  get isLastLook(): boolean {
    return this.#signals[Signal.isLastLook] === 1;
  }

  /** How many interrupts have been acted on. */
  get interrupts(): number {
    return this.#signals[Signal.interruptsSeen] as number;
  }

  /** Notes that a thread has done more than look at what it waits for. */
  noteProgress(): void {
    this.#signals[Signal.isLastLook] = 0;
  }

  /** When a duration that begins now ends. However late it is, one that is above 0 ends after now. */
  deadlineAfter(durationMs: number): number {
    const { clock } = this;
    return Math.max(clock.deadlineAfter(durationMs), durationMs > 0 ? clock.nowMs * (1 + Number.EPSILON) : 0);
  }

  setDue(thread: number, timeMs: number): void {
    if (timeMs > this.clock.nowMs) this.#times.postpone(thread, timeMs);
    else this.#times.makeReady(thread);
  }

  /** Takes a thread off whatever it waited for. */
  withdraw(thread: number): void {
    this.queues.remove(thread);
    this.watches.clear(thread);
  }

  leave(thread: number): void {
    this.withdraw(thread);
    this.#times.leave(thread);
    this.noteProgress();
  }

  /** For the thread that has taken the turn from a removed one. */
  forgetRemoved(): void {
    for (let thread = 0; thread < this.handOver.threads; thread++) if (this.handOver.isGone(thread)) this.leave(thread);
  }

  /** The thread that runs next, with the clock moved on to its time. `NOBODY` if all have left, or else `STUCK`. */
  next(): number {
    const times = this.#times;
    for (;;) {
      this.#heedInterrupts();
      // A spinner isn't made ready, since the word may have changed back before its turn comes.
      const spinners = this.watches.hasSpinners
        ? this.watches.changed().filter((thread) => !times.isReady(thread))
        : NONE;
      const { readyCount, soonestMs } = times;
      if (readyCount + spinners.length > 0) {
        const drawn = this.#random.int(readyCount + spinners.length);
        return drawn < spinners.length ? (spinners[drawn] as number) : times.readyAt(drawn - spinners.length);
      }
      if (Number.isFinite(soonestMs)) {
        this.clock.advanceTo(soonestMs);
        times.reach(soonestMs);
        this.noteProgress();
      } else if (times.haveAllLeft) return NOBODY;
      else if (this.isLastLook) return STUCK;
      else {
        this.#signals[Signal.isLastLook] = 1;
        this.#wakeAll();
      }
    }
  }

  #heedInterrupts(): void {
    const interrupts = nativeAtomics.load(this.#signals, Signal.interrupts);
    if (interrupts === this.interrupts) return;
    this.#signals[Signal.interruptsSeen] = interrupts;
    this.noteProgress();
    this.#wakeAll();
  }

  #wakeAll(): void {
    for (let thread = 0; thread < this.handOver.threads; thread++) this.#times.makeReady(thread);
  }
}
