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

const TWO_TO_31 = 2 ** 31;
const TWO_TO_32 = 2 ** 32;
/** The generator starts badly from similar states; this many draws make them unrelated. */
const WARM_UP_DRAWS = 15;

/** 32 bits. Apart from `next`, so that where it isn't inlined it returns an integer, which needs no allocation. */
function draw(state: Int32Array): number {
  const counter = state[3] as number;
  const c = state[2] as number;
  const b = state[1] as number;
  const drawn = ((state[0] as number) + b + counter) | 0;
  state[0] = b ^ (b >>> 9);
  state[1] = (c + (c << 3)) | 0;
  state[2] = (((c << 21) | (c >>> 11)) + drawn) | 0;
  state[3] = (counter + 1) | 0;
  return drawn;
}

/**
 * Chris Doty-Humphrey's Small Fast Counting generator (sfc32). Its state is four words of an array that the caller
 * gives, so that it can live in shared memory and outlast a thread.
 */
export class SeededRandom implements Random {
  #state: Int32Array;

  constructor(words: Int32Array = new Int32Array(RANDOM_WORDS), at = 0) {
    this.#state = words.subarray(at, at + RANDOM_WORDS);
  }

  /** Restarts from `seed`, a safe integer. Each `stream` of one seed is an unrelated sequence. */
  seed(seed: number, stream = 0): this {
    this.#state.set([stream, seed % TWO_TO_32, Math.floor(seed / TWO_TO_32), 1]);
    for (let drawn = 0; drawn < WARM_UP_DRAWS; drawn++) this.next();
    return this;
  }

  /** Carries on with a private copy of its state, so that the memory that it was in can be used for something else. */
  detach(): void {
    this.#state = this.#state.slice();
  }

  next(): number {
    return (draw(this.#state) >>> 0) / TWO_TO_32;
  }

  int(bound: number): number {
    if (!(bound >= 1)) throw invalidOption('the bound of random.int()', 'at least 1', bound);
    const scaled = ((draw(this.#state) >>> 0) / TWO_TO_32) * bound;
    // Truncating is the quicker way to round down, where the number fits.
    return bound <= TWO_TO_31 ? scaled | 0 : Math.floor(scaled);
  }

  pick<T>(choices: readonly T[]): T | undefined {
    return choices[(((draw(this.#state) >>> 0) / TWO_TO_32) * choices.length) >>> 0];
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
