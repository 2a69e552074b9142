// What a hunter can do besides using chests and exits. All of it goes through the rules table.
import { type CommandOutcome, parseCommand } from './commands.js';
import { type DealOutcome, type ItemOutcome, nameOfGiven, notCarried } from './hunt-rules.js';
import type { Hunter } from './hunter.js';
import { HolderWord, isItem, NONE, PersonWord } from './memory/layout.js';
import { type Outcome, refuse } from './memory/refusal.js';
import { ItemSubject, PersonSubject } from './rule-subjects.js';
import { priceOf, pricingOf, type Side, trade } from './rules/shops.js';
import { type Transaction, transact } from './transaction.js';
import type { Item } from './views.js';

const AT_CHEST = { others: [], locksPlace: true } as const;

function subjectOf(transaction: Transaction, given: Item, holder: number): ItemSubject | undefined {
  const item = transaction.engine.views.locate(given, holder);
  return item === NONE ? undefined : new ItemSubject(transaction, item);
}

/** Buys an item from the shop with this name, or sells one to it. */
export function deal(hunter: Hunter, side: Side, given: Item, shopName: string): DealOutcome {
  const { directory, views } = hunter.engine;
  const shop = directory.person(shopName);
  if (shop === NONE) return refuse(`there is no person called "${shopName}"`);
  return hunter.act({ others: [shop], locksPlace: false }, (transaction) => {
    const item = subjectOf(transaction, given, side === 'buy' ? shop : hunter.person);
    const outcome = trade(transaction, side, new PersonSubject(transaction, shop), nameOfGiven(given), () => item);
    return outcome.ok ? { ok: true, item: views.item((item as ItemSubject).address), price: outcome.price } : outcome;
  });
}

/** What a shop asks for an item of its own, or offers for one of the hunter's. It changes nothing. */
export function quote(hunter: Hunter, given: Item, shopName: string): number | undefined {
  const address = hunter.engine.directory.person(shopName);
  if (address === NONE) return undefined;
  let price: number | undefined;
  transact(hunter.engine, hunter.person, { others: [address], locksPlace: false }, (transaction) => {
    const shop = new PersonSubject(transaction, address);
    const pricing = pricingOf(transaction, shop);
    const stocked = subjectOf(transaction, given, address);
    const item = stocked ?? subjectOf(transaction, given, hunter.person);
    if (pricing && item)
      price = priceOf(pricing, stocked ? 'buy' : 'sell', { item, shop, customer: transaction.actor });
    return refuse('whatever the pricing changed is undone');
  });
  return price;
}

/** Drops one item into the chest, for no money. */
export function drop(hunter: Hunter, given: Item): Outcome {
  return hunter.act(AT_CHEST, (transaction) => {
    const item = subjectOf(transaction, given, hunter.person);
    if (item === undefined) return notCarried(given);
    transaction.actor.drop(item);
    return { ok: true };
  });
}

/** Picks one chosen item out of the chest. */
export function pickUp(hunter: Hunter, given: Item): ItemOutcome {
  return hunter.act(AT_CHEST, (transaction) => {
    const item = subjectOf(transaction, given, hunter.place);
    if (item === undefined) return refuse(`there is no ${nameOfGiven(given)} here`);
    item.moveTo(transaction.actor);
    return { ok: true, item: hunter.engine.views.item(item.address) };
  });
}

/** Runs a command of the rules table, given as its name and arguments. */
export function execute(hunter: Hunter, name: string, words: readonly string[]): CommandOutcome {
  const parsed = parseCommand(hunter.engine, name, words);
  return parsed.ok ? hunter.act(parsed, parsed.run) : parsed;
}

/** Runs a command that makes one item for the hunter, and gives that item. */
function produce(hunter: Hunter, name: string, words: readonly string[]): ItemOutcome {
  const parsed = parseCommand(hunter.engine, name, words);
  if (!parsed.ok) return parsed;
  return hunter.act(parsed, (transaction) => {
    const outcome = parsed.run(transaction);
    if (!outcome.ok) return outcome;
    const { store, views } = hunter.engine;
    const newest = store.read(hunter.person + HolderWord.tail);
    // Under lock `none`, somebody may have emptied the list already.
    return isItem(store.layout, newest) ? { ok: true, item: views.newItem(newest) } : refuse('the item is gone');
  });
}

/** Gathers at the hunter's place. The item is called after its kind unless a name is given. */
export function gather(hunter: Hunter, name?: string): ItemOutcome {
  const { rules, views } = hunter.engine;
  const yields = rules.tables.places[views.place(hunter.place).kind]?.gather?.yields;
  return produce(hunter, 'gather', [name ?? yields ?? 'nothing']);
}

/** Crafts an item of a kind. It is called after its kind unless a name is given. */
export function craft(hunter: Hunter, kind: string, name?: string): ItemOutcome {
  return produce(hunter, 'craft', [kind, name ?? kind]);
}

/** A shop in the player's place. */
export interface Shop {
  readonly name: string;
  readonly kind: string;
  /** What it has for sale at this moment. */
  readonly items: readonly Item[];
}

/** The shops where the hunter is. `stillPlaying` throws once the world may no longer be touched. */
export function shopsNear({ engine, place }: Hunter, stillPlaying: () => void): Shop[] {
  const { store, directory, rules, views } = engine;
  return directory.shopsAt(place).map((shop) => ({
    name: directory.nameOf(shop),
    kind: rules.people.nameOf(store.read(shop + PersonWord.kind)) ?? '',
    get items(): readonly Item[] {
      stillPlaying();
      store.lockHolder(shop);
      const items = views.items(shop);
      store.unlock();
      return items;
    },
  }));
}
