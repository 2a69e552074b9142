import { runScript, World } from 'chestlock';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MARKET } from './market.js';
import { Model } from './model.js';

const oneOf = (words) => fc.constantFrom(...words.split(' '));
const person = oneOf('Ada Ada Sam Mel Mel Bo');
const place = oneOf('Port Port Port Wood Pit Camp');
const item = oneOf('a b c');
const itemKind = oneOf('armor weapon iron wood wood gold');
const create = oneOf('create');
const weighted = (weight, ...words) => ({ weight, arbitrary: fc.tuple(...words) });

const wellFormed = fc.oneof(
  weighted(1, create, oneOf('location'), oneOf('town forest mine swamp'), place),
  weighted(1, create, oneOf('traveller shopkeeper merchant wizard'), person, place),
  weighted(4, create, oneOf('item'), itemKind, item, place),
  weighted(6, person, oneOf('pickup pickup drop inventory money dance')),
  weighted(3, person, oneOf('travel'), place),
  weighted(8, person, oneOf('buy sell'), item, person),
  weighted(4, person, oneOf('gather craft'), item),
  weighted(2, person, oneOf('craft'), itemKind, item),
);
const command = fc.oneof(
  { weight: 15, arbitrary: wellFormed },
  { weight: 1, arbitrary: wellFormed.map((words) => words.slice(0, -1)) },
);
// A pile takes lists past the lengths at which the undo record overflows and a search changes its method.
const pile = fc
  .constantFrom(0, 0, 150)
  .map((length) => Array.from({ length }, (_, at) => `create item wood p${at} Port`));
const script = fc
  .tuple(fc.array(command, { maxLength: 30 }), pile, fc.array(command, { maxLength: 200, size: 'max' }))
  .map(([early, logs, late]) => [...MARKET, ...early, ...logs, ...late].map((line) => [line].flat().join(' ')));

test('any commands keep the audit clean and agree with a plain model', async () => {
  const succeeded = new Set();
  const property = fc.asyncProperty(script, async (lines) => {
    const world = World.create(undefined, { maxItems: lines.length, maxPeople: 4, maxPlaces: 4 });
    const model = new Model();
    const expected = lines.map((line) => model.execute(line.split(' ')));
    expect(lines.map((line) => world.execute(line).lines)).toEqual(expected);
    expect(world.snapshot()).toMatchObject({ places: [...model.places.values()], people: [...model.people.values()] });
    expect(world.audit()).toEqual({ ok: true, problems: [] });

    const result = await runScript(lines.join('\n'));
    expect(result.lines).toEqual(expected.flatMap((printed) => printed ?? []));
    expect(result.skipped.map(({ line }) => line)).toEqual(expected.flatMap((printed, at) => (printed ? [] : at + 1)));
    for (const [at, line] of lines.entries()) if (expected[at]) succeeded.add(line.split(' ')[1]);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
  const commands = ['inventory', 'money', 'pickup', 'drop', 'travel', 'buy', 'sell', 'gather', 'craft'];
  expect([...succeeded]).toEqual(expect.arrayContaining(commands));
});

test('any text is run or skipped, and breaks no rule', async () => {
  const word = fc.oneof(person, place, create, oneOf('item buy craft location end'), fc.string({ unit: 'binary' }));
  const line = fc.array(word, { maxLength: 6 }).map((words) => words.join(' '));
  const property = fc.asyncProperty(fc.array(line, { maxLength: 30 }), async (lines) => {
    const { skipped } = await runScript([...MARKET, ...lines].join('\n'));
    expect(skipped.filter(({ error }) => error !== undefined)).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
