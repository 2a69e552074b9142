// One thread's part in a discrete-event simulation. It stands in for `Atomics` and the clocks, so that whatever would
// block or busy-wait gives the turn to the next thread on the calendar instead.
import { ChestlockError } from '../../errors.js';
import { createRandom, type SeededRandom } from '../../random.js';
import { type Agent, running } from '../globals/agent.js';
import { replaceClocks } from '../globals/clocks.js';
import { Patches } from '../globals/patches.js';
import {
  ACCESSES,
  type Access,
  type Interceptor,
  interceptAtomics,
  type NativeAccess,
  nativeAtomics,
  type Target,
  type Value,
  type View,
  type WaitResult,
} from '../interception.js';
import { MemoryMap } from '../memory-map.js';
import { NOBODY } from '../wait-queues.js';
import { PollPacer, SpinDetector } from './busy-waits.js';
import { Calendar, type CalendarHandle, STUCK } from './calendar.js';

const FOREVER = Number.POSITIVE_INFINITY;
/** The address of every buffer that wasn't listed. It counts as the thread's own, so a wait on it is a plain sleep. */
const PRIVATE = 2 ** 48;
/** The seed's stream for thread 0's `Math.random`. Each thread has two, from there down. */
const FIRST_RANDOM_STREAM = -(2 ** 20);

/** The memory that threads share. Every thread must list the same buffers in the same order, as the objects it uses. */
export interface SharedBuffers {
  /** A user's lock. Any loop of `Atomics` calls on it is a wait, even one that writes. */
  readonly lock: readonly SharedArrayBuffer[];
  /** What else users' code may spin on. */
  readonly data: readonly SharedArrayBuffer[];
  /** Only `wait` and `notify` matter on these, since their code says when it spins. */
  readonly library: readonly SharedArrayBuffer[];
}

/** What a thread tells the code that runs on it. */
export interface ThreadHooks {
  /** Runs `wait`, which lasts while other threads have the turn. */
  whileAway(wait: () => void): void;
  /** No thread will ever be due. One of them calls this, and all stay blocked until they are terminated. */
  stuck(): void;
}

export class VirtualThread implements Interceptor {
  readonly #thread: number;
  readonly #hooks: ThreadHooks;
  readonly #memory = new MemoryMap([]);
  readonly #lockEnd: number;
  readonly #dataEnd: number;
  readonly #calendar: Calendar;
  readonly #random: SeededRandom;
  readonly #seed: number;
  readonly #patches = new Patches();
  readonly #spins = new SpinDetector();
  readonly #polls = new PollPacer();
  readonly #lockWrites = new PollPacer();
  #hasJoined = false;
  /** How far it has busy-waited on the clock before joining. That time passes for nobody else. */
  #aheadMs = 0;

