// Adds gems and the caves that yield them, two commands, and a shop whose prices can be talked down.
//   chestlock trade --rules examples/rules/bazaar.js examples/scripts/bazaar.txt
import { defineRules } from 'chestlock';

/** Each round of haggling is worth a tenth of an item's value. A round more than this, and the offer is withdrawn. */
const PATIENCE = 3;

/** Uses the customer's haggling up, and gives what it is worth on this item. */
function concession({ item, customer }) {
  const rounds = customer.counter('haggled');
  customer.setCounter('haggled', 0);
  return Math.floor((item.value * rounds) / 10);
}

export default defineRules({
  items: { gem: { value: 50 } },
  places: { cave: { gather: { needs: 'weapon', yields: 'gem' } } },
  people: {
    haggler: {
      shop: {
        sellingPrice: (deal) => deal.item.value - concession(deal),
        buyingPrice: (deal) => Math.floor(deal.item.value / 2) + concession(deal),
      },
    },
  },
  // A variable of this module would be one thread's own. A counter is shared, locked and undone like money.
  counters: ['haggled'],
  commands: {
    haggle: {
      args: { shop: 'person' },
      locksPlace: false,
      run({ actor, print, refuse }, { shop }) {
        if (shop.kind !== 'haggler') return refuse(`${shop.name} doesn't haggle`);
        if (!actor.isWith(shop)) return refuse(`${shop.name} isn't here`);
        const rounds = (actor.counter('haggled') + 1) % (PATIENCE + 1);
        actor.setCounter('haggled', rounds);
        print(rounds === 0 ? `${shop.name} withdraws the offer` : `${shop.name} gives way by ${rounds * 10}%`);
      },
    },
    give: {
      args: { item: 'words', friend: 'person' },
      locksPlace: false,
      run({ actor, refuse }, { item, friend }) {
        const gift = actor.find(item);
        if (gift === undefined) return refuse(`${actor.name} has no ${item}`);
        if (!actor.isWith(friend)) return refuse(`${friend.name} isn't here`);
        gift.moveTo(friend);
      },
    },
  },
});
