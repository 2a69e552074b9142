// Every change of money. The caller holds the locks of the holders concerned.
import { HolderWord, PersonWord } from './layout.js';
import { Halt } from './refusal.js';
import type { Store } from './store.js';

export const STARTING_MONEY = 100;

/** Adds an amount to one sum of money, and `otherAmount` to another. */
function change(store: Store, sum: number, amount: number, otherSum: number, otherAmount: number): void {
  store.save(sum, sum + 1, otherSum, otherSum + 1);
  store.overwriteNumber(sum, exact(store.readNumber(sum) + amount));
  store.overwriteNumber(otherSum, exact(store.readNumber(otherSum) + otherAmount));
}

function exact(money: number): number {
  if (Math.abs(money) > Number.MAX_SAFE_INTEGER) throw new Halt('that is more money than can be counted exactly');
  return money;
}

export function moneyOf(store: Store, person: number): number {
  return store.readNumber(person + PersonWord.money);
}

/** Moves money between two people. Funds are never checked. */
export function pay(store: Store, payer: number, payee: number, amount: number): void {
  change(store, payer + PersonWord.money, -amount, payee + PersonWord.money, amount);
}

/** Gives a person new money, and books it to the holder that it came from so that the audit can account for it. */
export function mint(store: Store, source: number, person: number, amount: number): void {
  change(store, source + HolderWord.minted, amount, person + PersonWord.money, amount);
}
