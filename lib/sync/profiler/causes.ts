/*
 * Divides waiting among its causes. Each moment of a wait goes to at most one of them:
 *
 *   a holder     it held the lock, as the hold log tells, or as the waiter saw for itself
 *   event loop   of an async wait: from a release until the task next looks at the lock, whoever holds it meanwhile,
 *                since the task could not have taken it anyway
 *   hand-over    of a blocking wait: the time between holds
 *   unknown      the log was overwritten before the waiter read it
 */
import { type LoggedHold, LoggedKind, type LogListener } from './hold-log.js';
import { Cause, OpenHold, type Recording, ThreadWord } from './memory.js';

/** The waiting that one holder caused from one line, or `Cause.unknown`. */
export interface Share {
  readonly holder: number;
  readonly site: number;
  /** Whether `site` is certain, or certainly unknown. If not, it is 0 or stands for a sample. */
  readonly isCertain: boolean;
  ms: number;
  /** `ms` scaled up by the sample's weights. */
  scaledMs: number;
}

/** The start of one wait. */
export interface WaitStart {
  readonly startMs: number;
  /** The tracker's sums at that time. They are known only once the hold that was going on has ended. */
  before: readonly Share[] | undefined;
}

/** Hears of a hold, or the tail of one, that only the waiter knows of. `holder` is negative for a reader. */
export type OnObserved = (holder: number, startMs: number, endMs: number, isTail?: boolean) => void;

const NO_SHARES: readonly Share[] = [];

/**
 * Follows one lock for one thread's blocking wait, or for all its async waits, of which only the first looks at the
 * lock. It keeps running sums, and a wait's shares are the difference between those at its end and at its start.
 */
export class CauseTracker implements LogListener {
  /** Who was last seen in the lock and has logged no hold since, or 0. Negative for a reader. */
  seen = 0;
  /** When it was first seen. */
  seenMs = 0;
  private lastSeenMs = Number.NEGATIVE_INFINITY;
  /** Whether it was seen just before a waiter slept, so that its release will be heard of. */
  private isSleptOn = false;
  /** All time before this has been given to its cause. */
  private coveredMs: number;
  /** The latest end of a logged hold. */
  private loggedMs = Number.NEGATIVE_INFINITY;
  /** Whether an async waiter has been woken, and has not looked since. */
  private isDue = false;
  private readonly sums: Share[] = [];
  /** The waits whose `before` is not known yet, oldest first. */
  private readonly starting: WaitStart[] = [];
  private readonly waiter: number;
  private readonly blocks: boolean;
  private readonly onObserved: OnObserved;

  constructor(waiter: number, blocks: boolean, startMs: number, onObserved: OnObserved) {
    this.waiter = waiter;
    this.blocks = blocks;
    this.coveredMs = startMs;
    this.onObserved = onObserved;
  }

  begin(startMs: number): WaitStart {
    const isFirst = this.sums.length === 0 && startMs <= this.coveredMs;
    const start = { startMs, before: isFirst ? NO_SHARES : undefined };
    if (!isFirst) this.starting.push(start);
    return start;
  }

  /** The waiter found `holder` in the lock, or 0. The log must have been read just before. */
  look(holder: number, clockMs: number, maySleep: boolean): void {
    // The waiter may have lost its core since it read the clock.
    const atMs = Math.max(clockMs, this.loggedMs);
    this.endDue(atMs);
    if (holder !== this.seen) {
      this.endSeen(atMs);
      this.seen = holder;
      this.seenMs = atMs;
      this.isSleptOn = false;
    }
    this.isSleptOn ||= maySleep;
    this.lastSeenMs = atMs;
  }

