import { LINE_WORDS } from '../core/arena.js';
import { type AtomicWords, atomicWordsOf } from '../core/atomic-words.js';
import { environment, type Sleep } from '../core/environment.js';
import type { Site } from '../core/handle.js';
import { MAX_THREAD } from '../core/thread-table.js';

/*
 * The last word of the lock's first cache line is an event count: WAITED in bit 0, set by a thread about to sleep on it,
 * and a count above. A reader that leaves and finds WAITED adds 1, which clears it, and wakes the sleeper.
 */
export const VACATED = LINE_WORDS - 1;
export const WAITED = 1;
/** When VACATED was last raised, in whole milliseconds that wrap. */
const VACATED_AT = VACATED - 1;
/** Keeps the count from ever reading as `NOT_SWAPPED`. */
const COUNT_MASK = 2 ** 30 - 1;

/*
 * The slots follow, dealt in turn to ROWS rows that share no cache line, so that the first readers never write to the
 * same line. A slot is two words: its state, and how many holds its thread has beyond the first.
 *
 *   state            meaning                                 who changes it
 *   0                never used, as are all later slots      any reader claims it
 *   thread           idle, and remembered for that thread    that thread enters; another claims it if it must
 *   thread | HELD    that thread reads, or is about to look  that thread leaves; anyone, once that thread has ended
 *
 * Only a thread itself writes its id in a slot, and only if it has no other, so it never has two.
 */
export const FIRST_SLOT = LINE_WORDS;
const ROWS = 15;
export const EXTRA_HOLDS = 1;
const SLOT_WORDS = 2;
export const HELD = MAX_THREAD + 1;

const NO_SLOT = -1;

function rowWordsFor(count: number): number {
  return Math.ceil((Math.ceil(count / ROWS) * SLOT_WORDS) / LINE_WORDS) * LINE_WORDS;
}

/**
 * The readers of an RwLock. Each thread has a slot with its id, where one count would do for exclusion. So readers
 * write no word in common, a dead reader can be dropped, and a deadlock through a reader can be named.
 */
export class ReaderSlots {
  readonly #site: Site;
  readonly #words: AtomicWords;
  readonly #count: number = 0;
  readonly #rowWords: number = 0;
  /** Where this object last found the thread's slot. It may have been claimed since, so each use checks it. */
  #lastSlot = NO_SLOT;

  constructor(site: Site, count: number) {
    this.#site = site;
    this.#words = atomicWordsOf(site);
    this.#count = count;
    this.#rowWords = rowWordsFor(count);
  }

  /** The size of a lock with `count` slots, with its first cache line. */
  static wordsFor(count: number): number {
    return FIRST_SLOT + Math.min(count, ROWS) * rowWordsFor(count);
  }

