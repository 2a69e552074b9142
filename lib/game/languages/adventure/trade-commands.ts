// Shops, gathering and crafting. These only fill in the words that a player leaves out: the rules table does the rest.
import { parseCommand } from '../../world/commands.js';
import { quote } from '../../world/dealings.js';
import { type Outcome, refuse } from '../../world/memory/refusal.js';
import type { Side } from '../../world/rules/shops.js';
import { transact } from '../../world/transaction.js';
import { choose } from './choose.js';
import { did, listOf, type Reply, refused, tell } from './reply.js';
import type { Named, Scene, Thing } from './scene.js';
import { fold } from './vocabulary.js';

/** An item, and the shop with which it would be traded. */
interface Offer extends Thing {
  readonly shop: Named;
}

const WORDING = {
  buy: { preposition: 'from', done: 'Bought', heading: 'sells', missing: 'there is no % for sale here' },
  sell: { preposition: 'to', done: 'Sold', heading: 'would pay', missing: 'you carry no %' },
} as const;

function offersOf(scene: Scene, side: Side, shops: readonly Named[]): Offer[] {
  return shops.flatMap((shop) =>
    (side === 'buy' ? scene.thingsOf(shop.address) : scene.carried).map((thing) => ({ ...thing, shop })),
  );
}

/** What the shops in the room have for sale. */
export function wares(scene: Scene): Thing[] {
  return offersOf(scene, 'buy', scene.shops);
}

export function money({ hunter }: Scene): Reply {
  return tell(`You have ${hunter.money} money.`);
}

function priceList(scene: Scene, side: Side, shop: Named): string[] {
  const offers = offersOf(scene, side, [shop]);
  if (offers.length === 0) return [`${side === 'buy' ? `${shop.name} has` : 'You have'} nothing to sell.`];
  const lines = offers.map(({ name, item }) => `  ${name}: ${quote(scene.hunter, item, shop.name)}`);
  return [`${shop.name} ${WORDING[side].heading}:`, ...lines];
}

/** Splits `ITEM`, `ITEM SHOP` or `ITEM FROM SHOP` into the item's words and the shops that may be meant. */
function splitOffShop(side: Side, words: readonly string[], shops: Named[]): [readonly string[], Named[]] {
  for (const shop of shops) {
    const start = words.length - fold(shop.name).split(' ').length;
    if (start < 0 || fold(words.slice(start).join(' ')) !== fold(shop.name)) continue;
    const hasPreposition = words[start - 1]?.toLowerCase() === WORDING[side].preposition;
    return [words.slice(0, start - Number(hasPreposition)), [shop]];
  }
  return [words, shops];
}

/** Runs a command of the rules table, and gives how much money changed hands. */
function run(scene: Scene, name: string, words: readonly string[]): Outcome<{ price: number }> {
  const { engine, hunter } = scene;
  const parsed = parseCommand(engine, name, words);
  if (!parsed.ok) return parsed;
  return transact(engine, hunter.person, parsed, (transaction) => {
    const before = transaction.actor.money;
    const outcome = parsed.run(transaction);
    return outcome.ok ? { ok: true, price: Math.abs(transaction.actor.money - before) } : outcome;
  });
}

/** BUY or SELL. With no item it lists the prices. */
export function deal(scene: Scene, side: Side, typed: readonly string[]): Reply {
  const [words, shops] = splitOffShop(side, typed, scene.shops);
  if (shops.length === 0) return tell('There is no shop here.');
  if (words.length === 0) return { lines: shops.flatMap((shop) => priceList(scene, side, shop)), isMove: false };
  const { preposition, done, missing } = WORDING[side];
  // The last offer wins, so the first shop goes last.
  const choice = choose(scene, offersOf(scene, side, shops.toReversed()), words, missing);
  if (!choice.ok) return refused(choice);
  const { name, shop } = choice.chosen;
  const outcome = run(scene, side, [name, shop.name]);
  if (!outcome.ok) return refused(outcome);
  return did(`${done}: ${name}, ${preposition} ${shop.name} for ${outcome.price}.`, ...money(scene).lines);
}

/** Makes an item. Exits know their keys by name, so a player who could choose any name could forge them. */
function make(
  scene: Scene,
  command: string,
  words: readonly string[],
  kind: string | undefined,
): Outcome<{ name: string }> {
  const name = words.at(-1) as string;
  if (name !== kind && scene.keys.has(name)) return refuse(`${name} has to be found: choose another name`);
  const outcome = run(scene, command, words);
  return outcome.ok ? { ok: true, name } : outcome;
}

export function gather(scene: Scene, words: readonly string[]): Reply {
  const yields = scene.yieldOf(scene.hunter.place);
  if (yields === undefined) return tell('There is nothing to gather here.');
  const name = words.join(' ') || yields;
  const { items } = scene.engine.rules;
  const kind = items.numberOf(name);
  if (kind !== undefined && kind !== items.numberOf(yields)) return tell(`You can gather only ${yields} here.`);
  const outcome = make(scene, 'gather', [kind === undefined ? name : yields], yields);
  return outcome.ok ? did(`Gathered: ${outcome.name}.`) : refused(outcome);
}

/** `CRAFT [KIND] [NAME]`. With no words it lists the recipes. */
export function craft(scene: Scene, words: readonly string[]): Reply {
  const { recipes } = scene.engine.rules.tables;
  const first = words[0]?.toLowerCase();
  if (first === undefined) {
    const lines = Object.entries(recipes).map(([kind, { needs }]) => `  ${kind}: ${listOf(needs, 'and') || 'nothing'}`);
    return tell('Craft what? Each needs:', ...lines);
  }
  const isKind = recipes[first] !== undefined;
  const outcome = isKind
    ? make(scene, 'craft', [first, words.slice(1).join(' ') || first], first)
    : make(scene, 'craft', [words.join(' ')], undefined);
  return outcome.ok ? did(`Crafted: ${outcome.name}.`) : refused(outcome);
}
