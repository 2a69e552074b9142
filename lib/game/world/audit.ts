// Recounts the world from raw memory, trusting none of the counts that the commands keep.
import type { Engine } from './engine.js';
import { holdersOf } from './memory/holders.js';
import { DESTROYED, Header, HolderWord, ItemWord, isItem, isPerson, itemAt, NONE } from './memory/layout.js';
import { countOfKind } from './memory/lists.js';
import { moneyOf, STARTING_MONEY } from './memory/money.js';

/** Whether every item is in exactly one list and all money is accounted for. */
export interface Audit {
  readonly ok: boolean;
  /** The first 100 faults, each as a sentence, and then how many more there are. */
  readonly problems: readonly string[];
}

const MOST_PROBLEMS = 100;

type Report = (problem: string) => void;

function describeItem({ texts, views }: Engine, item: number): string {
  return `item ${views.itemId(item)} (${texts.field(item + ItemWord.name)})`;
}

/** Walks one list, and notes in `foundIn`, by each item's index, whose list it is in. */
function auditList(engine: Engine, holder: number, foundIn: Int32Array, report: Report): void {
  const { store, directory, rules } = engine;
  const list = (of = holder): string => `the list of ${directory.nameOf(of)}`;
  const kinds = new Array<number>(rules.items.names.length + 1).fill(0);
  let count = 0;
  let previous = holder;
  for (let item = store.read(holder + HolderWord.head); item !== holder; item = store.read(item + ItemWord.next)) {
    const index = (item - store.layout.items) / ItemWord.size;
    const earlier = foundIn[index];
    if (earlier !== NONE) {
      if (item !== NONE && !isItem(store.layout, item)) report(`${list()} runs into ${list(item)}`);
      else if (earlier === undefined) report(`${list()} leads to something that is no item`);
      else if (earlier === holder) report(`${list()} runs in a circle at ${describeItem(engine, item)}`);
      else report(`${describeItem(engine, item)} is in both ${list(earlier)} and ${list()}`);
      return;
    }
    foundIn[index] = holder;
    if (store.read(item + ItemWord.holder) !== holder) {
      report(`${describeItem(engine, item)} is in ${list()} but is marked as held elsewhere`);
    }
    if (store.read(item + ItemWord.previous) !== previous) {
      report(`${describeItem(engine, item)} has a broken back link in ${list()}`);
    }
    const kind = store.read(item + ItemWord.kind);
    kinds[kind] = (kinds[kind] ?? 0) + 1;
    count++;
    previous = item;
  }
  if (store.read(holder + HolderWord.tail) !== previous) report(`${list()} doesn't end where it claims to`);
  const claimed = store.read(holder + HolderWord.count);
  if (claimed !== count) report(`${list()} claims ${claimed} items but has ${count}`);
  if (!isPerson(store.layout, holder)) return;
  for (let kind = 1; kind < kinds.length; kind++) {
    if (countOfKind(store, holder, kind) !== kinds[kind]) report(`${list()} miscounts its ${rules.items.nameOf(kind)}`);
  }
}

function auditItems(engine: Engine, holders: readonly number[], report: Report): void {
  const { store } = engine;
  const foundIn = new Int32Array(store.read(Header.items));
  for (const holder of holders) auditList(engine, holder, foundIn, report);
  foundIn.forEach((holder, index) => {
    const item = itemAt(store.layout, index);
    if (holder !== NONE || store.read(item + ItemWord.holder) === DESTROYED) return;
    report(`${describeItem(engine, item)} is in no list`);
  });
}

function auditMoney({ store }: Engine, holders: readonly number[], people: readonly number[], report: Report): void {
  // Each balance is exact, but their sum need not be a safe integer.
  const sum = (amounts: number[]): bigint | undefined =>
    amounts.every(Number.isInteger) ? amounts.reduce((total, amount) => total + BigInt(amount), 0n) : undefined;
  const held = sum(people.map((person) => moneyOf(store, person)));
  const minted = holders.map((holder) => store.readNumber(holder + HolderWord.minted));
  const expected = sum([people.length * STARTING_MONEY, ...minted.filter((amount) => amount !== 0)]);
  if (held === undefined || expected === undefined) report('some amount of money is not a whole number');
  else if (held !== expected)
    report(`people hold ${held} money, but the starting money and all pay-outs make ${expected}`);
}

/** Audits a world in which no command is running. */
export function audit(engine: Engine): Audit {
  const problems: string[] = [];
  let faults = 0;
  const report: Report = (problem) => {
    if (++faults <= MOST_PROBLEMS) problems.push(problem);
  };
  const { places, people, puzzles } = holdersOf(engine.store);
  const holders = [...places, ...people, ...puzzles];
  auditMoney(engine, holders, people, report);
  auditItems(engine, holders, report);
  if (faults > MOST_PROBLEMS) problems.push(`and ${faults - MOST_PROBLEMS} more`);
  return { ok: faults === 0, problems };
}