  logged(entry: LoggedHold): void {
    const { kind, thread, startMs, endMs } = entry;
    if (kind === LoggedKind.look) {
      if (thread === this.waiter && !this.blocks) this.endDue(endMs);
      return;
    }
    if (kind === LoggedKind.sighting) {
      const isNews = startMs >= this.loggedMs && startMs >= this.lastSeenMs && thread !== this.waiter;
      if (isNews && this.blocks) this.look(thread, startMs, true);
      return;
    }
    this.loggedMs = Math.max(this.loggedMs, endMs);
    if (endMs >= this.seenMs) this.endSeen(startMs);
    if (endMs < this.coveredMs && kind !== LoggedKind.run) return;
    const isBlamed = !this.isDue || thread === this.waiter;
    if (kind === LoggedKind.tail && isBlamed && endMs > Math.max(startMs, this.coveredMs)) {
      this.onObserved(thread, Math.max(startMs, this.coveredMs), endMs, true);
    }
    if (kind === LoggedKind.run && this.blocks) this.credit(thread, entry, startMs, endMs, entry.heldMs);
    else if (isBlamed) {
      // Readers' holds overlap. Each answers for the time since the one that ended before it.
      const fromMs = Math.max(startMs, this.coveredMs);
      this.credit(thread, entry, fromMs, endMs, Math.min(entry.heldMs, endMs - fromMs));
      this.coveredMs = Math.max(this.coveredMs, endMs);
    }
    this.isDue = !this.blocks;
  }

  lostUntil(atMs: number): void {
    this.endSeen(this.lastSeenMs);
    // Whatever was lost, a task that had been woken was waiting for its event loop.
    if (!this.isDue) this.creditUntil(Cause.unknown, 0, atMs);
  }

  /** The wait ends with the lock, so whoever was last seen in it has gone. */
  acquired(atMs: number): void {
    this.endSeen(atMs);
    this.endDue(atMs);
  }

  /** Whether a look that finds `holder` would tell a sleeper something new. */
  isNews(holder: number): boolean {
    return holder > 0 && (holder !== this.seen || !this.isSleptOn);
  }

  /** A wait ends, or is read, while the lock is still held. Blames the hold that is going on, as far as now. */
  interrupt(recording: Recording, lock: number, atMs: number): void {
    if (this.seen === 0 || this.isDue) return;
    const holder = this.seen;
    const hold = findOpenHold(recording, lock, Math.abs(holder));
    const fromMs = hold === 0 ? this.seenMs : Math.min(this.seenMs, recording.number(hold + OpenHold.startMs));
    this.coveredMs = Math.max(this.coveredMs, fromMs);
    if (hold === 0 && atMs > this.coveredMs) this.onObserved(holder, this.coveredMs, atMs);
    this.creditUntil(Math.abs(holder), hold && recording.word(hold + OpenHold.site), atMs);
  }

  /** For a reader: goes through a wait that has not ended, from the log and from whom its thread last saw. */
  replayUntil(
    recording: Recording,
    lock: number,
    position: number,
    { holder, seenMs }: { holder: number; seenMs: number },
    endMs: number,
  ): void {
    let hasLooked = false;
    const lookBy = (atMs: number): void => {
      if (hasLooked || atMs < seenMs) return;
      hasLooked = true;
      this.look(holder, seenMs, true);
    };
    recording.log.replay(lock, position, {
      logged: (entry) => {
        if (entry.endMs > seenMs) lookBy(entry.endMs);
        if (entry.startMs <= endMs) this.logged({ ...entry, endMs: Math.min(entry.endMs, endMs) });
      },
      // What was lost after the holder was first seen belonged to other locks, unless the waiter has not looked since.
      lostUntil: (atMs) => this.lostUntil(holder === 0 ? atMs : Math.min(atMs, seenMs)),
    });
    lookBy(endMs);
    this.interrupt(recording, lock, endMs);
  }

