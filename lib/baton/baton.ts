import { nativeAtomics } from './intercept.js';

const { add, compareExchange, load, notify, store, wait } = nativeAtomics;

/**
 * A header, then a record for each seat, each on a cache line of its own.
 *
 * | Record | Word    | Holds                                          | Changed by                                |
 * | ------ | ------- | ---------------------------------------------- | ----------------------------------------- |
 * | header | HOLDER  | the seat that may run                          | the holder; anyone, if the holder is gone |
 * | header | STOPPED | 1 once nobody need wait for the baton any more | anyone                                    |
 * | seat   | BELL    | a count that the seat's thread sleeps on       | whoever has news for it                   |
 * | seat   | GONE    | 1 once the seat's thread will never run again  | whoever knows                             |
 */
const HOLDER = 0;
const STOPPED = 1;
const BELL = 0;
const GONE = 1;
const RECORD_WORDS = 16;

/** Why `awaitTurn` returned. `orphaned`: the holder was gone, so the caller now holds the baton out of turn. */
export type Turn = 'turn' | 'orphaned' | 'stopped';

/** The right to run, which one of a fixed number of seats holds at a time. Who gets it next is the holder's choice. */
export class Baton {
  readonly seats: number;
  readonly #words: Int32Array;

  /** The shared memory of a new baton, which `holder` holds. */
  static allocate(seats: number, holder: number): SharedArrayBuffer {
    const buffer = new SharedArrayBuffer((seats + 1) * RECORD_WORDS * Int32Array.BYTES_PER_ELEMENT);
    new Int32Array(buffer)[HOLDER] = holder;
    return buffer;
  }

  constructor(buffer: SharedArrayBuffer) {
    this.#words = new Int32Array(buffer);
    this.seats = this.#words.length / RECORD_WORDS - 1;
  }

  get holder(): number {
    return load(this.#words, HOLDER);
  }

  get stopped(): boolean {
    return load(this.#words, STOPPED) === 1;
  }

  /** How often a seat has been rung, which is once for each pass. */
  get rings(): number {
    let rings = 0;
    for (let seat = 0; seat < this.seats; seat++) rings += load(this.#words, recordOf(seat) + BELL);
    return rings;
  }

  isGone(seat: number): boolean {
    return load(this.#words, recordOf(seat) + GONE) === 1;
  }

  /** Hands the baton on. All that the holder wrote before, plainly too, is visible to `seat`. */
  pass(seat: number): void {
    store(this.#words, HOLDER, seat);
    this.#ring(seat);
  }

  /** Blocks until `seat` holds the baton, or the baton is stopped. */
  awaitTurn(seat: number): Turn {
    const words = this.#words;
    const bell = recordOf(seat) + BELL;
    for (;;) {
      const rung = load(words, bell);
      if (this.stopped) return 'stopped';
      const holder = this.holder;
      if (holder === seat) return 'turn';
      if (!this.isGone(holder)) wait(words, bell, rung);
      else if (compareExchange(words, HOLDER, holder, seat) === holder) return 'orphaned';
    }
  }

  /** Declares that a seat's thread will never run again. If it held the baton, one of the others takes it. */
  remove(seat: number): void {
    store(this.#words, recordOf(seat) + GONE, 1);
    this.#ringAll();
  }

  /** Ends every wait for the baton, now and later. */
  stop(): void {
    store(this.#words, STOPPED, 1);
    this.#ringAll();
  }

  /** Lets the holder pass real time, until `timeoutMs` is over or a seat is removed or the baton stopped. */
  rest(seat: number, timeoutMs: number): void {
    const bell = recordOf(seat) + BELL;
    wait(this.#words, bell, load(this.#words, bell), timeoutMs);
  }

  #ring(seat: number): void {
    add(this.#words, recordOf(seat) + BELL, 1);
    notify(this.#words, recordOf(seat) + BELL);
  }

  #ringAll(): void {
    for (let seat = 0; seat < this.seats; seat++) this.#ring(seat);
  }
}

function recordOf(seat: number): number {
  return (seat + 1) * RECORD_WORDS;
}
