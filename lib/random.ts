import { invalidOption } from './errors.js';

/** A seeded source of random choices. One seed gives one sequence, on every machine. */
export interface Random {
  /** A number from 0 up to, but not including, 1. */
  next(): number;
  /** A whole number from 0 up to, but not including, `bound`. */
  int(bound: number): number;
  /** One of `choices`, or `undefined` if there are none. */
  pick<T>(choices: readonly T[]): T | undefined;
}

/** How many 32-bit words a generator's state takes. */
export const RANDOM_WORDS = 4;

const TWO_TO_32 = 2 ** 32;
/** The generator starts badly from similar states; this many draws make them unrelated. */
const WARM_UP_DRAWS = 15;

/**
 * Chris Doty-Humphrey's Small Fast Counting generator (sfc32). Its state is four words of an array that the caller
 * gives, so that it can live in shared memory and outlast a thread.
 */
export class SeededRandom implements Random {
  #words: Int32Array;
  #at: number;

  constructor(words: Int32Array = new Int32Array(RANDOM_WORDS), at = 0) {
    this.#words = words;
    this.#at = at;
  }

  /** Restarts from `seed`, a safe integer. Each `stream` of one seed is an unrelated sequence. */
  seed(seed: number, stream = 0): this {
    this.#words.set([stream, seed % TWO_TO_32, Math.floor(seed / TWO_TO_32), 1], this.#at);
    for (let draw = 0; draw < WARM_UP_DRAWS; draw++) this.next();
    return this;
  }

  /** Carries on with a private copy of its state, so that the memory that it was in can be used for something else. */
  detach(): void {
    this.#words = this.#words.slice(this.#at, this.#at + RANDOM_WORDS);
    this.#at = 0;
  }

  next(): number {
    return (this.#draw() >>> 0) / TWO_TO_32;
  }

  int(bound: number): number {
    if (!(bound >= 1)) throw invalidOption('the bound of random.int()', 'at least 1', bound);
    return Math.floor(this.next() * bound);
  }

  pick<T>(choices: readonly T[]): T | undefined {
    return choices[Math.floor(this.next() * choices.length)];
  }

  /** 32 bits. Apart from `next`, so that where it isn't inlined it returns an integer, which needs no allocation. */
  #draw(): number {
    const words = this.#words;
    const at = this.#at;
    const b = words[at + 1] as number;
    const c = words[at + 2] as number;
    const counter = words[at + 3] as number;
    const drawn = ((words[at] as number) + b + counter) | 0;
    words[at] = b ^ (b >>> 9);
    words[at + 1] = (c + (c << 3)) | 0;
    words[at + 2] = (((c << 21) | (c >>> 11)) + drawn) | 0;
    words[at + 3] = (counter + 1) | 0;
    return drawn;
  }
}

/** A generator with a state of its own. */
export function createRandom(seed: number, stream = 0): SeededRandom {
  return new SeededRandom().seed(seed, stream);
}

/** A seed for a run that was given none, short enough to type again. */
export function freshSeed(): number {
  return Math.floor(Math.random() * 1e9);
}
