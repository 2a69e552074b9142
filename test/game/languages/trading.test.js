import { World } from 'chestlock';
import { describe, expect, test } from 'vitest';
import { expectRefused, market, run, stock } from './market.js';

/** A market in which Ada carries one item of each of these kinds, called after it. */
function carrying(...kinds) {
  const world = market();
  run(world, ...kinds.map((kind) => `create item ${kind} ${kind} Port`), 'Ada pickup');
  return world;
}

const itemsOf = (world, name) => world.snapshot().people.find((person) => person.name === name).items;

describe('buying and selling', () => {
  test.each([
    ['armor', 5, 2],
    ['weapon', 10, 5],
    ['iron', 3, 1],
    ['wood', 2, 1],
  ])('a shop sells %s for %i and buys it for %i', (kind, asked, offered) => {
    const world = carrying(kind);
    const balances = (gain) => [`${100 + gain}`, `${100 - gain}`];
    expect(run(world, `Ada sell ${kind} Sam`, 'Ada money', 'Sam money')).toEqual(balances(offered));
    expect(run(world, `Ada buy ${kind} Sam`, 'Ada money', 'Sam money')).toEqual(balances(offered - asked));
  });

  test('a customer and a shop can both go into debt', () => {
    const world = market();
    stock(world, 43, 'weapon', 'axe');
    run(world, 'Sam pickup');
    for (let index = 0; index < 43; index++) run(world, `Ada buy axe${index} Sam`, `Ada sell axe${index} Mel`);
    expect(run(world, 'Ada money', 'Mel money', 'Sam money')).toEqual(['-115', '-115', '530']);
  });

  test('wood loses 1 with each drop, stops at 0, and still trades', () => {
    const world = carrying('wood', 'iron');
    const values = [1, 2, 3].map(() => {
      run(world, 'Ada drop', 'Ada pickup');
      return itemsOf(world, 'Ada').map(({ value }) => value);
    });
    expect(values).toEqual([
      [1, 3],
      [0, 3],
      [0, 3],
    ]);
    expect(run(world, 'Ada sell wood Sam', 'Sam inventory', 'Mel buy wood Sam', 'Mel money')).toEqual(['wood', '100']);
  });

  test.each([0, 300])('a trade takes the last item of a name, with %i others after it', (others) => {
    const world = market();
    run(world, 'create item weapon twin Port', 'create item armor twin Port');
    stock(world, others);
    expect(run(world, 'Sam pickup', 'Ada buy twin Sam', 'Ada money')).toEqual(['95']);
    expect(run(world, 'Ada buy twin Sam', 'Ada money')).toEqual(['85']);
    expectRefused(world, 'Ada buy twin Sam', 'Sam has no twin');
  });

  test('only shops deal, with somebody else, in their own place, in what the seller holds', () => {
    const world = carrying('iron');
    run(world, 'create item wood plank Port', 'Mel pickup');
    expectRefused(world, 'Sam buy iron Ada', 'Ada is not a shop');
    expectRefused(world, 'Mel sell plank Ada', 'Ada is not a shop');
    expectRefused(world, 'Mel sell plank Mel', 'themselves');
    expectRefused(world, 'Ada sell plank Sam', 'Ada has no plank');
    expectRefused(world, 'Ada buy iron Mel', 'Mel has no iron');
    expect(run(world, 'Sam buy plank Mel', 'Sam inventory', 'Mel travel Pit')).toEqual(['plank']);
    expectRefused(world, 'Ada sell iron Mel', 'not in the same place');
  });
});

test('travellers and merchants travel, and shopkeepers stay', () => {
  const world = market();
  run(world, 'Ada travel Pit', 'Mel travel Wood', 'Mel travel Wood');
  expectRefused(world, 'Sam travel Pit', "doesn't travel");
  expect(world.snapshot().people.map(({ place }) => place)).toEqual(['Pit', 'Port', 'Wood']);
});

test('pickup and drop move everything, in order, after what is there', () => {
  const world = carrying('iron', 'wood');
  run(world, 'create item armor vest Port', 'Ada drop');
  expect(run(world, 'Ada inventory', 'Mel pickup', 'Mel inventory')).toEqual(['empty', 'vest', 'iron', 'wood']);
});

test.each([
  ['Wood', 'weapon', 'armor', 'wood'],
  ['Pit', 'armor', 'weapon', 'iron'],
])('gathering in %s needs a %s, which is kept', (place, tool, otherTool, yields) => {
  const world = carrying(tool);
  expectRefused(world, 'Ada gather x', 'nothing to gather in a town');
  run(world, `Ada travel ${place}`, 'Ada gather x', 'Ada gather x');
  expect(itemsOf(world, 'Ada').map(({ kind }) => kind)).toEqual([tool, yields, yields]);
  run(world, `create item ${otherTool} wrong Port`, 'Mel pickup', `Mel travel ${place}`);
  expectRefused(world, 'Mel gather x', `needs an item of the kind ${tool}`);
});