  /** Whether this thread has a hold. Plain reads do, since no other thread begins or ends one of its holds. */
  get isHeld(): boolean {
    const held = environment.thread | HELD;
    if (this.#lastSlot !== NO_SLOT && this.#words.readPlain(this.#lastSlot) === held) return true;
    for (let index = 0; index < this.#count; index++) {
      const state = this.#words.readPlain(this.#slotAt(index));
      if (state === 0) break;
      if (state !== held) continue;
      this.#lastSlot = this.#slotAt(index);
      return true;
    }
    return false;
  }

  /** How many holds this thread has. */
  get holdCount(): number {
    return this.isHeld ? 1 + this.#words.readPlain(this.#lastSlot + EXTRA_HOLDS) : 0;
  }

  /** The offset of the slot that this thread has just entered. */
  get lastSlot(): number {
    return this.#lastSlot;
  }

  /** Begins this thread's first hold in the slot that it used last. False if that is not its idle slot now. */
  enterLastSlot(): boolean {
    const me = environment.thread;
    return this.#lastSlot !== NO_SLOT && this.#words.swap(this.#lastSlot, me, me | HELD) === me;
  }

  /** Adds a hold. False if other threads hold all the slots. A `thorough` look finds more of the dead among them. */
  enter(thorough: boolean): boolean {
    if (!this.isHeld) return this.#claim(thorough);
    this.#addExtraHolds(1);
    return true;
  }

  /** Ends one of this thread's holds. It must follow a true `isHeld`, or the entry itself. */
  leave(): void {
    const me = environment.thread;
    if (this.#words.readPlain(this.#lastSlot + EXTRA_HOLDS) > 0) this.#addExtraHolds(-1);
    else {
      this.#words.swap(this.#lastSlot, me | HELD, me);
      this.announceVacancy();
    }
  }

  /** Whether any slot is held, by a live thread or a dead one. */
  get hasReader(): boolean {
    for (let index = 0; index < this.#count; index++) {
      const state = this.#words.load(this.#slotAt(index));
      if (state === 0) break;
      if (state & HELD) return true;
    }
    return false;
  }

  /** A thread that holds a slot, or 0. The reads are plain, so only a profile may go by it. */
  get anyReader(): number {
    for (let index = 0; index < this.#count; index++) {
      const state = this.#words.readPlain(this.#slotAt(index));
      if (state === 0) break;
      if (state & HELD) return state ^ HELD;
    }
    return 0;
  }

  /** Up to `most` live readers. It ends the holds of the dead ones that it meets, which had changed nothing. */
  listReaders(thorough: boolean, most = this.#count): number[] {
    const readers: number[] = [];
    for (let index = 0; index < this.#count && readers.length < most; index++) {
      const state = this.#words.load(this.#slotAt(index));
      if (state === 0) break;
      if ((state & HELD) === 0) continue;
      const reader = state ^ HELD;
      // If the swap fails, whoever has claimed the slot since will find that the caller holds the gate.
      if (environment.hasEnded(reader, this.#site.threads, thorough))
        this.#words.swap(this.#slotAt(index), state, reader);
      else readers.push(reader);
    }
    return readers;
  }

  /** A sleep that ends when a slot is next left. Look at the slots again after this, or one may be left unannounced. */
  untilVacated(subject: Sleep['subject']): Sleep {
    const { words } = this.#site;
    const at = this.#site.at + VACATED;
    return { words, at, value: Atomics.or(words, at, WAITED) | WAITED, subject };
  }

  /** Ends the sleeps that `untilVacated` has given. */
  announceVacancy(): void {
    const seen = this.#words.load(VACATED);
    if ((seen & WAITED) === 0) return;
    Atomics.store(this.#site.words, this.#site.at + VACATED_AT, environment.now() | 0);
    // If the swap fails, another thread has just done this.
    if (this.#words.swap(VACATED, seen, (seen + 1) & COUNT_MASK) === seen) this.#words.notify(VACATED);
  }

  /** How long ago a sleep from `untilVacated` was ended, or 0 if it was not. */
  msSinceEndOf({ value }: Sleep): number {
    return this.#words.load(VACATED) === value ? 0 : (environment.now() - this.#words.load(VACATED_AT)) | 0;
  }

  #slotAt(index: number): number {
    return FIRST_SLOT + (index % ROWS) * this.#rowWords + ((index / ROWS) | 0) * SLOT_WORDS;
  }

  #addExtraHolds(change: number): void {
    const at = this.#lastSlot + EXTRA_HOLDS;
    this.#words.writePlain(at, this.#words.readPlain(at) + change);
  }

  #claim(thorough: boolean): boolean {
    for (let choice = this.#chooseSlot(thorough); choice; choice = this.#chooseSlot(thorough)) {
      const { slot, state } = choice;
      if (this.#words.swap(slot, state, environment.thread | HELD) !== state) continue;
      this.#words.writePlain(slot + EXTRA_HOLDS, 0);
      this.#lastSlot = slot;
      return true;
    }
    return false;
  }

  /**
   * This thread's own slot; or else a dead thread's, which keeps a writer's search short; or else an unused one; or else
   * a live thread's idle one.
   */
  #chooseSlot(thorough: boolean): { slot: number; state: number } | undefined {
    const others: { slot: number; state: number }[] = [];
    for (let index = 0; index < this.#count && others.at(-1)?.state !== 0; index++) {
      const slot = this.#slotAt(index);
      const state = this.#words.load(slot);
      if (state === environment.thread) return { slot, state };
      others.push({ slot, state });
    }
    const { threads } = this.#site;
    return (
      others.find(({ state }) => state === 0 || environment.hasEnded(state & ~HELD, threads, thorough)) ??
      others.find(({ state }) => (state & HELD) === 0)
    );
  }
}
