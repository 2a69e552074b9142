// The rules of trading once more, in plain objects on one thread, sharing no code with the engine.
const VALUES = { armor: 5, weapon: 10, iron: 3, wood: 2 };
const SOURCES = { forest: ['weapon', 'wood'], mine: ['armor', 'iron'] };
const RECIPES = { weapon: ['iron', 'wood'], armor: ['iron'] };

const newItem = (kind, name) => ({ name, kind, value: VALUES[kind] });
const has = (person, kind) => person.items.some((item) => item.kind === kind);

/** Each method gives the lines that it prints, or undefined if it is illegal. */
export class Model {
  places = new Map();
  people = new Map();

  execute([first, second, ...rest]) {
    if (first === 'create') return this.#create(second, rest);
    const person = this.people.get(first);
    return person && this.#act(person, this.places.get(person.place), second, rest);
  }

  #create(what, words) {
    if (words.length !== (what === 'item' ? 3 : 2)) return undefined;
    const place = this.places.get(words.at(-1));
    if (what === 'location') {
      if (place || !['town', 'forest', 'mine'].includes(words[0])) return undefined;
      this.places.set(words[1], { name: words[1], kind: words[0], items: [] });
    } else if (what === 'item') {
      if (!place || !(words[0] in VALUES)) return undefined;
      place.items.push(newItem(words[0], words[1]));
    } else {
      if (!place || this.people.has(words[0])) return undefined;
      if (!['traveller', 'shopkeeper', 'merchant'].includes(what)) return undefined;
      this.people.set(words[0], { name: words[0], kind: what, place: place.name, money: 100, items: [] });
    }
    return [];
  }

  #act(person, place, command, words) {
    switch (`${command} ${words.length}`) {
      case 'money 0':
        return [String(person.money)];
      case 'inventory 0':
        return person.items.length === 0 ? ['empty'] : person.items.map(({ name }) => name);
      case 'pickup 0':
        person.items.push(...place.items.splice(0));
        return [];
      case 'drop 0':
        for (const item of person.items) if (item.kind === 'wood') item.value = Math.max(0, item.value - 1);
        place.items.push(...person.items.splice(0));
        return [];
      case 'travel 1':
        if (person.kind === 'shopkeeper' || !this.places.has(words[0])) return undefined;
        person.place = words[0];
        return [];
      case 'buy 2':
      case 'sell 2':
        return this.#trade(person, this.people.get(words[1]), command === 'buy', words[0]);
      case 'gather 1': {
        const [tool, product] = SOURCES[place.kind] ?? [];
        return has(person, tool) ? this.#give(person, product, words[0]) : undefined;
      }
      case 'craft 1':
      case 'craft 2': {
        const wanted = words.length === 2 ? [words[0]] : ['weapon', 'armor'];
        const product = wanted.find((kind) => RECIPES[kind]?.every((need) => has(person, need)));
        return product && this.#give(person, product, words.at(-1));
      }
      default:
        return undefined;
    }
  }

  #give(person, kind, name) {
    person.items.push(newItem(kind, name));
    return [];
  }

  #trade(customer, shop, isBuying, name) {
    if (!shop || shop.kind === 'traveller' || shop === customer || shop.place !== customer.place) return undefined;
    const [seller, buyer] = isBuying ? [shop, customer] : [customer, shop];
    const at = seller.items.findLastIndex((item) => item.name === name);
    if (at < 0) return undefined;
    const [item] = seller.items.splice(at, 1);
    const price = isBuying ? item.value : Math.floor(item.value / 2);
    buyer.items.push(item);
    buyer.money -= price;
    seller.money += price;
    return [];
  }
}
