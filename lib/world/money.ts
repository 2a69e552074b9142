// Every change of money. The caller holds the locks of the holders concerned.
import { HolderWord, PersonWord } from './layout.js';
import { Halt } from './refusal.js';
import type { Store } from './store.js';

export const STARTING_MONEY = 100;

function change(store: Store, address: number, amount: number): void {
  const sum = store.readNumber(address) + amount;
  if (Math.abs(sum) > Number.MAX_SAFE_INTEGER) throw new Halt('that is more money than can be counted exactly');
  store.writeNumber(address, sum);
}

export function moneyOf(store: Store, person: number): number {
  return store.readNumber(person + PersonWord.money);
}

/** Moves money between two people. Funds are never checked. */
export function pay(store: Store, payer: number, payee: number, amount: number): void {
  change(store, payer + PersonWord.money, -amount);
  change(store, payee + PersonWord.money, amount);
}

/** Gives a person new money, and books it to the holder that it came from so that the audit can account for it. */
export function mint(store: Store, source: number, person: number, amount: number): void {
  change(store, source + HolderWord.minted, amount);
  change(store, person + PersonWord.money, amount);
}
