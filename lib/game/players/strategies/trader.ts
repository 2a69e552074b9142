import type { Shop } from '../../world/dealings.js';
import type { Item } from '../../world/views.js';
import type { Chest, Strategy, Turn } from '../strategy.js';
import { dearest } from './greedy.js';

const TOOLS = ['weapon', 'armor'];
/** It keeps one of each of these, in this order of preference, as far as its slots allow. */
const KIT = [...TOOLS, 'iron', 'wood'];
/** Up to this value, an item goes to a shop if one is at hand. A chest pays more, but may be busy. */
const SHOP_GOODS_VALUE = 10;
/** How often it makes something, or buys stock to sell on, where it could take from the chest. */
const ENTERPRISE = 0.3;

function carries(turn: Turn, kind: string): boolean {
  return turn.backpack.some((item) => item.kind === kind);
}

/** What it can part with. Near the end that is everything, since unsold items score nothing. */
function surplus({ backpack, movesLeft, slots }: Turn): readonly Item[] {
  if (movesLeft <= backpack.length) return backpack;
  const kept = KIT.flatMap((kind) => backpack.find((item) => item.kind === kind) ?? []).slice(0, slots - 1);
  return backpack.filter((item) => !kept.includes(item));
}

function missingTool(turn: Turn, items: readonly Item[]): Item | undefined {
  const wanted = TOOLS.filter((kind) => !carries(turn, kind));
  return wanted.length === 0 ? undefined : items.findLast((item) => wanted.includes(item.kind ?? ''));
}

function buyOrMake(turn: Turn, shop: Shop | undefined): boolean {
  if (turn.backpack.length >= turn.slots || turn.movesLeft <= turn.backpack.length + 1) return false;
  const isKeen = turn.random.next() < ENTERPRISE;
  if (shop !== undefined && (isKeen || !TOOLS.every((kind) => carries(turn, kind)))) {
    const { items } = shop;
    const item = missingTool(turn, items) ?? (isKeen ? items.at(-1) : undefined);
    if (item !== undefined && (turn.price(item, shop) ?? 0) <= item.value && turn.buy(item, shop).ok) return true;
  }
  if (!isKeen) return false;
  return turn.gather().ok || (carries(turn, 'iron') && turn.craft(carries(turn, 'wood') ? 'weapon' : 'armor').ok);
}

function takeFrom(turn: Turn, chest: Chest): void {
  const tool = TOOLS.every((kind) => carries(turn, kind)) ? undefined : missingTool(turn, chest.items);
  if (tool === undefined) chest.take();
  else turn.pickUp(tool);
}

/** Finds itself tools, gathers and crafts with them, and deals with shops as well as chests. */
export const trader: Strategy = {
  move(turn) {
    const shop = turn.random.pick(turn.shops);
    const spare = dearest(surplus(turn));
    const isShopGoods = shop !== undefined && spare !== undefined && spare.value <= SHOP_GOODS_VALUE;
    const hasSold = spare?.value === 0 ? turn.drop(spare).ok : isShopGoods && turn.sell(spare, shop).ok;
    const hasTaken = buyOrMake(turn, shop);
    if (!hasSold || !hasTaken) {
      turn.withChest((chest) => {
        if (!hasSold && spare !== undefined) chest.sell(spare);
        if (!hasTaken) takeFrom(turn, chest);
      });
    }
    turn.go(turn.random.pick(turn.exits));
  },
};
