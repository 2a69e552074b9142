// Which of a thread's timers Node could fire next.
//
// Node keeps a list of timers for each delay, and serves the list whose first timer is due soonest. An event loop can be
// late by any time between two tasks, so a deadline on the virtual clock doesn't settle the order. A timer has to wait
// for another only if that one is due first however late the loop has been. A task itself is taken to last under 1 ms.
import type { Task } from './task.js';

/** Node's timers count whole milliseconds, so the count may rise by this between two calls in one task. */
const ROUNDING_MS = 1;

/** Time that has certainly passed since a moment. For its timers with ids above `upToId`, it is a rounding less. */
interface Elapsed {
  readonly ms: number;
  readonly upToId: number;
}

/** A time at which timers were set. */
interface Moment {
  elapsed: Elapsed;
  /** The `elapsed` that earlier moments had at this one. */
  readonly earlier: ReadonlyMap<Moment, Elapsed>;
}

const NO_TIME: Elapsed = { ms: 0, upToId: Number.POSITIVE_INFINITY };

export interface Timer extends Task {
  readonly delayMs: number;
  readonly moment: Moment;
}

interface List {
  /** In the order of setting. */
  readonly timers: Set<Timer>;
  /** The timer by whose deadline Node ranks the list. Clearing that timer doesn't change the rank. */
  rankedBy: Timer;
  /** When it was last ranked. Of two lists that are due at once, Node serves first the one that was ranked first. */
  rankedAt: number;
}

export class TimerLists {
  readonly #lists = new Map<number, List>();
  #moment: Moment | undefined;
  /** The virtual time at which the current task began, or last set a timer. */
  #seenMs = 0;
  #rankings = 0;

  get isEmpty(): boolean {
    return this.#lists.size === 0;
  }

  *[Symbol.iterator](): Iterator<Timer> {
    for (const { timers } of this.#lists.values()) yield* timers;
  }

  beginTask(nowMs: number): void {
    this.#moment = undefined;
    this.#seenMs = nowMs;
  }

  /** Credits the time for which the current task has blocked or busy-waited. */
  catchUp(nowMs: number): void {
    if (nowMs === this.#seenMs) return;
    for (const moment of this.#moments()) moment.elapsed = plus(moment.elapsed, nowMs - this.#seenMs);
    this.beginTask(nowMs);
  }

  /** The moment for a timer that is set now. */
  momentAt(nowMs: number): Moment {
    this.catchUp(nowMs);
    this.#moment ??= { elapsed: NO_TIME, earlier: new Map([...this.#moments()].map((each) => [each, each.elapsed])) };
    return this.#moment;
  }

  add(timer: Timer): void {
    const list = this.#lists.get(timer.delayMs);
    if (list) list.timers.add(timer);
    else this.#lists.set(timer.delayMs, { timers: new Set([timer]), rankedBy: timer, rankedAt: ++this.#rankings });
  }

  remove(timer: Timer): void {
    const list = this.#lists.get(timer.delayMs);
    if (list?.timers.delete(timer) && list.timers.size === 0) this.#lists.delete(timer.delayMs);
  }

  requeue(timer: Timer): void {
    const timers = this.#lists.get(timer.delayMs)?.timers;
    if (timers?.delete(timer)) timers.add(timer);
  }

  /** Removes a timer that fires, which proves that its delay has passed. */
  expire(timer: Timer): void {
    const { moment, delayMs } = timer;
    this.remove(timer);
    raise(moment, { ms: delayMs, upToId: timer.id });
    for (const [earlier, gap] of moment.earlier) raise(earlier, plus(gap, delayMs));
  }

  /** Call it when a timer's callback has returned, before its microtasks. Node then ranks that timer's list anew. */
  rankAgain(delayMs: number): void {
    const list = this.#lists.get(delayMs);
    if (list) Object.assign(list, { rankedBy: firstOf(list), rankedAt: ++this.#rankings });
  }

  /**
   * The timers that could fire next. Node fires all that is due in one list before it looks at another, so one for
   * which `continuesList` is true needn't wait for any.
   */
  candidates(continuesList: (timer: Timer) => boolean): Timer[] {
    const lists = [...this.#lists.values()];
    const isFirstDue = (list: List): boolean => !lists.some((other) => other !== list && isServedBefore(other, list));
    return lists.filter((list) => isFirstDue(list) || continuesList(firstOf(list))).map(firstOf);
  }

  #moments(): Set<Moment> {
    return new Set(Array.from(this, ({ moment }) => moment));
  }
}

function firstOf({ timers }: List): Timer {
  return timers.values().next().value as Timer;
}

function plus({ ms, upToId }: Elapsed, moreMs: number): Elapsed {
  return { ms: ms + moreMs, upToId };
}

function raise(moment: Moment, elapsed: Elapsed): void {
  if ((elapsed.ms - moment.elapsed.ms || elapsed.upToId - moment.elapsed.upToId) > 0) moment.elapsed = elapsed;
}

/** Whether Node is certain to fire the first timer of one list before it turns to the other. */
function isServedBefore(one: List, other: List): boolean {
  const first = firstOf(one);
  const leadMs = leastLeadMs(first, other.rankedBy) + other.rankedBy.delayMs - first.delayMs;
  return leadMs > 0 || (leadMs === 0 && first === one.rankedBy && one.rankedAt < other.rankedAt);
}

/** By how much `one` was set before `other`, at least. It is negative if it may have been set after it. */
function leastLeadMs(one: Timer, other: Timer): number {
  if (one.moment === other.moment) return one.id < other.id ? 0 : -ROUNDING_MS;
  const gap = other.moment.earlier.get(one.moment);
  return gap ? gap.ms - (one.id > gap.upToId ? ROUNDING_MS : 0) : Number.NEGATIVE_INFINITY;
}