  /** From now until `leave`, this thread's clocks are virtual and its `Math.random` is seeded. */
  constructor(handle: CalendarHandle, thread: number, { lock, data, library }: SharedBuffers, hooks: ThreadHooks) {
    this.#thread = thread;
    this.#hooks = hooks;
    this.#lockEnd = this.#list(lock);
    this.#dataEnd = this.#list(data);
    this.#list(library);
    this.#calendar = new Calendar(handle, this.#memory);
    this.#seed = handle.seed;
    this.#random = createRandom(handle.seed, FIRST_RANDOM_STREAM - 2 * thread);
    replaceClocks(this.#patches);
    this.#patches.set(Math, 'random', () => this.#random.next());
    // The clocks ask nothing more of an agent.
    running.agent = { now: () => this.#readClock() } satisfies Pick<Agent, 'now'> as Agent;
  }

  get nowMs(): number {
    return this.#calendar.clock.nowMs;
  }

  /** Whether the threads are stuck, unless this one gets on now. */
  get isLastLook(): boolean {
    return this.#calendar.isLastLook;
  }

  /** Blocks until this thread first has the turn. From then on it keeps the turn until it blocks, also while it awaits. */
  join(): void {
    this.#patches.onRestore(interceptAtomics(this));
    // Without users' memory there is no spin to find.
    if (this.#dataEnd === 0) for (const name of ACCESSES) Reflect.set(Atomics, name, nativeAtomics[name]);
    this.#hooks.whileAway(() => this.#awaitTurn());
    this.#hasJoined = true;
    // It may be in the place of a dead thread.
    this.#calendar.withdraw(this.#thread);
    this.#polls.reset();
    // A module that draws as it is loaded does so only in its thread's first game.
    this.#random.seed(this.#seed, FIRST_RANDOM_STREAM - 2 * this.#thread - 1);
  }

  /** Hands the turn on for good, and gives the thread its own globals back. */
  leave(): void {
    running.agent = undefined;
    this.#patches.restore();
    if (!this.#hasJoined) return;
    this.#hasJoined = false;
    this.#calendar.leave(this.#thread);
    this.#pass(this.#calendar.next());
  }

  /** Blocks until `timeMs`, or an interrupt. If that time has come, others that are due may still run first. */
  sleepUntil(timeMs: number): void {
    this.#calendar.noteProgress();
    this.#forgetLoops();
    this.#block(this.#calendar.deadlineAfter(timeMs - this.nowMs));
  }

  /** `Atomics.wait` for code that expects to be woken for no reason, as it is by an interrupt. */
  sleepOn(words: Int32Array, index: number, expected: number, timeoutMs: number): void {
    if (words[index] !== expected) return;
    this.#enqueue(this.#addressOf(words, index), timeoutMs);
    this.#block(this.#calendar.deadlineAfter(timeoutMs));
    this.#calendar.withdraw(this.#thread);
  }

  /** Stands for a loop that spins until a word has none of these bits, or for `timeoutMs`. It may end early. */
  spinUntilClear(words: Int32Array, index: number, bits: number, timeoutMs: number): void {
    if (((words[index] as number) & bits) === 0) return void this.poll();
    const address = this.#addressOf(words, index);
    if (address < PRIVATE) this.#calendar.watches.untilClear(this.#thread, address, bits);
    this.#block(this.#calendar.deadlineAfter(timeoutMs));
    this.#calendar.withdraw(this.#thread);
  }

  /** Notes a try that failed. A long run of them is a wait, so time passes between them. */
  poll(): void {
    this.#spins.reset();
    this.#pause(this.#polls.poll());
  }

  /** Notes that the thread has got a user's lock, so that the writes that it made on the way were no endless loop. */
  noteAcquired(): void {
    this.#lockWrites.reset();
  }

  locate(view: View): number {
    return (this.#memory.startOf(view.buffer) ?? PRIVATE) + view.byteOffset;
  }

  access(_access: Access, native: NativeAccess, target: Target, operand?: Value, replacement?: Value): Value {
    const { view, index, address } = target;
    if (address >= this.#dataEnd) return native(view, index, operand, replacement);
    const before = view[index];
    const result = native(view, index, operand, replacement);
    if (view[index] === before) this.#afterRead(target);
    else {
      this.#calendar.watches.noteWrite();
      this.#spins.reset();
      // A loop that writes as it waits may hold others up in mid-turn. Pausing at random keeps them out of lockstep.
      if (address < this.#lockEnd && this.#random.next() < 0.25) this.#pause(this.#lockWrites.poll());
    }
    return result;
  }

  wait({ view, index, address }: Target, expected: Value, timeoutMs: number): WaitResult {
    if (view[index] !== expected) return 'not-equal';
    if (timeoutMs === 0) {
      this.poll();
      return 'timed-out';
    }
    const calendar = this.#calendar;
    const deadlineMs = calendar.deadlineAfter(timeoutMs);
    const { interrupts } = calendar;
    this.#enqueue(address, timeoutMs);
    for (;;) {
      this.#block(deadlineMs);
      if (!calendar.queues.isAsleep(this.#thread)) return 'ok';
      // Only after an interrupt does a changed word count as a notify. Otherwise a lost wake-up would go unseen.
      const isWoken = calendar.interrupts !== interrupts && view[index] !== expected;
      if (!isWoken && this.nowMs < deadlineMs) continue;
      calendar.withdraw(this.#thread);
      return isWoken ? 'ok' : 'timed-out';
    }
  }

  waitAsync(): never {
    const cause = 'no time passes while a thread awaits, so nobody could notify it; use Atomics.wait';
    throw new ChestlockError('ERR_NOT_MODELLED', `Atomics.waitAsync can't be used on the virtual clock: ${cause}`);
  }

  notify({ view, index, address }: Target, count: number): number {
    const calendar = this.#calendar;
    const wake = (thread: number): void => calendar.setDue(thread, 0);
    const woken = address >= PRIVATE ? 0 : calendar.queues.notify(address, count, 0, wake);
    // A thread outside the simulation may be really asleep on the same word.
    return woken < count ? woken + nativeAtomics.notify(view as unknown as Int32Array, index, count - woken) : woken;
  }

  /** Gives the buffers addresses, and returns the end of them. */
  #list(buffers: readonly SharedArrayBuffer[]): number {
    for (const buffer of buffers) this.#memory.add(buffer);
    return this.#memory.end;
  }

  #addressOf(words: Int32Array, index: number): number {
    return this.locate(words) + index * words.BYTES_PER_ELEMENT;
  }

  #readClock(): number {
    this.poll();
    return this.nowMs + (this.#hasJoined ? 0 : this.#aheadMs);
  }

  #pause(durationMs: number): void {
    if (durationMs === 0) return;
    if (this.#hasJoined) this.#block(this.#calendar.deadlineAfter(durationMs));
    else this.#aheadMs += durationMs;
  }

  /** What the thread did before it blocked of its own accord is no part of a busy-wait. */
  #forgetLoops(): void {
    this.#spins.reset();
    this.#polls.reset();
    this.#lockWrites.reset();
  }

  #afterRead(target: Target): void {
    const loop = this.#spins.note(target, this.#calendar.isLastLook);
    if (loop === undefined) return;
    this.#calendar.watches.untilChanged(this.#thread, loop);
    this.#block(FOREVER);
    this.#calendar.withdraw(this.#thread);
  }

  #enqueue(address: number, timeoutMs: number): void {
    this.#forgetLoops();
    this.#calendar.queues.sleep(this.#thread, address, this.#calendar.deadlineAfter(timeoutMs));
  }

  /** Lets others run until `dueMs`, or until this thread is woken. */
  #block(dueMs: number): void {
    const calendar = this.#calendar;
    calendar.setDue(this.#thread, dueMs);
    const next = calendar.next();
    if (next === this.#thread && !calendar.handOver.stopped) return;
    this.#hooks.whileAway(() => {
      this.#pass(next);
      this.#awaitTurn();
    });
  }

  #pass(next: number): void {
    const { handOver } = this.#calendar;
    if (next === STUCK) {
      handOver.stop();
      this.#hooks.stuck();
    } else if (next !== NOBODY) {
      handOver.pass(next);
      // It was removed, and nobody else is awake to notice.
      if (handOver.isGone(next)) handOver.remove(next);
    }
  }

  #awaitTurn(): void {
    const calendar = this.#calendar;
    for (;;) {
      const end = calendar.handOver.awaitTurn(this.#thread);
      if (end === 'turn') return;
      if (end === 'stopped') blockForGood();
      calendar.forgetRemoved();
      this.#pass(calendar.next());
    }
  }
}

function blockForGood(): never {
  const word = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  for (;;) nativeAtomics.wait(word, 0, 0);
}
