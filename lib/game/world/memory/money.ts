// Every change of money. The caller holds the locks of the holders concerned.
import { HolderWord, PersonWord } from './layout.js';
import { ThrownRefusal } from './refusal.js';
import type { Store } from './store.js';

export const STARTING_MONEY = 100;

function tooMuch(): ThrownRefusal {
  return new ThrownRefusal('that is more money than can be counted exactly');
}

export function moneyOf(store: Store, person: number): number {
  return store.readNumber(person + PersonWord.money);
}

/** Moves money between two people. Funds are never checked. */
export function pay(store: Store, payer: number, payee: number, amount: number): void {
  if (!store.addToSums(payer + PersonWord.money, -amount, payee + PersonWord.money, amount)) throw tooMuch();
}

/** Gives a person new money, and books it to the holder that it came from so that the audit can account for it. */
export function mint(store: Store, source: number, person: number, amount: number): void {
  if (!store.addToSums(source + HolderWord.minted, amount, person + PersonWord.money, amount)) throw tooMuch();
}
