/*
 * Times one thread's holds. Those that somebody waits for are all timed, and count for themselves alone. The others are
 * sampled, and a sample counts for those that were skipped before it.
 */
import { environment } from '../core/environment.js';
import { THIS_THREAD } from '../core/home.js';
import { LoggedKind } from './hold-log.js';
import { EntryKind, OpenHold, Row, Section, ThreadWord } from './memory.js';
import { LastLogged, type Recorder, RUN_MEMORY } from './recorder.js';
import { CERTAIN_STACK_MS, sampleByLength } from './sampler.js';

const MOST_OPEN_HOLDS = (ThreadWord.waits - ThreadWord.holds) / OpenHold.size;
/**
 * A thread can take a lock millions of times a second while a woken waiter has no core. So after its first hold during
 * a wait, those shorter than this are summed in a run, and are in the timeline only if they are sampled.
 */
const QUICK_MS = 0.01;

/** One thread's view of one lock. */
export interface LockPlace {
  readonly row: number;
  /** Its hash. */
  readonly lock: number;
  /** Its slot in the hold log. */
  readonly slot: number;
}

/** A hold as `OpenHold` describes it. */
export interface Hold {
  readonly site: number;
  readonly weight: number;
  readonly startMs: number;
  readonly sinceMs: number;
  readonly countsAlone: boolean;
}

function holdAt(recorder: Recorder, depth: number): number {
  return recorder.thread + ThreadWord.holds + depth * OpenHold.size;
}

export function openHold(recorder: Recorder, { row, lock }: LockPlace, hold: Hold): void {
  if (recorder.holdCount === MOST_OPEN_HOLDS) {
    recorder.overflowMs = hold.startMs;
    recorder.noteSampling();
    return;
  }
  const { recording } = recorder;
  const { words } = recording;
  const at = holdAt(recorder, recorder.holdCount);
  recording.setNumber(at + OpenHold.startMs, hold.startMs);
  recording.setNumber(at + OpenHold.sinceMs, hold.sinceMs);
  words[at + OpenHold.lock] = lock;
  words[at + OpenHold.site] = hold.site;
  words[at + OpenHold.weight] = hold.weight;
  words[at + OpenHold.countsAlone] = Number(hold.countsAlone);
  words[at + OpenHold.row] = row;
  words[recorder.thread + ThreadWord.holdCount] = ++recorder.holdCount;
}

/** Where the latest timed hold of a row is, or 0. */
export function findHold(recorder: Recorder, row: number): number {
  const { words } = recorder.recording;
  const first = holdAt(recorder, 0);
  for (let at = holdAt(recorder, recorder.holdCount - 1); at >= first; at -= OpenHold.size) {
    if (words[at + OpenHold.row] === row) return at;
  }
  return 0;
}

/** Ends the timed hold at `at`. */
export function closeHold(recorder: Recorder, place: LockPlace, at: number): void {
  const { recording } = recorder;
  const { words } = recording;
  const hold: Hold = {
    site: recording.word(at + OpenHold.site),
    weight: recording.word(at + OpenHold.weight),
    startMs: recording.number(at + OpenHold.startMs),
    sinceMs: recording.number(at + OpenHold.sinceMs),
    countsAlone: words[at + OpenHold.countsAlone] !== 0,
  };
  const last = holdAt(recorder, recorder.holdCount - 1);
  if (at < last) words.copyWithin(at, at + OpenHold.size, last + OpenHold.size);
  words[recorder.thread + ThreadWord.holdCount] = --recorder.holdCount;
  if (hold.weight <= 1) (words[place.row + Row.timedHolds] as number)++;
  finishHold(recorder, place, hold, EntryKind.hold, environment.now());
}

/** Ends a hold that was not timed, and that somebody has since begun to wait for. It counts from then. */
export function closeUntimedHold(recorder: Recorder, place: LockPlace): void {
  const nowMs = environment.now();
  const startMs = Math.max(recorder.recording.log.awaitedSince(place.slot, nowMs), recorder.overflowMs);
  const hold = { site: 0, weight: 0, startMs, sinceMs: startMs, countsAlone: true };
  finishHold(recorder, place, hold, EntryKind.partialHold, nowMs);
}

