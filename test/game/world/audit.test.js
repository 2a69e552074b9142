import { describe, expect, test } from 'vitest';
import { audit } from '../../../lib/game/world/audit.ts';
import { buildWorld } from '../../../lib/game/world/build.ts';
import { connect } from '../../../lib/game/world/engine.ts';
import { itemAt, personAt, placeAt } from '../../../lib/game/world/memory/layout.ts';
import { append, itemsOf, lastNamed, nthItem } from '../../../lib/game/world/memory/lists.ts';
import { NoLocks } from '../../../lib/game/world/memory/locks.ts';
import { BUILT_IN_BOOK as rules } from '../../../lib/game/world/rules/rule-book.ts';
import { snapshot } from '../../../lib/game/world/snapshot.ts';

// The offsets of layout.ts, whose const enums don't exist at run time.
const HOLDER = { head: 0, tail: 1, count: 2 };
const ITEM = { next: 0, previous: 1, holder: 2 };
const PERSON = { money: 8, tallies: 13 };

function plant(damage) {
  const definition = {
    places: [{ id: 'hall' }, { id: 'yard' }],
    items: ['ruby', 'opal', 'jade'].map((name) => ({ name, place: 'hall' })),
  };
  const engine = connect(buildWorld(definition, { rules, seed: 1, players: ['Ada'], room: {} }), new NoLocks(), rules);
  const { store } = engine;
  const [hall, yard] = [0, 1].map((index) => placeAt(store.layout, index));
  const [ruby, opal, jade] = [0, 1, 2].map((index) => itemAt(store.layout, index));
  damage(store, { hall, yard, ruby, opal, jade, ada: personAt(store.layout, 0) });
  store.commit();
  return { engine, hall };
}

test('a sound world passes', () => {
  expect(audit(plant(() => {}).engine)).toEqual({ ok: true, problems: [] });
});

describe.each([
  ['a lost item', (store, { ruby, jade }) => store.write(ruby + ITEM.next, jade), /opal\) is in no list/],
  [
    'a doubled item',
    (store, { yard, jade }) => append(store, yard, jade),
    /jade\) is in both the list of hall and the list of yard/,
  ],
  [
    'an end at another holder',
    (store, { yard, jade }) => store.write(jade + ITEM.next, yard),
    /the list of hall runs into the list of yard/,
  ],
  ['a loop', (store, { ruby, jade }) => store.write(jade + ITEM.next, ruby), /runs in a circle/],
  [
    'a loop with a huge count',
    (store, { hall, jade }) => [store.write(jade + ITEM.next, jade), store.write(hall + HOLDER.count, 2e9)],
    /circle/,
  ],
  ['a wrong count', (store, { hall }) => store.write(hall + HOLDER.count, -4), /claims -4 items but has 3/],
  ['a wrong tail', (store, { hall, ruby }) => store.write(hall + HOLDER.tail, ruby), /doesn't end where/],
  ['a wrong back link', (store, { jade }) => store.write(jade + ITEM.previous, jade), /broken back link/],
  ['a wrong holder', (store, { ruby, ada }) => store.write(ruby + ITEM.holder, ada), /held elsewhere/],
  ['a wrong tally', (store, { ada }) => store.write(ada + PERSON.tallies + 1, 1), /miscounts its armor/],
  ['a coin from nowhere', (store, { ada }) => store.writeNumber(ada + PERSON.money, 101), /hold 101 money.*make 100/],
  [
    'money that is no number',
    (store, { ada }) => store.writeNumber(ada + PERSON.money, Number.NaN),
    /not a whole number/,
  ],
])('%s', (_, damage, problem) => {
  test('is caught', () => {
    const { ok, problems } = audit(plant(damage).engine);
    expect([ok, problems.join('\n')]).toEqual([false, expect.stringMatching(problem)]);
  });

  test('hangs no walk', () => {
    const { engine, hall } = plant(damage);
    expect(itemsOf(engine.store, hall).length).toBeLessThanOrEqual(3);
    expect(lastNamed(engine.store, hall, engine.texts.find('yard'))).toBe(0);
    expect(nthItem(engine.store, hall, 2, 3)).toBeGreaterThanOrEqual(0);
    expect(snapshot(engine).places).toHaveLength(2);
  });
});
