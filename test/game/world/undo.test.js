// Undoing is compared word for word, so a word that was overwritten without being saved shows even if no view reads it.
import { beforeEach, expect, test } from 'vitest';
import { buildWorld } from '../../../lib/game/world/build.ts';
import { connect } from '../../../lib/game/world/engine.ts';
import { itemAt, personAt, placeAt, UNDO_ENTRY_WORDS } from '../../../lib/game/world/memory/layout.ts';
import { destroyItem, moveItem } from '../../../lib/game/world/memory/lists.ts';
import { NoLocks } from '../../../lib/game/world/memory/locks.ts';
import { mint, moneyOf, pay } from '../../../lib/game/world/memory/money.ts';
import { playBack } from '../../../lib/game/world/memory/undo-records.ts';
import { BUILT_IN_BOOK as rules } from '../../../lib/game/world/rules/rule-book.ts';

const OWN_ENTRIES = UNDO_ENTRY_WORDS / 2;
/** Changes both words of a sum of money. */
const FORTUNE = 2 ** 45 + 1;
// Offsets in `PersonWord`, which does not exist at run time. No command changes a description.
const DESCRIPTION = 12;
const MONEY = 8;

/** Called after each write that the store makes. */
let afterWrite;
let store, words, hall, yard, pit, ada, sam, items;

function watched(view, onWrite) {
  return new Proxy(view, {
    set(target, index, value) {
      target[index] = value;
      onWrite();
      return true;
    },
  });
}

beforeEach(() => {
  const definition = {
    places: [{ id: 'hall' }, { id: 'yard' }, { id: 'pit' }],
    items: ['hall', 'hall', 'hall', 'yard'].map((place) => ({ name: 'axe', kind: 'weapon', place })),
  };
  const memory = buildWorld(definition, { rules, seed: 1, players: ['Ada', 'Sam'], room: {} });
  afterWrite = () => {};
  ({ store } = connect(memory, new NoLocks(), rules, (view) => watched(view, () => afterWrite())));
  const { layout } = store;
  words = new Int32Array(memory.buffer);
  [hall, yard, pit] = [0, 1, 2].map((index) => placeAt(layout, index));
  [ada, sam] = [0, 1].map((index) => personAt(layout, index));
  items = [0, 1, 2, 3].map((index) => itemAt(layout, index));
});

const records = (memory = words) => [memory[0], ...memory.subarray(store.layout.places, store.layout.exits)].join();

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

const CHANGES = [
  ['a move of the first item to an empty list', () => moveItem(store, items[0], hall, pit)],
  ['a move of a middle item to the end of a list', () => moveItem(store, items[1], hall, yard)],
  ['a move of the last item to a person', () => moveItem(store, items[2], hall, ada)],
  ['a move of the only item', () => moveItem(store, items[3], yard, hall)],
  ['a move within one list', () => moveItem(store, items[1], hall, hall)],
  ['a move of the last item within its list', () => moveItem(store, items[2], hall, hall)],
  ['a move of the only item within its list', () => moveItem(store, items[3], yard, yard)],
  [
    'a move there and back, and of a neighbour',
    () => [
      moveItem(store, items[1], hall, ada),
      moveItem(store, items[1], ada, hall),
      moveItem(store, items[2], hall, ada),
    ],
  ],
  ['the end of an item', () => destroyItem(store, items[1], hall)],
  ['a payment', () => pay(store, ada, sam, FORTUNE)],
  ['new money', () => mint(store, hall, ada, FORTUNE)],
  ['a written number', () => store.writeNumber(ada + MONEY, FORTUNE)],
];

test.each(CHANGES)('%s is undone after a death at any write, also if the undoing dies at any', (_, change) => {
  const { layout, record } = store;
  // An earlier command leaves entries behind, which must not be taken for this one's.
  fillEntries(OWN_ENTRIES, sam + DESCRIPTION);
  store.commit();
  const before = records();
  const copyOf = (memory) => memory.slice(0, layout.undoEntries + UNDO_ENTRY_WORDS);
  const outcomes = [];
  const undoCopy = (memory) => {
    const copy = copyOf(memory);
    playBack(copy, layout, record);
    outcomes.push(records(copy));
  };
  afterWrite = () => {
    const dead = copyOf(words);
    playBack(
      watched(dead, () => undoCopy(dead)),
      layout,
      record,
    );
  };
  change();
  expect(records()).not.toBe(before);
  expect(new Set(outcomes)).toEqual(new Set([before]));
});

test.each(CHANGES)('%s is undone exactly, wherever in it the overflow begins', (_, change) => {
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
