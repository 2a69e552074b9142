// What a lock tells the profiler.
import { environment } from '../core/environment.js';
import { THIS_THREAD } from '../core/home.js';
import { TIMED_OUT } from '../core/raw-mutex.js';
import type { ThreadTable } from '../core/thread-table.js';
import type { Steps, Wait } from '../core/wait.js';
import { firstSlotOf, slotOf } from './hold-log.js';
import { closeHold, closeUntimedHold, findHold, type LockPlace, logTail, openHold } from './holds.js';
import { Header, hashOfLock, Part, Row } from './memory.js';
import type { Recorder, Subject, Tally } from './recorder.js';
import { divertedRecorder, isProfiled, recorderOf } from './switch.js';
import { WaitWatch } from './wait.js';

/** Set while this thread waits for a lock by trying it again and again. */
let polling: { watch?: WaitWatch } | undefined;

/** Runs a loop of tries for one lock, which a profile then counts as one wait. */
export function asOneWait<T>(poll: () => T): T {
  polling = {};
  try {
    return poll();
  } finally {
    polling.watch?.end(false);
    polling = undefined;
  }
}

/** Counts an acquisition as the end of a wait, if a try has failed before it. */
function endPolledWait({ watch }: { watch?: WaitWatch }): boolean {
  watch?.end(true);
  polling = {};
  return watch !== undefined;
}

/** One object's link to the profiler. `acquired` and `releasing` are for when `isProfiled`; the rest look for themselves. */
export class Probe {
  readonly subject: Subject;
  /** The subject's, once a profile has needed it. */
  private key = 0;
  /** The slot in the hold log of the subject's first lock. */
  private firstSlot = 0;
  /** What its locks' hashes are made from. */
  #hashKey = 0;
  readonly #threads: ThreadTable;
  #usual: Recorder | undefined;
  /** The profile that the tally belongs to. */
  #serial = 0;
  #tally: Tally | undefined;
  #isBackingOut = false;

  constructor(threads: ThreadTable, subject: Subject) {
    this.#threads = threads;
    this.subject = subject;
  }

  /** After a lock was taken without waiting. */
  acquired(index: number): void {
    if (polling !== undefined && endPolledWait(polling)) return;
    const recorder = this.#recorder();
    if (!recorder.enter()) return;
    const { rows, sampler } = this.#serial === recorder.serial ? (this.#tally as Tally) : this.tallyIn(recorder);
    const row = rows[index] || this.placeOf(recorder, index).row;
    const { recording } = recorder;
    recording.add(row + Row.acquisitions, 1);
    recorder.loggedRow = 0;
    const isAwaited = recording.log.isAwaited(slotOf(this.firstSlot, index));
    if (--sampler.countdown === 0 || isAwaited || recorder.deferredSite !== 0)
      this.#openHold(recorder, index, isAwaited);
    recorder.leave();
  }

  /** Before a lock is released, so that its holds never overlap. */
  releasing(index: number): void {
    const recorder = this.#recorder();
    if (this.key === 0) this.#identify();
    const isAwaited = recorder.recording.log.isAwaited(slotOf(this.firstSlot, index));
    if (isAwaited || recorder.holdCount > 0) this.#closeHold(recorder, index, isAwaited);
  }

  /** Runs the release of a lock that was taken only for a moment, with no call of `acquired`. It is no hold. */
  backOut(index: number, release: () => void): void {
    const recorder = this.enter();
    if (recorder !== undefined) {
      // Waiters may have come long before, and `waking` would take the lock to have been held since then.
      recorder.noteLogged(this.placeOf(recorder, index).row, environment.now(), 0);
      recorder.leave();
    }
    this.#isBackingOut = true;
    try {
      release();
    } finally {
      this.#isBackingOut = false;
    }
  }

  /** After a lock was released, and before its sleeping waiters are woken. A lock need not call it. */
  waking(index: number): void {
    const recorder = this.enter();
    if (recorder === undefined) return;
    const place = this.placeOf(recorder, index);
    if (recorder.recording.log.isAwaited(place.slot)) logTail(recorder, place);
    recorder.leave();
  }

  /**
   * For an async call that takes its lock in a later microtask, when its caller is no longer on the stack. The function
   * that this may give must be called just before the lock is tried.
   */
  deferCall(): (() => void) | undefined {
    const recorder = this.enter();
    if (recorder === undefined) return undefined;
    const { serial } = recorder;
    const site = recorder.allowsAsyncStack(environment.now()) ? recorder.sites.capture() : 0;
    recorder.leave();
    return () => {
      if (recorder.serial === serial) recorder.deferredSite = site;
    };
  }

