/*
 * A lock can change hands many times while a waiter sleeps, so only the holders can tell it who held the lock when. A
 * waiter counts itself in at the lock's slot. While that count is not 0, the lock is "awaited": every thread times its
 * holds of it, and adds each to a ring just before the release. The waiter reads the ring when it next runs.
 *
 * Locks share slots and rings by a hash. A shared slot only makes more holds timed, and entries name their lock.
 */
import { LINE_WORDS } from '../core/arena.js';
import { environment } from '../core/environment.js';

const SLOT_BITS = 14;
const SLOTS = 2 ** SLOT_BITS;

/*
 * A slot's word:
 *
 *   WAITERS    how many threads wait
 *   HAS_SINCE  the slot's time is written. It is a moment after WAITERS last rose from 0
 *   the rest   the epoch, raised when a waiter arrives or reads a run. A run is added to only within one epoch
 */
const WAITERS = 2 ** 14 - 1;
const HAS_SINCE = 2 ** 14;
const EPOCH_SHIFT = 15;
const EPOCH = 2 ** EPOCH_SHIFT;

const enum Logged {
  /** The ring's position, once this entry was added. Written last. */
  position,
  lock,
  thread,
  kind,
  site,
  /** f32. */
  weight,
  /** f64, as are the next two. */
  startMs = 6,
  endMs = 8,
  heldMs = 10,
  size = 12,
}

export const enum LoggedKind {
  hold,
  /** Many quick holds by one thread, which would otherwise fill the ring while a waiter has no core. */
  run,
  /** The time between a hold's entry and the release itself, in which the holder can lose its core. */
  tail,
  /** A waiter has seen this thread in the lock, and is about to sleep. It tells the waiters that are asleep already. */
  sighting,
  /** An async waiter's look at the lock. Only a reader needs it, for the waits that are still going on. */
  look,
}

const RING_BITS = 6;
const RING_LENGTH = 4096;
/** A ring is a line whose first word is its position, and then the latest entries. */
const RING_WORDS = LINE_WORDS + RING_LENGTH * Logged.size;
const TIMES_AT = SLOTS;
const RINGS_AT = TIMES_AT + 2 * SLOTS;
export const HOLD_LOG_WORDS = RINGS_AT + (RING_WORDS << RING_BITS);

/** An entry of the log. */
export interface LoggedHold {
  readonly kind: LoggedKind;
  readonly thread: number;
  readonly startMs: number;
  readonly endMs: number;
  /** Less than the time from start to end only in a run. */
  readonly heldMs: number;
  readonly site: number;
  /** 1 if `site` is certain, or certainly unknown. More if it stands for a sample. 0 if it was not in the sample. */
  readonly weight: number;
}

/** Hears what `HoldLog.replay` finds. */
export interface LogListener {
  logged(entry: LoggedHold): void;
  /** The entries from before this time were overwritten. */
  lostUntil(atMs: number): void;
}

/** The first slot of a table's locks, which have consecutive ones, or the slot of a single lock. */
export function firstSlotOf(hash: number): number {
  return hash >>> (32 - SLOT_BITS);
}

export function slotOf(firstSlot: number, index: number): number {
  return (firstSlot + index) & (SLOTS - 1);
}

function ringOf(lock: number): number {
  return RINGS_AT + (lock >>> (32 - RING_BITS)) * RING_WORDS;
}

function entryAt(lock: number, position: number): number {
  return ringOf(lock) + LINE_WORDS + (position & (RING_LENGTH - 1)) * Logged.size;
}

/** Everywhere, `lock` is a well-mixed hash of the lock's identity. */
export class HoldLog {
  private readonly words: Int32Array;
  private readonly numbers: Float64Array;
  private readonly floats: Float32Array;

  constructor(words: Int32Array) {
    this.words = words;
    this.numbers = new Float64Array(words.buffer, words.byteOffset, words.length / 2);
    this.floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  }

  /** A wait that outlives its profile never counts itself out. */
  forgetWaiters(): void {
    this.words.fill(0, 0, SLOTS);
  }

  isAwaited(slot: number): boolean {
    return ((this.words[slot] as number) & WAITERS) !== 0;
  }

  epochOf(slot: number): number {
    return (this.words[slot] as number) >>> EPOCH_SHIFT;
  }

