// Undoing is compared word for word, so a word that was overwritten without being saved shows even if no view reads it.
import { beforeEach, expect, test } from 'vitest';
import { buildWorld } from '../../dist/lib/world/build.js';
import { connect } from '../../dist/lib/world/engine.js';
import { itemAt, personAt, placeAt, UNDO_ENTRY_WORDS } from '../../dist/lib/world/layout.js';
import { moveItem } from '../../dist/lib/world/lists.js';
import { NoLocks } from '../../dist/lib/world/locks.js';
import { mint, moneyOf, pay } from '../../dist/lib/world/money.js';
import { BUILT_IN_BOOK as rules } from '../../dist/lib/world/rule-book.js';

const OWN_ENTRIES = UNDO_ENTRY_WORDS / 2;
/** Changes both words of a sum of money. */
const FORTUNE = 2 ** 45 + 1;
// Offsets in `PersonWord`, which does not exist at run time. No command changes a description.
const DESCRIPTION = 12;
const MONEY = 8;

let store, words, hall, yard, pit, ada, sam, items;

beforeEach(() => {
  const definition = {
    places: [{ id: 'hall' }, { id: 'yard' }, { id: 'pit' }],
    items: ['hall', 'hall', 'hall', 'yard'].map((place) => ({ name: 'axe', kind: 'weapon', place })),
  };
  const memory = buildWorld(definition, { rules, seed: 1, players: ['Ada', 'Sam'], room: {} });
  ({ store } = connect(memory, new NoLocks(), rules));
  const { layout } = store;
  words = new Int32Array(memory.buffer);
  [hall, yard, pit] = [0, 1, 2].map((index) => placeAt(layout, index));
  [ada, sam] = [0, 1].map((index) => personAt(layout, index));
  items = [0, 1, 2, 3].map((index) => itemAt(layout, index));
});

const records = () => [words[0], ...words.subarray(store.layout.places, store.layout.exits)].join();

function expectUndone(change) {
  const before = records();
  change();
  expect(records()).not.toBe(before);
  store.rollBack();
  expect(records()).toBe(before);
}

function fillEntries(count, address) {
  for (let entry = 0; entry < count; entry++) store.add(address, 1);
}

test.each([
  ['a move of the first item to an empty list', () => moveItem(store, items[0], hall, pit)],
  ['a move of a middle item to the end of a list', () => moveItem(store, items[1], hall, yard)],
  ['a move of the last item to a person', () => moveItem(store, items[2], hall, ada)],
  ['a move of the only item', () => moveItem(store, items[3], yard, hall)],
  ['a move within one list', () => moveItem(store, items[1], hall, hall)],
  ['a payment', () => pay(store, ada, sam, FORTUNE)],
  ['new money', () => mint(store, hall, ada, FORTUNE)],
  ['a written number', () => store.writeNumber(ada + MONEY, FORTUNE)],
])('%s is undone exactly, wherever in it the overflow begins', (_, change) => {
  expectUndone(change);
  for (let room = 0; room <= 16; room++) {
    expectUndone(() => {
      fillEntries(OWN_ENTRIES - room, sam + DESCRIPTION);
      change();
    });
  }
});

test.each([1, 2, 3])("an earlier command's entries aren't played back from %i that an overflow skips", (room) => {
  fillEntries(OWN_ENTRIES, ada + DESCRIPTION);
  store.commit();
  expectUndone(() => {
    fillEntries(OWN_ENTRIES - room, sam + DESCRIPTION);
    pay(store, ada, sam, 1);
  });
});

test('paying oneself changes nothing, whether it is kept or undone', () => {
  for (const end of ['commit', 'rollBack']) {
    pay(store, ada, ada, FORTUNE);
    store[end]();
    expect(moneyOf(store, ada)).toBe(100);
  }
});
