// The limits of a move in the hunt, which are one sale, one take and then one exit, and what an action gives.
import { describeValue } from '../../errors.js';
import { type Outcome, type Refusal, refuse } from './memory/refusal.js';
import type { Item } from './views.js';

/** An action that took or gave up an item. */
export type ItemOutcome = Outcome<{ readonly item: Item }>;
/** An action that bought or sold an item. */
export type DealOutcome = Outcome<{ readonly item: Item; readonly price: number }>;

/** What a hunter has done in this move, as bits. */
export const enum Did {
  take = 1,
  sale = 2,
  leave = 4,
}

export const LEFT = Object.freeze(refuse('this move is over: you have left'));
export const TOOK = Object.freeze(refuse('you can take only one item in a move'));
export const SOLD = Object.freeze(refuse('you can part with only one item in a move'));
export const FULL = Object.freeze(refuse('your backpack is full'));

/** The name of what a strategy passed for an item, for a refusal. */
export function nameOfGiven(item: Item): string {
  return typeof item?.name === 'string' ? item.name : describeValue(item);
}

export function notCarried(item: Item): Refusal {
  return refuse(`you carry no ${nameOfGiven(item)}`);
}