test('crafting keeps its ingredients, and without a kind prefers a weapon', () => {
  expectRefused(carrying('wood'), 'Ada craft x', 'no recipe');
  expectRefused(carrying('wood'), 'Ada craft armor x', 'still needs iron');
  expectRefused(carrying('iron'), 'Ada craft weapon x', 'still needs wood');
  expectRefused(carrying('iron'), 'Ada craft iron x', 'no recipe for "iron"');
  const kindsAfter = (world, line) => run(world, line) && itemsOf(world, 'Ada').map(({ kind }) => kind);
  expect(kindsAfter(carrying('iron'), 'Ada craft x')).toEqual(['iron', 'armor']);
  expect(kindsAfter(carrying('iron', 'wood'), 'Ada craft x')).toEqual(['iron', 'wood', 'weapon']);
  expect(kindsAfter(carrying('iron', 'wood'), 'Ada craft ARMOR x')).toEqual(['iron', 'wood', 'armor']);
});

test.each([
  ['create traveller Sam Pit', 'already a person'],
  ['create location mine Port', 'already a place'],
  ['create location swamp Bog', 'unknown place kind "swamp"'],
  ['create item gold Bar Port', 'unknown item kind "gold"'],
  ['create wizard Wes Port', 'unknown person kind "wizard"'],
  ['create traveller CREATE Port', 'nobody can be called'],
  ['create item iron Bar Atlantis', 'no place called "Atlantis"'],
  ['create traveller Bo port', 'no place called "port"'],
  ['create', 'too few words'],
  ['create item iron Port', 'too few words'],
  ['create item iron Iron Bar Port', 'too many words'],
  ['ada money', 'no person called "ada"'],
  ['Port money', 'no person called "Port"'],
  ['Ada', 'too few words'],
  ['Ada dance', 'unknown command "dance"'],
  ['Ada constructor', 'unknown command'],
  ['Ada travel', 'too few words: expected travel PLACE'],
  ['Ada travel Sam', 'no place called "Sam"'],
  ['Ada buy Sam', 'too few words'],
  ['Ada craft a b c', 'too many words: expected craft \\[KIND\\] NAME'],
])('"%s" is refused', (line, reason) => expectRefused(market(), line, reason));

test('keywords ignore case, names keep theirs, and any blanks split words', () => {
  const world = market();
  run(world, 'CREATE Location TOWN port', ' Create\tTraveler\u00a0ADA   port ', 'create ITEM Iron Érz🙂 port', '', ' ');
  expect(run(world, 'ADA PickUp', 'ADA INVENTORY', 'Ada inventory')).toEqual(['Érz🙂', 'empty']);
});

test('a person, a place and an item can share any name', () => {
  const lines = ['create location town __proto__', 'create traveller __proto__ __proto__'];
  const world = World.create();
  run(world, ...lines, 'create item wood __proto__ __proto__', '__proto__ pickup');
  expect(run(world, '__proto__ inventory')).toEqual(['__proto__']);
});

test('creating past a capacity is refused like any illegal command', () => {
  const world = market({ maxPlaces: 3, maxPeople: 3, maxItems: 1 });
  run(world, 'create item iron Bar Port', 'Ada pickup');
  expectRefused(world, 'create location town More', 'room for 3 places');
  expectRefused(world, 'create traveller More Port', 'room for 3 people');
  expectRefused(world, 'Ada craft Vest', 'room for 1 items');
});

test("a definition's places, people and items can be traded with", () => {
  const world = World.create({
    places: [{ id: '1', name: 'Quay' }],
    people: [{ name: 'Sam', kind: 'shopkeeper', place: '1' }],
    items: [{ name: 'gold cup', value: 2 ** 33, owner: 'Sam' }],
  });
  const printed = run(world, 'create traveller Ada Quay', 'Ada buy gold cup Sam', 'Ada money', 'Ada inventory');
  expect(printed).toEqual([`${100 - 2 ** 33}`, 'gold cup']);
});

test('bad arguments are named', () => {
  expect(() => World.create(undefined, { maxitems: 1 })).toThrow('unknown key "maxitems"');
  expect(() => World.create(undefined, { maxItems: 1_000_001 })).toThrow('maxItems must be');
  expect(() => market().execute(5)).toThrow('a command must be a string');
  expect(() => World.from({})).toThrow("a World's handle");
  expect(() => World.from(JSON.parse(JSON.stringify(market().handle)))).toThrow('lost its shared memory');
});
