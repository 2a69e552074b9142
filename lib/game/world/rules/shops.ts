import { describeValue } from '../../../errors.js';
import { type Outcome, refuse } from '../memory/refusal.js';
import { badRule, checkSynchronous } from './bad-rule.js';
import type { Command, Deal, Pricing, RuleItem, RulePerson } from './rules.js';

/** Which way a deal goes, for the customer. */
export type Side = 'buy' | 'sell';

const USUAL_PRICES: Pricing = {};

/** The prices of a person who is a shop, and else undefined. */
export function pricingOf({ rules }: Command, person: RulePerson): Pricing | undefined {
  const shop = rules.people[person.kind]?.shop;
  return shop === true ? USUAL_PRICES : shop || undefined;
}

/** What a shop asks or offers. */
export function priceOf(pricing: Pricing, side: Side, deal: Deal): number {
  let price: number;
  if (side === 'buy') price = pricing.sellingPrice ? pricing.sellingPrice(deal) : deal.item.value;
  else price = pricing.buyingPrice ? pricing.buyingPrice(deal) : Math.floor(deal.item.value / 2);
  if (Number.isSafeInteger(price) && price >= 0) return price;
  checkSynchronous("a shop's pricing", price);
  throw badRule(`the price of ${deal.shop.name} must be a whole number of at least 0, not ${describeValue(price)}`);
}

/** The actor buys from a shop or sells to it. `choose` finds the item, which is called `name`, among the seller's. */
export function trade(
  command: Command,
  side: Side,
  shop: RulePerson,
  name: string,
  choose: (seller: RulePerson) => RuleItem | undefined,
): Outcome<{ readonly item: RuleItem; readonly price: number }> {
  const customer = command.actor;
  const pricing = pricingOf(command, shop);
  if (pricing === undefined) return refuse(`${shop.name} is not a shop`);
  if (shop.name === customer.name) return refuse(`${shop.name} can't trade with themselves`);
  if (!customer.isWith(shop)) return refuse(`${customer.name} and ${shop.name} are not in the same place`);
  const seller = side === 'buy' ? shop : customer;
  const buyer = side === 'buy' ? customer : shop;
  const item = choose(seller);
  if (item === undefined) return refuse(`${seller.name} has no ${name}`);
  const price = priceOf(pricing, side, { item, shop, customer });
  buyer.pay(seller, price);
  item.moveTo(buyer);
  return { ok: true, item, price };
}
