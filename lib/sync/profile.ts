// What a profile holds. It is plain data, fit for JSON. Times count from the start of the profile.

/** How some durations were spread. All are 0 if there were none. */
export interface Spread {
  /** From buckets, so within a fifth of the true value. */
  readonly medianMs: number;
  /** The 99th percentile, from the same buckets. */
  readonly p99Ms: number;
  /** The longest that was timed. */
  readonly longestMs: number;
}

/** The figures that a lock and a thread both have. Counts are exact. */
export interface Usage {
  /** How often a lock was taken. */
  readonly acquisitions: number;
  /** The acquisitions that found the lock taken. */
  readonly contended: number;
  /** The waits that ended without the lock: by a timeout, an abort or an error. A failed try is no wait. */
  readonly gaveUp: number;
  /** In all. */
  readonly waitMs: number;
  /** In all. */
  readonly holdMs: number;
  /** Of the contended acquisitions, and the waits that gave up. */
  readonly wait: Spread;
  /** Of the holds that were timed. */
  readonly hold: Spread;
}

/** One lock. */
export interface LockProfile extends Usage {
  /** What events and blame call it. Names need not be unique. */
  readonly id: number;
  /** For a side of an `RwLock`, it ends in `(read)` or `(write)`. */
  readonly name: string;
  /** Jain's index of the acquisitions by the threads that used it: 1 if they got equal shares, 1/n if one got all. */
  readonly fairness: number;
  /** In a game, the id of the place whose chest it guards. */
  readonly place?: string;
}

/** One thread. */
export interface ThreadProfile extends Usage {
  /** Node's `threadId`. */
  readonly threadId: number;
  /** In a game, the players on it. */
  readonly name: string;
  /** How long other threads waited for the locks that it held: a hold of 1 s with five waiters costs 5 s. */
  readonly causedWaitMs: number;
}

/** How long one thread made another wait for one lock. Threads are given by `threadId`. */
export interface Blame {
  /** The lock's `id`. */
  readonly lock: number;
  readonly holder: number;
  readonly waiter: number;
  /** How many waits the holder had a part in. */
  readonly waits: number;
  readonly waitMs: number;
}

/** One thread's one wait for a lock, or one hold of it. */
export interface ProfileEvent {
  readonly kind: 'wait' | 'hold';
  /** The lock's `id`. */
  readonly lock: number;
  readonly threadId: number;
  readonly startMs: number;
  readonly endMs: number;
  /** Of a wait: the thread that held the lock for most of it, if that is known. */
  readonly holder?: number;
}

/** How many waits were shorter than `belowMs`, and not shorter than the bucket before's. */
export interface WaitBucket {
  readonly belowMs: number;
  readonly count: number;
}

/** What locks did between `startProfile()` and `stop()`, or during a game. */
export interface Profile {
  /** The version of this shape. */
  readonly format: 1;
  /** From the start to the stop or snapshot. */
  readonly elapsedMs: number;
  /** The locks that were used, the longest waited for first. */
  readonly locks: readonly LockProfile[];
  /** The threads that used them. */
  readonly threads: readonly ThreadProfile[];
  /** The longest first. */
  readonly blame: readonly Blame[];
  /** All waits, in buckets that double. */
  readonly waits: readonly WaitBucket[];
  /** In order of their start. */
  readonly events: readonly ProfileEvent[];
  /** Events for which a thread's buffer had no room. Counts and totals include them. */
  readonly droppedEvents: number;
  /** Durations that spreads or blame had no room for. Counts, totals and the longest times include them. */
  readonly droppedDetails: number;
  /** Acquisitions of the locks that there was no room to tell apart. `locks` has them as one, `(other locks)`. */
  readonly untrackedAcquisitions: number;
  /** Threads that there was no room for. Nothing that they did is counted. */
  readonly droppedThreads: number;
  /** Whether only a sample of uncontended holds was timed. If so, hold times are estimates and the timeline has gaps. */
  readonly holdsAreSampled: boolean;
}
