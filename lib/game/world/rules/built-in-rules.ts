import { type CommandRule, defineRules, type Rules } from './rules.js';
import { type Side, trade } from './shops.js';

/** The kind of a place that names none. */
export const DEFAULT_PLACE_KIND = 'town';
/** The kind of a person that names none, and of every player. */
export const DEFAULT_PERSON_KIND = 'traveller';

function dealing(side: Side): CommandRule<{ item: 'words'; shop: 'person' }> {
  return {
    args: { item: 'words', shop: 'person' },
    locksPlace: false,
    run(command, { item, shop }) {
      const outcome = trade(command, side, shop, item, (seller) => seller.find(item));
      return outcome.ok ? undefined : outcome;
    },
  };
}

/** The rules of every world. They are a rules module like any user's. */
export const BUILT_IN_RULES: Rules = defineRules({
  items: {
    armor: { value: 5 },
    weapon: { value: 10 },
    iron: { value: 3 },
    wood: {
      value: 2,
      onDrop(item) {
        if (item.value > 0) item.value--;
      },
    },
  },
  places: {
    town: {},
    forest: { gather: { needs: 'weapon', yields: 'wood' } },
    mine: { gather: { needs: 'armor', yields: 'iron' } },
  },
  people: {
    traveller: { travels: true },
    shopkeeper: { shop: true },
    merchant: { travels: true, shop: true },
  },
  recipes: {
    weapon: { needs: ['iron', 'wood'] },
    armor: { needs: ['iron'] },
  },
  commands: {
    inventory: {
      locksPlace: false,
      run({ actor, print }) {
        if (actor.itemCount === 0) print('empty');
        for (const item of actor.items) print(item.name);
      },
    },
    money: {
      locksPlace: false,
      run: ({ actor, print }) => print(String(actor.money)),
    },
    pickup: {
      run({ actor }) {
        for (const item of actor.place.items) item.moveTo(actor);
      },
    },
    drop: {
      run({ actor }) {
        for (const item of actor.items) actor.drop(item);
      },
    },
    travel: {
      args: { place: 'place' },
      locksPlace: false,
      run({ actor, rules, refuse }, { place }) {
        if (!rules.people[actor.kind]?.travels) return refuse(`${actor.name} is a ${actor.kind}, who doesn't travel`);
        return actor.moveTo(place);
      },
    },
    buy: dealing('buy'),
    sell: dealing('sell'),
    gather: {
      args: { name: 'word' },
      locksPlace: false,
      run({ actor, rules, refuse, createItem }, { name }) {
        const { place } = actor;
        const source = rules.places[place.kind]?.gather;
        if (source === undefined) return refuse(`there is nothing to gather in a ${place.kind}`);
        if (source.needs !== undefined && !actor.has(source.needs)) {
          return refuse(`gathering in a ${place.kind} needs an item of the kind ${source.needs}`);
        }
        createItem(source.yields, name, actor);
        return undefined;
      },
    },
    craft: {
      args: { kind: 'word?', name: 'word' },
      locksPlace: false,
      run({ actor, rules, refuse, createItem }, { kind, name }) {
        const { recipes } = rules;
        const isCarried = (need: string): boolean => actor.has(need);
        const product =
          kind?.toLowerCase() ?? Object.keys(recipes).find((each) => recipes[each]?.needs.every(isCarried));
        if (product === undefined) return refuse(`${actor.name} has the ingredients of no recipe`);
        const needs = recipes[product]?.needs;
        if (needs === undefined) return refuse(`there is no recipe for "${kind}"`);
        if (!needs.every(isCarried)) {
          const missing = needs.filter((need) => !isCarried(need));
          return refuse(`to craft ${product}, ${actor.name} still needs ${missing.join(' and ')}`);
        }
        createItem(product, name, actor);
        return undefined;
      },
    },
  },
});
