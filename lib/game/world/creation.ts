// Creates places, people and items. A place or person is written beyond the header's count, and published by one last
// write that raises the count. The directory takes no lock but reads only below the count, so it never finds half of
// one.
import type { Engine } from './engine.js';
import {
  Header,
  HolderWord,
  ItemWord,
  itemAt,
  PersonWord,
  PlaceWord,
  personAt,
  placeAt,
  TextWord,
} from './memory/layout.js';
import { append, startList } from './memory/lists.js';
import { STARTING_MONEY } from './memory/money.js';
import { ThrownRefusal } from './memory/refusal.js';
import type { Store } from './memory/store.js';

function nextIndex(store: Store, counter: Header, capacity: number, what: string): number {
  store.lockRegistry();
  const index = store.read(counter);
  if (index >= capacity) throw new ThrownRefusal(`the world is full: it has room for ${capacity} ${what}`);
  return index;
}

/** Makes a place with no exits, whose id must be free, and commits. */
export function createPlace({ store, texts }: Engine, kind: number, id: string, name = id): number {
  const index = nextIndex(store, Header.places, store.layout.capacity.places, 'places');
  const place = placeAt(store.layout, index);
  const idText = texts.intern(id);
  store.clear(place, PlaceWord.size);
  startList(store, place);
  store.overwrite(place + HolderWord.lock, index);
  store.overwrite(place + HolderWord.name, name === id ? idText : texts.intern(name));
  store.overwrite(place + PlaceWord.id, idText);
  store.overwrite(place + PlaceWord.kind, kind);
  store.overwrite(place + PlaceWord.hasPlainExits, 1);
  store.overwrite(idText + TextWord.place, place);
  store.publish(Header.places, index + 1);
  return place;
}

/** Makes a person, whose name must be free, and commits. */
export function createPerson({ store, texts, rules }: Engine, kind: number, name: string, place: number): number {
  const { layout } = store;
  const index = nextIndex(store, Header.people, layout.capacity.people, 'people');
  const person = personAt(layout, index);
  const nameText = texts.intern(name);
  store.clear(person, layout.personSize);
  startList(store, person);
  store.overwrite(person + HolderWord.lock, layout.capacity.places + index);
  store.overwrite(person + HolderWord.name, nameText);
  store.overwrite(person + PersonWord.place, place);
  store.overwrite(person + PersonWord.kind, kind);
  store.writeNumber(person + PersonWord.money, STARTING_MONEY);
  store.overwrite(nameText + TextWord.person, person);
  if (rules.isShop(kind)) store.noteShopMove();
  store.publish(Header.people, index + 1);
  return person;
}

/** Makes an item in the list of a holder whose lock is held. It is part of the current command, and undone with it. */
export function createItem(
  { store, texts }: Engine,
  kind: number,
  name: string,
  value: number,
  holder: number,
): number {
  const index = nextIndex(store, Header.items, store.layout.capacity.items, 'items');
  const item = itemAt(store.layout, index);
  const nameText = texts.intern(name);
  store.clear(item, ItemWord.size);
  store.overwrite(item + ItemWord.kind, kind);
  store.overwrite(item + ItemWord.name, nameText);
  store.overwrite(item + ItemWord.id, -store.read(Header.nextItemId));
  store.overwrite(item + ItemWord.olderOfName, store.read(nameText + TextWord.newestItem));
  store.writeNumber(item + ItemWord.value, value);
  store.write(nameText + TextWord.newestItem, item);
  store.add(Header.nextItemId, 1);
  store.write(Header.items, index + 1);
  append(store, holder, item);
  return item;
}
