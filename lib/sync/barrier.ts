import { checkInteger, checkKeys } from '../errors.js';
import { takePlain } from './arena.js';
import { type Handle, openHandle, type Site, siteOf, toHandle } from './handle.js';
import {
  checkWaitOptions,
  type LocalOptions,
  PRIMITIVE_KEYS,
  Primitive,
  type PrimitiveOptions,
  receivedOptions,
  type WaitOptions,
} from './primitive.js';
import type { Steps, Wait } from './wait.js';

/*
 * A barrier's one word:
 *
 *   bit 0       WAITED
 *   bits 1-12   how many parties have arrived in this round
 *   bits 13-31  the round, which wraps
 */
const STATE = 0;
const BARRIER_WORDS = 1;
const ONE_PARTY = 1 << 1;
const ONE_ROUND = 1 << 13;
const MAX_PARTIES = ONE_ROUND / ONE_PARTY;

const roundOf = (state: number): number => state & -ONE_ROUND;
const arrivedIn = (state: number): number => (state & (ONE_ROUND - ONE_PARTY)) / ONE_PARTY;

/** Options for `new Barrier`. */
export interface BarrierOptions extends PrimitiveOptions {
  /** How many must wait before all go on, from 1 to 4096. */
  readonly parties: number;
}

/** Stands for a `Barrier` in another thread. */
export interface BarrierHandle extends Handle<'Barrier'> {
  readonly parties: number;
}

/** Holds threads or tasks until enough have arrived, round after round. */
export class Barrier extends Primitive {
  /** How many must wait before all go on. */
  readonly parties: number;

  constructor(options: BarrierOptions);
  /** @internal */
  constructor(options: BarrierOptions, received: Site);
  constructor(options: BarrierOptions, received?: Site) {
    checkKeys('the options of a Barrier', options, [...PRIMITIVE_KEYS, 'parties']);
    super('Barrier', received ?? siteOf(takePlain(BARRIER_WORDS)), options);
    this.parties = checkInteger('parties', options.parties, 1, MAX_PARTIES);
  }

  /** The barrier that `handle` stands for. */
  static from(handle: BarrierHandle, options?: LocalOptions): Barrier {
    const site = openHandle('Barrier', handle);
    return new Barrier({ ...receivedOptions(handle, options), parties: handle.parties }, site);
  }

  /** Plain data for `Barrier.from` in any thread. */
  get handle(): BarrierHandle {
    return { ...toHandle('Barrier', this.name, this.site), parties: this.parties };
  }

  /** How many parties are waiting at this moment. */
  get waiting(): number {
    return arrivedIn(this.load(STATE));
  }

  /** Blocks until all parties have arrived, and returns true in the last of them. One that gives up no longer counts. */
  wait(options?: WaitOptions): boolean {
    this.checkBlocking('wait', options);
    return this.block(options, (wait) => this.#pass(wait));
  }

  /** `wait` without blocking. Each waiting task is a party. */
  async waitAsync(options?: WaitOptions): Promise<boolean> {
    checkWaitOptions(options);
    return this.awaitTurn(options, (wait) => this.#pass(wait));
  }

  *#pass(wait: Wait): Steps<boolean> {
    let arrival: number;
    for (;;) {
      arrival = this.load(STATE);
      if (arrivedIn(arrival) < this.parties - 1) {
        if (this.#recount(arrival, ONE_PARTY)) break;
      } else if (this.announce(STATE, arrival, (roundOf(arrival) + ONE_ROUND) | 0)) return true;
    }
    try {
      for (let state = arrival + ONE_PARTY; roundOf(state) === roundOf(arrival); state = this.load(STATE)) {
        yield* this.awaitChange(wait, STATE, state);
      }
    } catch (error) {
      // If the round was completed meanwhile, the others have counted on this party, so it passes too.
      if (this.#withdraw(roundOf(arrival))) throw error;
    }
    return false;
  }

  /** Changes the count and wakes nobody, so WAITED stays as it is. */
  #recount(state: number, change: number): boolean {
    return Atomics.compareExchange(this.site.words, this.site.at + STATE, state, state + change) === state;
  }

  #withdraw(round: number): boolean {
    for (;;) {
      const state = this.load(STATE);
      if (roundOf(state) !== round) return false;
      if (this.#recount(state, -ONE_PARTY)) return true;
    }
  }
}
