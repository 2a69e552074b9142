import { createItem } from './creation.js';
import type { Engine } from './engine.js';
import { HolderWord, NONE, PersonWord } from './memory/layout.js';
import { type Outcome, type Refusal, refuse } from './memory/refusal.js';
import type { Store } from './memory/store.js';
import { chestMisuse } from './open-chest.js';
import { ItemSubject, lockedHolder, PersonSubject, type Scope, whole } from './rule-subjects.js';
import { badRule } from './rules/bad-rule.js';
import type { Command, RuleHolder, RuleItem } from './rules/rules.js';

/** Whom a command concerns, besides its actor. */
export interface Parties {
  /** Places and people. */
  readonly others: readonly number[];
  readonly locksPlace: boolean;
}

/** A running command, as the engine and the front ends see it. Rules see only its `Command` side. */
export class Transaction implements Command, Scope {
  readonly engine: Engine;
  readonly actor: PersonSubject;
  readonly rules: Command['rules'];
  readonly lines: string[] = [];
  isOpen = true;
  /** Set by `refuse`, so that a rule which forgets to return its refusal is refused all the same. */
  refusal: Refusal | undefined;

  constructor(engine: Engine, actor: number) {
    this.engine = engine;
    this.actor = new PersonSubject(this, actor);
    this.rules = engine.rules.tables;
  }

  readonly print = (line: string): void => {
    this.lines.push(String(line));
  };

  readonly refuse = (reason: string): Refusal => {
    this.refusal = refuse(String(reason));
    return this.refusal;
  };

  readonly createItem = (kind: string, name: string, holder: RuleHolder): RuleItem => {
    const { rules } = this.engine;
    const number = rules.items.numberOf(String(kind));
    if (number === undefined) throw badRule(rules.items.describeUnknown('item', kind));
    if (typeof name !== 'string' || name === '') throw badRule('a new item needs a name');
    const address = lockedHolder(this, holder);
    const item = whole(this, () => createItem(this.engine, number, name, rules.startingValue(number), address));
    return new ItemSubject(this, item);
  };
}

/** `address` if it is above `floor` and below `best`, and else `best`. */
function lowestAbove(floor: number, best: number, address: number): number {
  return address > floor && address < best ? address : best;
}

/** Takes the parties' locks, in the fixed order. Only the lock of an open chest can be held already. */
function lockParties(store: Store, actor: number, { others, locksPlace }: Parties): void {
  const { depth } = store;
  const { end, people } = store.layout;
  for (;;) {
    // A place comes before a person, so the actor's is read without their lock, and checked once that is held.
    const place = locksPlace ? store.read(actor + PersonWord.place) : NONE;
    // Addresses are in the same order as locks. With so few, picking each next one beats sorting a list.
    for (let last = NONE; ; ) {
      let holder = lowestAbove(last, lowestAbove(last, end, place), actor);
      for (const other of others) holder = lowestAbove(last, holder, other);
      if (holder === end) break;
      last = holder;
      const lock = store.read(holder + HolderWord.lock);
      if (store.holds(lock)) continue;
      if (depth > 0 && holder < people) {
        throw chestMisuse("a command that locks another place can't run while a chest is open");
      }
      store.lock(lock);
    }
    if (!locksPlace || store.read(actor + PersonWord.place) === place) return;
    store.unlockTo(depth);
  }
}

/** Locks the parties and runs `work` as one command of `actor`'s. */
export function transact<Details>(
  engine: Engine,
  actor: number,
  parties: Parties,
  work: (transaction: Transaction) => Outcome<Details>,
): Outcome<Details> {
  const transaction = new Transaction(engine, actor);
  try {
    return engine.store.atomically(() => {
      lockParties(engine.store, actor, parties);
      const outcome = work(transaction);
      return transaction.refusal ?? outcome;
    });
  } finally {
    transaction.isOpen = false;
  }
}
