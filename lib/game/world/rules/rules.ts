// What a rules module is, and what its functions may see and do.
import type { Refusal } from '../memory/refusal.js';

/** An item, inside a rule. Like places and people, it can be used only until its command ends. */
export interface RuleItem {
  readonly id: string;
  readonly name: string;
  readonly kind: string | undefined;
  /** A whole number from 0 to 10^12. It can be assigned. */
  value: number;
  /** Moves it to the end of another list. */
  moveTo(holder: RuleHolder): void;
  /** Takes it out of the world for good. */
  destroy(): void;
}

/** A place or a person, inside a rule: something with a list of items. */
export interface RuleHolder {
  readonly name: string;
  readonly kind: string;
  /** In order of arrival. */
  readonly items: readonly RuleItem[];
  /** The length of `items`, without making the list. */
  readonly itemCount: number;
  /** The last item of that name. */
  find(name: string): RuleItem | undefined;
}

/** A place, inside a rule. Its items are those of its chest. */
export interface RulePlace extends RuleHolder {
  readonly id: string;
}

/** A person, inside a rule. */
export interface RulePerson extends RuleHolder {
  readonly money: number;
  readonly place: RulePlace;
  /** Whether they carry an item of that kind. */
  has(kind: string): boolean;
  /** Whether they are in the same place as `other`. */
  isWith(other: RulePerson): boolean;
  /** Hands over a whole amount of money, going into debt if need be. */
  pay(payee: RulePerson, amount: number): void;
  /** Gains a whole amount of money from nobody, or loses a negative one. The audit accounts for it. */
  earn(amount: number): void;
  /** One of the rules' `counters`, which starts at 0. */
  counter(name: string): number;
  /** Sets a counter to a 32-bit whole number. */
  setCounter(name: string, value: number): void;
  /** Puts them in another place, whatever their kind. */
  moveTo(place: RulePlace): void;
  /** Puts an item of theirs in the chest of their place, and lets its kind react. */
  drop(item: RuleItem): void;
}

/** A kind of item. */
export interface ItemKind {
  /** What a new one is worth. Default: 10. */
  readonly value?: number;
  /** Called after one is dropped, as part of the same command. */
  onDrop?(item: RuleItem): void;
}

/** A kind of place. */
export interface PlaceKind {
  /** The item kind that `gather` yields here, and the kind of tool that it needs, if any. */
  readonly gather?: { readonly needs?: string; readonly yields: string };
}

/** What a shop is asked to put a price on. */
export interface Deal {
  readonly item: RuleItem;
  readonly shop: RulePerson;
  readonly customer: RulePerson;
}

/** A shop's prices: whole numbers, 0 or more. */
export interface Pricing {
  /** What the customer pays. Default: the item's value. */
  sellingPrice?(deal: Deal): number;
  /** What the shop pays. Default: half the value, rounded down. */
  buyingPrice?(deal: Deal): number;
}

/** A kind of person. */
export interface PersonKind {
  /** Whether `travel` works for them. Default: false. */
  readonly travels?: boolean;
  /** Whether others can trade with them: `true` for the default prices, or prices of their own. */
  readonly shop?: boolean | Pricing;
}

/** How an item kind is crafted. */
export interface Recipe {
  /** The item kinds that must be carried. They are kept. */
  readonly needs: readonly string[];
}

/** What each type of argument arrives as. `words` takes all the words that the other arguments leave. */
export interface ArgumentTypes {
  word: string;
  'word?': string | undefined;
  words: string;
  number: number;
  person: RulePerson;
  place: RulePlace;
}

/** A command's arguments by name, in the order in which they are typed. */
export type ArgumentList = Readonly<Record<string, keyof ArgumentTypes>>;

/** The values of a command's arguments, by name. */
export type Arguments<List> = {
  readonly [Name in keyof List]: ArgumentTypes[List[Name] & keyof ArgumentTypes];
};

/** The command that is running. */
export interface Command {
  /** Who gave it. */
  readonly actor: RulePerson;
  /** The kinds and recipes in force: the built-in ones and the module's. Recipes are in the order that `craft` tries. */
  readonly rules: Required<Pick<Rules, 'items' | 'places' | 'people' | 'recipes'>>;
  /** Adds a line to the command's output. */
  readonly print: (line: string) => void;
  /** Makes an item. In a world that is full, the command is refused. */
  readonly createItem: (kind: string, name: string, holder: RuleHolder) => RuleItem;
  /** Refuses the command: all that it has changed is undone. Return the result. */
  readonly refuse: (reason: string) => Refusal;
}

/** A command, typed as `PERSON NAME ARGUMENTS`. The actor and every `person` and `place` argument are locked for it. */
export interface CommandRule<List = ArgumentList> {
  readonly args?: List & ArgumentList;
  /** Whether the actor's place is locked too. Default: true. Turn it off if the chest is neither read nor changed. */
  readonly locksPlace?: boolean;
  /** Does the work, without waiting. If it refuses or throws, or its thread dies, nothing has changed. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a rule that never refuses need not return anything
  run(command: Command, args: Arguments<List>): Refusal | void;
}

/** Additions to the built-in rules. Names are single words, in any letter case. A kind or recipe may be replaced. */
export interface Rules<Commands = Record<string, ArgumentList>> {
  readonly items?: Readonly<Record<string, ItemKind>>;
  readonly places?: Readonly<Record<string, PlaceKind>>;
  readonly people?: Readonly<Record<string, PersonKind>>;
  /** By the item kind that each one makes. */
  readonly recipes?: Readonly<Record<string, Recipe>>;
  /** Numbers that every person has. Keep state in these: a module's variables are neither shared nor undone. */
  readonly counters?: readonly string[];
  readonly commands?: { readonly [Name in keyof Commands]: CommandRule<Commands[Name]> };
}

/**
 * Gives a rules module's default export its types. A plain object works too.
 *
 * @example
 * export default defineRules({
 *   items: { gem: { value: 50 } },
 *   commands: {
 *     // Typed as `Ada tip 5 Bo`.
 *     tip: {
 *       args: { amount: 'number', friend: 'person' },
 *       run({ actor, refuse }, { amount, friend }) {
 *         if (amount < 0) return refuse('that would be theft');
 *         actor.pay(friend, amount);
 *       },
 *     },
 *   },
 * });
 */
export function defineRules<const Commands>(rules: Rules<Commands>): Rules {
  return rules as Rules;
}
