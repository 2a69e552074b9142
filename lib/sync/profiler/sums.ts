// The totals of a lock or a thread, as a reader gathers them.
import { type Recording, Row } from './memory.js';
import type { LockProfile, ProfileEvent, Usage } from './profile.js';
import { bucketOf, Durations } from './spread.js';

const NAMELESS = '(no room for its name)';

/** The sums of a lock's rows, or of a thread's. */
export class Sums {
  acquisitions = 0;
  contended = 0;
  gaveUp = 0;
  waitMs = 0;
  holdMs = 0;
  eventLoopMs = 0;
  handOverMs = 0;
  /** The acquisitions whose hold needs no estimate. */
  timedHolds = 0;
  /** Whether a hold is known only from when somebody waited for it. */
  hasPartialHold = false;
  readonly wait = new Durations();
  readonly hold = new Durations();

  addRow(recording: Recording, row: number): void {
    this.contended += recording.number(row + Row.contended);
    this.acquisitions += recording.number(row + Row.acquisitions);
    this.gaveUp += recording.word(row + Row.gaveUp) >>> 0;
    this.timedHolds += recording.word(row + Row.timedHolds) >>> 0;
    this.waitMs += recording.number(row + Row.waitMs);
    this.holdMs += recording.number(row + Row.holdMs);
    this.wait.longestMs = Math.max(this.wait.longestMs, recording.floats[row + Row.longestWaitMs] as number);
    this.hold.longestMs = Math.max(this.hold.longestMs, recording.floats[row + Row.longestHoldMs] as number);
  }

  /** Adds a wait or a hold that no row has. */
  addDuration(kind: ProfileEvent['kind'], ms: number): void {
    this[`${kind}Ms`] += ms;
    this[kind].add(bucketOf(ms), 1, ms);
    this[kind].longestMs = Math.max(this[kind].longestMs, ms);
  }

  /** A waiter knows of a hold of this length, which its holder's row does not have in full. */
  noteObserved(ms: number, isEstimate = true): void {
    this.hasPartialHold ||= isEstimate;
    this.hold.longestMs = Math.max(this.hold.longestMs, ms);
    this.holdMs = Math.max(this.holdMs, ms);
  }

  get usage(): Usage {
    const { acquisitions, contended, gaveUp, waitMs, holdMs, eventLoopMs, handOverMs } = this;
    const [wait, hold] = [this.wait.spread, this.hold.spread];
    const isHoldEstimated = this.hasPartialHold || this.timedHolds < acquisitions;
    return { acquisitions, contended, gaveUp, waitMs, holdMs, wait, hold, eventLoopMs, handOverMs, isHoldEstimated };
  }
}

export class LockSums extends Sums {
  id = 0;
  name = NAMELESS;
  place: string | undefined;
  /** The waiting that is blamed on holders. */
  blamedMs = 0;
  users = 0;
  squares = 0;

  get profile(): LockProfile {
    const { id, name, place, acquisitions, users, squares } = this;
    const fairness = squares === 0 ? 1 : Math.min(1, acquisitions ** 2 / (users * squares));
    const profile = { id, name, ...this.usage, fairness };
    return place === undefined ? profile : { ...profile, place };
  }
}

export class ThreadSums extends Sums {
  name = '';
  causedWaitMs = 0;
}
