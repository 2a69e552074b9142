import { checkInteger, checkKeys } from '../../errors.js';
import { takePlain } from '../core/arena.js';
import { type Handle, openHandle, type Site, siteOf, toHandle } from '../core/handle.js';
import { type Steps, TaskLine, type Wait } from '../core/wait.js';
import {
  checkWaitOptions,
  type LocalOptions,
  PRIMITIVE_KEYS,
  Primitive,
  type PrimitiveOptions,
  receivedOptions,
  type WaitOptions,
} from './primitive.js';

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

/**
 * Holds threads or tasks until enough have arrived, round after round.
 *
 * @example
 * const barrier = new Barrier({ parties: 4 });
 * if (await barrier.waitAsync()) console.log('the last of the four has arrived');
 */
export class Barrier extends Primitive {
  /** How many must wait before all go on. */
  readonly parties: number;
  /** A task that arrived later is in no earlier round, so it has nothing to wake for until those ahead have. */
  readonly #line = new TaskLine(this.site.id);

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
    const arrival = this.#arrive();
    if (arrival === undefined) return true;
    try {
      this.block(options, (wait) => this.#awaitRound(wait, roundOf(arrival), arrival));
    } catch (error) {
      if (this.#withdraw(roundOf(arrival))) throw error;
    }
    return false;
  }

  /** `wait` without blocking. Each waiting task is a party. */
  async waitAsync(options?: WaitOptions): Promise<boolean> {
    checkWaitOptions(options);
    const arrival = this.#arrive();
    if (arrival === undefined) return true;
    try {
      await this.awaitTurn(options, (wait) => this.#awaitRound(wait, roundOf(arrival)), this.#line);
    } catch (error) {
      if (this.#withdraw(roundOf(arrival))) throw error;
    }
    return false;
  }

  /** Counts a party in, and gives the word that it left. The last party begins the next round instead, and gets nothing. */
  #arrive(): number | undefined {
    for (;;) {
      const state = this.load(STATE);
      if (arrivedIn(state) < this.parties - 1) {
        if (this.#recount(state, ONE_PARTY)) return state + ONE_PARTY;
      } else if (this.announce(STATE, state, (roundOf(state) + ONE_ROUND) | 0)) return undefined;
    }
  }

  *#awaitRound(wait: Wait, round: number, recentState?: number): Steps<void> {
    for (let state = recentState ?? this.load(STATE); roundOf(state) === round; state = this.load(STATE)) {
      yield* this.awaitChange(wait, STATE, state);
    }
  }

  /** Changes the count and wakes nobody, so WAITED stays as it is. */
  #recount(state: number, change: number): boolean {
    return Atomics.compareExchange(this.site.words, this.site.at + STATE, state, state + change) === state;
  }

  /** False if the round was completed meanwhile: the others have counted on this party, so it passes too. */
  #withdraw(round: number): boolean {
    for (;;) {
      const state = this.load(STATE);
      // With nobody counted, it is a later round whose number has wrapped.
      if (roundOf(state) !== round || arrivedIn(state) === 0) return false;
      if (this.#recount(state, -ONE_PARTY)) return true;
    }
  }
}
