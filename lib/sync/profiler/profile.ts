// What a profile holds. It is plain data, fit for JSON. Times count from the start of the profile.
// Fields marked "absent in older profiles" were added within format 1, so a stored profile may lack them.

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
  /**
   * The part of `waitMs` that async tasks spent waiting for their own thread's event loop: the lock had been released,
   * and the task had not yet run to try it, since its thread was busy or had no core. No holder is blamed for it. Absent
   * in older profiles.
   */
  readonly eventLoopMs?: number;
  /**
   * The part of `waitMs` that blocked threads spent between two holds: the lock had been released, and the next thread
   * was waking up or had no core. No holder is blamed for it. Absent in older profiles.
   *
   * What is left of `waitMs` after blame, `eventLoopMs` and this has no known cause, as with all of a semaphore's.
   */
  readonly handOverMs?: number;
  /**
   * Whether some holds were not timed from start to end. Then `holdMs` and `hold` are estimates, and 0 means that none
   * was timed. Absent in older profiles, where `Profile.holdsAreSampled` stands for it.
   */
  readonly isHoldEstimated?: boolean;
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

/**
 * How long one thread held a lock while another waited for it. Threads are given by `threadId`. They are the same
 * thread if one of its async tasks waited for another.
 */
export interface Blame {
  /** The lock's `id`. */
  readonly lock: number;
  readonly holder: number;
  readonly waiter: number;
  /** How many waits the holder had a part in. */
  readonly waits: number;
  readonly waitMs: number;
}

/** A line of code that took a lock. It is a line of the source, if the code has a source map. */
export interface CallSite {
  /** An absolute path, or a URL that is not a file's. */
  readonly file: string;
  /** From 1. */
  readonly line: number;
  /** The function that the line is in, if it has a name. */
  readonly functionName?: string;
  /** Set if this line released the lock. It stands in when the line that took the lock was not sampled. */
  readonly isRelease?: true;
}

/** The waiting for one lock that one line of code caused, or suffered. */
export interface SiteWaiting {
  /** The lock's `id`. */
  readonly lock: number;
  /** A position in `Profile.sites`. Absent for the waiting whose line is not known. */
  readonly site?: number;
  readonly waitMs: number;
  /** Whether part of `waitMs` is scaled up from a sample of stacks. */
  readonly isEstimate: boolean;
}

/** One holder's part in one wait. */
export interface WaitShare {
  readonly threadId: number;
  /** How long it held the lock during the wait. */
  readonly ms: number;
  /** The line that held it for most of that, as a position in `Profile.sites`, if it is known. */
  readonly site?: number;
}

/** A time for which `events` lacks a thread's waits and holds, since its buffer was full. The thread was not idle. */
export interface UnrecordedTime {
  readonly threadId: number;
  readonly startMs: number;
  readonly endMs: number;
}

/** One thread's one wait for a lock, or one hold of it. */
export interface ProfileEvent {
  readonly kind: 'wait' | 'hold';
  /** The lock's `id`. */
  readonly lock: number;
  readonly threadId: number;
  readonly startMs: number;
  readonly endMs: number;
  /** Of a wait: the thread that held the lock for longest during it, if any did. */
  readonly holder?: number;
  /**
   * Of a wait: all who held the lock during it, the longest first. These add up to `Profile.blame`, which the overlaps of
   * holds with waits need not, since quick holds are sampled. Absent in older profiles.
   */
  readonly holders?: readonly WaitShare[];
  /** Of a wait: its part of `Usage.eventLoopMs`, if it has one. */
  readonly eventLoopMs?: number;
  /** Of a wait: its part of `Usage.handOverMs`, if it has one. */
  readonly handOverMs?: number;
  /** The line that waited or held, as a position in `Profile.sites`, if its stack was sampled. */
  readonly site?: number;
  /** Set on a hold of which some or all is known only from a waiter. It may have begun earlier. */
  readonly isEstimate?: true;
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
  /** Set if its times are those of a game's virtual clock. Threads are then counted from 1, not by Node. */
  readonly clock?: 'virtual';
  /** From the start to the stop or snapshot. */
  readonly elapsedMs: number;
  /** The locks that were used, the longest waited for first. */
  readonly locks: readonly LockProfile[];
  /** The threads that used them. */
  readonly threads: readonly ThreadProfile[];
  /** The longest first. */
  readonly blame: readonly Blame[];
  /** The lines of code that other fields refer to by position. Absent in older profiles, as are the next two. */
  readonly sites?: readonly CallSite[];
  /** Waiting by the line that held the lock, the longest first. A lock's entries add up to its `blame`. */
  readonly holderSites?: readonly SiteWaiting[];
  /** Waiting by the line that waited, the longest first. A lock's entries add up to its `waitMs`. */
  readonly waiterSites?: readonly SiteWaiting[];
  /** All waits, in buckets that double. */
  readonly waits: readonly WaitBucket[];
  /** In order of their start. */
  readonly events: readonly ProfileEvent[];
  /** Events for which a thread's buffer had no room. Counts and totals include them. */
  readonly droppedEvents: number;
  /** Where in time the dropped events lie. Absent in older profiles. */
  readonly unrecorded?: readonly UnrecordedTime[];
  /** Waits that were still going on, and that no figure counts, since their thread had many. Absent in older profiles. */
  readonly droppedWaits?: number;
  /** Durations that spreads or blame had no room for. Counts, totals and the longest times include them. */
  readonly droppedDetails: number;
  /** Acquisitions of the locks that there was no room to tell apart. `locks` has them as one, `(other locks)`. */
  readonly untrackedAcquisitions: number;
  /** Threads that there was no room for. Nothing that they did is counted. */
  readonly droppedThreads: number;
  /** Whether only a sample of the holds that nobody waited for was timed. If so, `events` lacks the others. */
  readonly holdsAreSampled: boolean;
}