/**
 * Tells sleeping waiters when the lock was really released. Its holder may have lost its core since it logged the hold,
 * or since it found that nobody waited.
 */
export function logTail(recorder: Recorder, { row, lock, slot }: LockPlace): void {
  const { log } = recorder.recording;
  const endMs = environment.now();
  const isLogged = recorder.loggedRow === row;
  const fromMs = isLogged ? recorder.loggedEndMs : log.awaitedSince(slot, endMs);
  const heldMs = endMs - fromMs < QUICK_MS ? 0 : endMs - fromMs;
  const site = (isLogged && recorder.loggedSite) || (heldMs >= CERTAIN_STACK_MS ? recorder.sites.capture() : 0);
  const startMs = heldMs === 0 ? endMs : fromMs;
  log.add(lock, {
    kind: LoggedKind.tail,
    thread: THIS_THREAD,
    startMs,
    endMs,
    heldMs,
    site,
    weight: Number(site !== 0),
  });
}

function finishHold(recorder: Recorder, place: LockPlace, hold: Hold, kind: EntryKind, nowMs: number): void {
  const { recording } = recorder;
  const { row } = place;
  const { startMs } = hold;
  let { site } = hold;
  let endMs = nowMs;
  let isSingledOut = hold.countsAlone;
  const hasWaiter = recording.log.isAwaited(place.slot);
  if (hasWaiter) {
    const siteWeight = site === 0 ? sampleByLength(nowMs - startMs, CERTAIN_STACK_MS) : 1;
    if (site === 0 ? siteWeight > 0 : nowMs - startMs >= CERTAIN_STACK_MS) {
      site = siteAtRelease(recorder, site);
      // The lock was held while the stack was taken.
      endMs = environment.now();
    }
    // The weight was drawn for the hold as it was before that.
    const weight = siteWeight > 1 ? (siteWeight * (nowMs - startMs)) / (endMs - startMs) : siteWeight;
    isSingledOut = logHold(recorder, place, startMs, endMs, site, weight);
    recorder.noteLogged(row, endMs, site);
  }
  const ms = endMs - startMs;
  // A sample during which the thread lost its core must not stand for more time than has passed.
  const totalMs = hasWaiter || hold.countsAlone ? ms : Math.min(ms * hold.weight, endMs - hold.sinceMs);
  recording.add(row + Row.holdMs, totalMs);
  recorder.raise(row + Row.longestHoldMs, ms);
  const count = isSingledOut ? 1 : hold.weight;
  if (count === 0) return;
  recorder.addToBucket(Section.holds, row, ms, count);
  recorder.events.addHold(kind, row, site, startMs, endMs);
}

/** The hold's site. If it has one already, the two are noted as a pair, so that the reader can join their waiting. */
function siteAtRelease(recorder: Recorder, takenAt: number): number {
  const releasedAt = recorder.sites.capture();
  if (takenAt !== 0 && releasedAt !== 0) recorder.cellOf(Section.releases, releasedAt, takenAt);
  return takenAt || releasedAt;
}

/** Tells the lock's waiters of a hold. False if it became part of a run. */
function logHold(
  { recording: { log }, lastLogged }: Recorder,
  { row, lock, slot }: LockPlace,
  startMs: number,
  endMs: number,
  site: number,
  weight: number,
): boolean {
  const heldMs = endMs - startMs;
  const last = (slot % RUN_MEMORY) * LastLogged.size;
  const epoch = log.epochOf(slot);
  const isFirst = lastLogged[last + LastLogged.row] !== row || lastLogged[last + LastLogged.epoch] !== epoch;
  const isInRun = !isFirst && weight === 0 && heldMs < QUICK_MS;
  const run = lastLogged[last + LastLogged.run] as number;
  if (isInRun && run !== 0 && log.extendRun(lock, run, heldMs, endMs)) return false;
  const kind = isInRun ? LoggedKind.run : LoggedKind.hold;
  const position = log.add(lock, { kind, thread: THIS_THREAD, startMs, endMs, heldMs, site, weight });
  lastLogged[last + LastLogged.row] = row;
  lastLogged[last + LastLogged.epoch] = epoch;
  if (isInRun || isFirst) lastLogged[last + LastLogged.run] = isInRun ? position : 0;
  return !isInRun;
}
