// What a lock tells the profiler.
import { environment } from './environment.js';
import { Row } from './profile-memory.js';
import type { Recorder, Subject, Tally } from './profile-recorder.js';
import { divertedRecorder, isProfiled, recorderOf } from './profile-switch.js';
import { WaitWatch } from './profile-wait.js';
import { TIMED_OUT } from './raw-mutex.js';
import type { ThreadTable } from './thread-table.js';
import type { Steps, Wait } from './wait.js';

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
  key = 0;
  readonly #threads: ThreadTable;
  #usual: Recorder | undefined;
  /** The profile that the tally belongs to. */
  #serial = 0;
  #tally: Tally | undefined;

  constructor(threads: ThreadTable, subject: Subject) {
    this.#threads = threads;
    this.subject = subject;
  }

  /** After a lock was taken without waiting. */
  acquired(index: number): void {
    if (polling !== undefined && endPolledWait(polling)) return;
    const recorder = this.#recorder();
    if (!recorder.enter()) return;
    const { rows, sampler } = this.#serial === recorder.serial ? (this.#tally as Tally) : this.#tallyIn(recorder);
    const row = rows[index] || this.rowOf(recorder, index);
    recorder.recording.add(row + Row.acquisitions, 1);
    if (--sampler.countdown === 0) this.#sample(recorder, row);
    recorder.leave();
  }

  /** Before a lock is released, so that its holds never overlap. */
  releasing(index: number): void {
    const recorder = this.#recorder();
    if (recorder.holdCount > 0) this.#closeHold(recorder, index);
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

  /** Follows an async wait for a single lock, which takes it unless it rejects. */
  async runAsync<T>(wait: Wait, run: () => Promise<T>): Promise<T> {
    const watch = this.#watch(0, wait);
    let hasAcquired = false;
    try {
      const outcome = await run();
      hasAcquired = true;
      return outcome;
    } finally {
      this.#end(0, watch, hasAcquired);
    }
  }

  /** The recorder, entered, if a profile is running. */
  enter(): Recorder | undefined {
    if (!isProfiled(this.#threads)) return undefined;
    const recorder = this.#recorder();
    return recorder.enter() ? recorder : undefined;
  }

  rowOf(recorder: Recorder, index: number): number {
    const { rows } = this.#tallyIn(recorder);
    if (rows[index] === 0) rows[index] = recorder.addRow(this.subject, this.key, index);
    return rows[index] as number;
  }

  /** With no time to wait it is only a try, which needs no watch. */
  #watch(index: number, wait: Wait, holder?: number): WaitWatch | undefined {
    if (wait.isOver) return undefined;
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

  #tallyIn(recorder: Recorder): Tally {
    if (this.#serial !== recorder.serial) {
      this.key = this.subject.keyOf();
      this.#tally = recorder.tallyOf(this.key, this.subject.extent);
      this.#serial = recorder.serial;
    }
    return this.#tally as Tally;
  }

  #closeHold(recorder: Recorder, index: number): void {
    if (!recorder.enter()) return;
    // Entering may have begun a new profile.
    if (recorder.holdCount > 0) recorder.closeHold(this.#tallyIn(recorder).rows[index] as number);
    recorder.leave();
  }

  #sample(recorder: Recorder, row: number): void {
    const { sampler } = this.#tally as Tally;
    if (this.subject.isOwnerless) {
      sampler.countdown = 1;
      return;
    }
    const { weight, lastMs } = sampler;
    const nowMs = environment.now();
    sampler.take(nowMs, recorder.recording.threadCount);
    if (sampler.weight > 1) recorder.noteSampling();
    recorder.openHold(row, weight, nowMs, lastMs);
  }
}