  /** A time by which every hold that was not timed for being awaited had begun. `nowMs` if none is written yet. */
  awaitedSince(slot: number, nowMs: number): number {
    const hasSince = (Atomics.load(this.words, slot) & HAS_SINCE) !== 0;
    return hasSince ? Math.min(nowMs, this.numbers[(TIMES_AT >> 1) + slot] as number) : nowMs;
  }

  /** Counts a waiter in, and gives the time just after. */
  arrive(slot: number): number {
    const before = Atomics.add(this.words, slot, EPOCH + 1);
    const nowMs = environment.now();
    if ((before & HAS_SINCE) === 0) {
      this.numbers[(TIMES_AT >> 1) + slot] = nowMs;
      Atomics.or(this.words, slot, HAS_SINCE);
    }
    return nowMs;
  }

  leave(slot: number): void {
    for (let word = this.words[slot] as number; (word & WAITERS) !== 0; ) {
      const next = (word & WAITERS) === 1 ? word & -EPOCH : word - 1;
      const seen = Atomics.compareExchange(this.words, slot, word, next);
      if (seen === word) return;
      word = seen;
    }
  }

  positionOf(lock: number): number {
    return this.words[ringOf(lock)] as number;
  }

  /** Adds an entry, and gives its position. */
  add(lock: number, { kind, thread, startMs, endMs, heldMs, site, weight }: LoggedHold): number {
    const { words, numbers } = this;
    const position = (Atomics.add(words, ringOf(lock), 1) + 1) | 0;
    const at = entryAt(lock, position);
    words[at + Logged.lock] = lock;
    words[at + Logged.thread] = thread;
    words[at + Logged.kind] = kind;
    words[at + Logged.site] = site;
    this.floats[at + Logged.weight] = weight;
    numbers[(at + Logged.startMs) >> 1] = startMs;
    numbers[(at + Logged.endMs) >> 1] = endMs;
    numbers[(at + Logged.heldMs) >> 1] = heldMs;
    Atomics.store(words, at + Logged.position, position);
    return position;
  }

  /** Adds a hold to a run, unless that has been overwritten. */
  extendRun(lock: number, position: number, heldMs: number, endMs: number): boolean {
    const at = entryAt(lock, position);
    if (this.words[at + Logged.position] !== position) return false;
    this.numbers[(at + Logged.endMs) >> 1] = endMs;
    (this.numbers[(at + Logged.heldMs) >> 1] as number) += heldMs;
    return true;
  }

  /**
   * Tells of a lock's entries after `position`, oldest first, and gives the position to go on from. A waiter gives its
   * `slot`, so that no run grows after it was read.
   */
  replay(lock: number, position: number, listener: LogListener, slot?: number): number {
    const { words, numbers } = this;
    const latest = this.positionOf(lock);
    const behind = (latest - position) >>> 0;
    let isAfterLoss = behind > RING_LENGTH;
    let runsToEnd = slot;
    for (let back = Math.min(behind, RING_LENGTH) - 1; back >= 0; back--) {
      const expected = (latest - back) | 0;
      const at = entryAt(lock, expected);
      if (!isAfterLoss && words[at + Logged.lock] !== lock) continue;
      // It is half written, or has been overwritten since `latest` was read.
      if (Atomics.load(words, at + Logged.position) !== expected) continue;
      if (isAfterLoss) listener.lostUntil(numbers[(at + Logged.startMs) >> 1] as number);
      isAfterLoss = false;
      if (words[at + Logged.lock] !== lock) continue;
      const kind = words[at + Logged.kind] as LoggedKind;
      if (kind === LoggedKind.run && runsToEnd !== undefined) {
        Atomics.add(words, runsToEnd, EPOCH);
        runsToEnd = undefined;
      }
      listener.logged({
        kind,
        thread: words[at + Logged.thread] as number,
        startMs: numbers[(at + Logged.startMs) >> 1] as number,
        endMs: numbers[(at + Logged.endMs) >> 1] as number,
        heldMs: numbers[(at + Logged.heldMs) >> 1] as number,
        site: words[at + Logged.site] as number,
        weight: this.floats[at + Logged.weight] as number,
      });
    }
    return latest;
  }
}