  /** After a try, which is no wait even if it failed. */
  tried(index: number, hasAcquired: boolean): void {
    if (!isProfiled(this.#threads)) return;
    if (hasAcquired) this.acquired(index);
    else if (polling !== undefined) {
      polling.watch ??= new WaitWatch(this, index, true);
      polling.watch.sees(this.subject.holderOf(index));
    }
  }

  /** Runs an algorithm that takes a lock unless it throws or gives `TIMED_OUT`. `holder` is who was just seen in it. */
  run<T>(index: number, wait: Wait, steps: Steps<T>, holder?: number): T {
    const watch = this.#watch(index, wait, holder);
    let hasAcquired = false;
    try {
      const outcome = wait.run(steps);
      hasAcquired = outcome !== TIMED_OUT;
      return outcome;
    } finally {
      this.#end(index, watch, hasAcquired);
    }
  }

  /** Follows an async wait for a single lock, until the function that this returns is first called. */
  follow(wait: Wait): (hasAcquired: boolean) => void {
    const watch = this.#watch(0, wait);
    let hasEnded = false;
    return (hasAcquired) => {
      if (!hasEnded) this.#end(0, watch, hasAcquired);
      hasEnded = true;
    };
  }

  /** The recorder, entered, if a profile is running. */
  enter(): Recorder | undefined {
    if (!isProfiled(this.#threads)) return undefined;
    const recorder = this.#recorder();
    return recorder.enter() ? recorder : undefined;
  }

  tallyIn(recorder: Recorder): Tally {
    if (this.#serial !== recorder.serial) {
      this.#identify();
      this.#tally = recorder.tallyOf(this.key, this.subject.extent);
      this.#serial = recorder.serial;
    }
    return this.#tally as Tally;
  }

  placeOf(recorder: Recorder, index: number): LockPlace {
    const { rows } = this.tallyIn(recorder);
    if (rows[index] === 0) rows[index] = recorder.addRow(this.subject, this.key, index);
    return { row: rows[index] as number, lock: hashOfLock(this.#hashKey, index), slot: slotOf(this.firstSlot, index) };
  }

  /** With no time to wait it is only a try, which needs no watch. */
  #watch(index: number, wait: Wait, holder?: number): WaitWatch | undefined {
    if (wait.isOver) {
      if (isProfiled(this.#threads)) this.#recorder().takeDeferredSite();
      return undefined;
    }
    const watch = new WaitWatch(this, index, wait.blocks);
    wait.observer = watch;
    if (isProfiled(this.#threads)) watch.sees(holder ?? this.subject.holderOf(index));
    return watch;
  }

  #end(index: number, watch: WaitWatch | undefined, hasAcquired: boolean): void {
    if (watch === undefined) this.tried(index, hasAcquired);
    else watch.end(hasAcquired);
  }

  #recorder(): Recorder {
    this.#usual ??= recorderOf(this.#threads);
    return divertedRecorder() ?? this.#usual;
  }

  #identify(): void {
    this.key = this.subject.keyOf();
    // Keys differ from run to run, and the locks of a game's world must share the same rings of the hold log in each.
    this.#hashKey = this.key === this.#recorder().recording.word(Header.knownKey) ? -1 : this.key;
    this.firstSlot = firstSlotOf(hashOfLock(this.#hashKey, 0));
  }

  /** Times a hold, because it is the next of the sample, somebody waits, or its stack was taken. */
  #openHold(recorder: Recorder, index: number, isAwaited: boolean): void {
    const { sampler } = this.#tally as Tally;
    const place = this.placeOf(recorder, index);
    let site = recorder.takeDeferredSite();
    if (this.subject.isOwnerless) {
      sampler.countdown = 1;
      (recorder.recording.words[place.row + Row.timedHolds] as number)++;
      return;
    }
    const isSampled = sampler.countdown === 0;
    const weight = isSampled ? sampler.weight : 0;
    const sinceMs = sampler.lastMs;
    let startMs = environment.now();
    const countsAlone = isAwaited || site !== 0;
    if (isSampled) {
      sampler.take(startMs, recorder.recording.threadCount);
      if (sampler.weight > 1) recorder.noteSampling();
      if (site === 0 && recorder.allowsStack(sampler, startMs)) {
        site = recorder.sites.capture();
        // The other holds that this one stands for took no stack.
        if (!isAwaited) startMs = environment.now();
      }
    }
    openHold(recorder, place, { site, weight, startMs, sinceMs, countsAlone });
  }

  #closeHold(recorder: Recorder, index: number, isAwaited: boolean): void {
    if (this.#isBackingOut || !recorder.enter()) return;
    const at = findHold(recorder, this.tallyIn(recorder).rows[index] as number);
    if (at !== 0) closeHold(recorder, this.placeOf(recorder, index), at);
    else if (isAwaited && this.#isHeld(index)) closeUntimedHold(recorder, this.placeOf(recorder, index));
    recorder.leave();
  }

  /** A thread also releases a dead one's lock, or tries to release one that it does not hold. */
  #isHeld(index: number): boolean {
    return this.subject.extent === Part.readSide || this.subject.holderOf(index) === THIS_THREAD;
  }
}
