import { environment, type Sleep } from './environment.js';
import type { Site } from './handle.js';
import { raiseTo } from './thread-table.js';
import { ring } from './wait.js';

// The seats' words.
const USED = 0; // no seat at or past this one was ever taken
const VACATED = 1; // raised when a seat is left while somebody may wait for that
const FIRST_SEAT = 2; // then two words for each seat:
const READER = 0; //   the thread in it, or 0
const HOLDS = 1; //   how many times that thread holds the lock. Only that thread touches this word
const SEAT_WORDS = 2;

const NO_SEAT = -1;

/**
 * The readers of an RwLock. Each thread has a seat with its id, where a count would do for exclusion, so that a dead
 * reader can be dropped, a deadlock through a reader can be named, and a thread that already reads is known.
 */
export class ReaderSeats {
  readonly #site: Site;
  readonly #at: number;
  readonly count: number;

  constructor(site: Site, offset: number, count: number) {
    this.#site = site;
    this.#at = site.at + offset;
    this.count = count;
  }

  static wordsFor(count: number): number {
    return FIRST_SEAT + count * SEAT_WORDS;
  }

  get isSeated(): boolean {
    return this.#ownSeat() !== NO_SEAT;
  }

  /** Adds a hold, taking a seat unless this thread has one. False if all are taken. */
  enter(): boolean {
    const { words } = this.#site;
    const own = this.#ownSeat();
    if (own !== NO_SEAT) {
      (words[own + HOLDS] as number)++;
      return true;
    }
    for (let index = 0; index < this.count; index++) {
      const seat = this.#seatAt(index);
      if (Atomics.compareExchange(words, seat + READER, 0, environment.thread) !== 0) continue;
      words[seat + HOLDS] = 1;
      raiseTo(words, this.#at + USED, index + 1);
      return true;
    }
    return false;
  }

  /** Drops one of this thread's holds, and tells whether that emptied its seat. */
  leave(): boolean {
    const { words } = this.#site;
    const seat = this.#ownSeat();
    if (--(words[seat + HOLDS] as number) > 0) return false;
    Atomics.store(words, seat + READER, 0);
    return true;
  }

  /** Some live reader, or 0. It empties the seats of the dead ones that it meets, which had changed nothing. */
  findReader(thorough: boolean): number {
    const used = Atomics.load(this.#site.words, this.#at + USED);
    for (let index = 0; index < used; index++) {
      const reader = this.#liveReaderIn(index, thorough);
      if (reader !== 0) return reader;
    }
    return 0;
  }

  listReaders(): number[] {
    const used = Atomics.load(this.#site.words, this.#at + USED);
    return Array.from({ length: used }, (_, index) => this.#liveReaderIn(index, false)).filter(Boolean);
  }

  dropDeadReaders(thorough: boolean): void {
    for (let index = 0; index < this.count; index++) this.#liveReaderIn(index, thorough);
  }

  /** A sleep that ends when a seat is next left. Take it before looking at the seats. */
  untilVacated(subject: Sleep['subject']): Sleep {
    const { words } = this.#site;
    const at = this.#at + VACATED;
    return { words, at, value: Atomics.load(words, at), subject };
  }

  announceVacancy(): void {
    ring(this.#site.words, this.#at + VACATED);
  }

  #seatAt(index: number): number {
    return this.#at + FIRST_SEAT + index * SEAT_WORDS;
  }

  /** Plain reads do, since only this thread puts its id in a seat or takes it out. */
  #ownSeat(): number {
    const { words } = this.#site;
    for (let index = 0, used = words[this.#at + USED] as number; index < used; index++) {
      if (words[this.#seatAt(index) + READER] === environment.thread) return this.#seatAt(index);
    }
    return NO_SEAT;
  }

  #liveReaderIn(index: number, thorough: boolean): number {
    const { words, threads } = this.#site;
    const at = this.#seatAt(index) + READER;
    const reader = Atomics.load(words, at);
    if (reader === 0 || !environment.hasEnded(reader, threads, thorough)) return reader;
    // Whoever has taken the seat since will find the gate shut.
    Atomics.compareExchange(words, at, reader, 0);
    return 0;
  }
}