  /** A wait's shares, which add up to no more than its length. */
  end(start: WaitStart, endMs: number): Share[] {
    const { before } = start;
    // No hold has ended since it began. It stays in `starting`, which costs less than finding it there.
    if (before === undefined) return [];
    const shares: Share[] = [];
    let totalMs = 0;
    for (let at = 0; at < this.sums.length; at++) {
      const { holder, site, isCertain, ms: sumMs, scaledMs } = this.sums[at] as Share;
      const ms = sumMs - (before[at]?.ms ?? 0);
      if (ms <= 0) continue;
      shares.push({ holder, site, isCertain, ms, scaledMs: scaledMs - (before[at]?.scaledMs ?? 0) });
      totalMs += ms;
    }
    // The runs of several readers can overlap.
    const scale = (endMs - start.startMs) / totalMs;
    if (scale < 1) for (const share of shares) share.ms *= scale;
    return scale > 0 ? shares : [];
  }

  private endDue(atMs: number): void {
    if (this.isDue) this.coveredMs = Math.max(this.coveredMs, atMs);
    this.isDue = false;
  }

  /**
   * Blames the holder that was seen, for the part of its hold that it did not log. There is one if it lost its core
   * between the lock's word and the profiler, or died. A sleeper is woken by the release, so it takes the hold to have
   * lasted until `nextMs`, when something else is first known. Other waiters count only what they saw.
   */
  private endSeen(nextMs: number): void {
    const { seen } = this;
    if (seen === 0) return;
    this.seen = 0;
    const untilMs = this.blocks && this.isSleptOn ? nextMs : Math.min(nextMs, this.lastSeenMs);
    const fromMs = Math.max(this.coveredMs, this.seenMs);
    if (untilMs <= fromMs) return;
    this.coveredMs = fromMs;
    this.onObserved(seen, fromMs, untilMs);
    this.creditUntil(Math.abs(seen), 0, untilMs);
  }

  private creditUntil(holder: number, site: number, untilMs: number): void {
    this.credit(holder, { site, weight: 1 }, this.coveredMs, untilMs, untilMs - this.coveredMs);
    this.coveredMs = Math.max(this.coveredMs, untilMs);
  }

  private credit(
    holder: number,
    { site, weight }: Pick<LoggedHold, 'site' | 'weight'>,
    fromMs: number,
    untilMs: number,
    ms: number,
  ): void {
    if (!(ms > 0)) return;
    const sum = this.sumOf(holder, site, weight === 1);
    let begun = 0;
    for (const start of this.starting) {
      if (start.startMs >= untilMs) break;
      const earlyMs = start.startMs > fromMs ? (ms * (start.startMs - fromMs)) / (untilMs - fromMs) : 0;
      const early = { ...sum, ms: sum.ms + earlyMs, scaledMs: sum.scaledMs + earlyMs * weight };
      start.before = this.sums.map((each) => (each === sum ? early : { ...each }));
      begun++;
    }
    if (begun > 0) this.starting.splice(0, begun);
    sum.ms += ms;
    sum.scaledMs += ms * weight;
  }

  private sumOf(holder: number, site: number, isCertain: boolean): Share {
    for (const sum of this.sums)
      if (sum.holder === holder && sum.site === site && sum.isCertain === isCertain) return sum;
    const sum = { holder, site, isCertain, ms: 0, scaledMs: 0 };
    this.sums.push(sum);
    return sum;
  }
}

/** Where a thread's timed hold of a lock is, or 0. */
function findOpenHold(recording: Recording, lock: number, thread: number): number {
  for (const record of recording.recordsOf(thread)) {
    for (let depth = recording.word(record + ThreadWord.holdCount); depth > 0; depth--) {
      const at = record + ThreadWord.holds + (depth - 1) * OpenHold.size;
      if (recording.word(at + OpenHold.lock) === lock) return at;
    }
  }
  return 0;
}

/** One share for each holder, the longest first, with the site of its longest part that has one. */
export function byHolder(shares: Share[]): Share[] {
  if (shares.length < 2) return shares;
  const merged = new Map<number, Share>();
  for (const share of shares.toSorted((a, b) => b.ms - a.ms)) {
    const before = merged.get(share.holder);
    merged.set(share.holder, before ? { ...before, ms: before.ms + share.ms, site: before.site || share.site } : share);
  }
  return [...merged.values()].sort((a, b) => b.ms - a.ms);
}
