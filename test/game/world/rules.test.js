import { World } from 'chestlock';
import { describe, expect, test } from 'vitest';
import bazaar from '../../../examples/rules/bazaar.js';
import faultyRules from '../languages/fixtures/faulty-rules.js';
import { expectNoChange, expectRefused, market, run, stock } from '../languages/market.js';

/** A market with one more command, `act`. */
const withAct = (act, more = {}) => market({ rules: { ...more, commands: { act } } });

function expectThrow(world, line, message, code = 'ERR_BAD_RULE') {
  const error = expect.objectContaining({ code, message: expect.stringMatching(message) });
  expectNoChange(world, () => expect(() => world.execute(line)).toThrow(error));
}

describe('additions', () => {
  test('kinds, recipes and reactions work through the built-in commands, in any letter case', () => {
    const world = market({
      rules: {
        items: { Clay: { value: 4 }, Pot: { value: 30, onDrop: (item) => item.destroy() } },
        places: { River: { gather: { yields: 'CLAY' } } },
        people: { Potter: { travels: true } },
        recipes: { POT: { needs: ['Clay'] } },
      },
    });
    run(world, 'create location river Ford', 'create potter Pat Ford', 'Pat gather mud', 'Pat craft Jug');
    expect(run(world, 'Pat craft pot Mug', 'Pat travel Port', 'Pat sell Mug Sam', 'Pat money')).toEqual(['115']);
    expect(run(world, 'Pat drop', 'Pat pickup', 'Pat inventory')).toEqual(['mud']);
    expect(world.audit().ok).toBe(true);
  });

  test('a built-in kind can be replaced', () => {
    const world = market({ rules: { people: { shopkeeper: { shop: { buyingPrice: ({ item }) => item.value } } } } });
    run(world, 'create item weapon Axe Port', 'Ada pickup', 'Ada sell Axe Sam');
    expect(run(world, 'Ada money', 'Ada buy Axe Sam', 'Ada money')).toEqual(['110', '100']);
  });

  test("the example's haggler gives way three times, for one deal", () => {
    const world = market({ rules: bazaar });
    run(world, 'create haggler Zed Port', 'create item gem Opal Port', 'Zed pickup');
    const haggle = (rounds) => run(world, ...Array(rounds).fill('Ada haggle Zed')).at(-1);
    expect(haggle(4)).toBe('Zed withdraws the offer');
    expect(haggle(3)).toBe('Zed gives way by 30%');
    expect(run(world, 'Ada buy Opal Zed', 'Ada money', 'Ada sell Opal Zed', 'Ada money')).toEqual(['65', '90']);
    expectRefused(world, 'Ada haggle Sam', "Sam doesn't haggle");
  });

  test('arguments arrive as their types', () => {
    const args = { count: 'number', what: 'words', how: 'word?', who: 'person', where: 'place' };
    const world = withAct({
      args,
      run: ({ actor, print }, { count, what, how, who, where }) =>
        print([count + 1, what, how, who === actor, where.kind].join('|')),
    });
    expect(run(world, 'Ada act -3 a Sam Pit', 'Ada ACT 3 a b c Ada Wood')).toEqual([
      '-2|a||false|mine',
      '4|a b|c|true|forest',
    ]);
    expectRefused(world, 'Ada act 1.5 a Sam Pit', 'not a whole number');
    expectRefused(world, 'Ada act 1', 'expected act COUNT WHAT \\[HOW\\] WHO WHERE');
  });
});

describe('undoing', () => {
  // 2,000 items are far more than a thread's own undo entries hold.
  test.each([1, 2000])('a refusal or a throw takes back a move of %i items, and all else', (count) => {
    const world = market({ rules: faultyRules });
    stock(world, count);
    expectRefused(world, 'Ada balk', 'on second thoughts');
    expectNoChange(world, () => expect(() => world.execute('Ada trip')).toThrow(TypeError));
    expect(run(world, 'Ada ransacks', 'Ada pickup', 'Ada inventory')).toHaveLength(1 + count);
  });

  test('it is exact wherever the overflow begins', () => {
    const world = market({ rules: faultyRules });
    for (let count = 0; count < 20; count++) {
      expectRefused(world, 'Ada balk', 'on second thoughts');
      stock(world, 1);
    }
  });

  test('a reaction that throws takes back the whole drop', () => {
    const world = market({ rules: { items: { egg: { onDrop: (item) => void item.moveTo(undefined) } } } });
    stock(world, 100);
    run(world, 'create item egg Egg Port', 'Ada pickup');
    expectThrow(world, 'Ada drop', 'expected a place or person');
  });

  test('a refusal counts even if it is not returned', () => {
    const run = ({ actor, refuse }) => {
      refuse('no');
      actor.earn(1);
    };
    expectRefused(withAct({ run }), 'Ada act', '^no$');
  });

  test('a payment that stops half way is undone even if the rule catches it', () => {
    const run = ({ actor }, { friend }) => {
      friend.earn(Number.MAX_SAFE_INTEGER - friend.money);
      try {
        actor.pay(friend, 1);
      } catch {}
    };
    expectRefused(withAct({ args: { friend: 'person' }, run }), 'Ada act Sam', 'more money than can be counted');
  });

  test('a full world has room to undo a drop of all its items', () => {
    const world = market({ maxItems: 5000 });
    stock(world, 5000);
    run(world, 'Ada pickup', 'Ada drop');
    expect(world.snapshot().places[0].items.map(({ value }) => value)).toEqual(Array(5000).fill(1));
  });

  test('a command that writes without end is refused', () => {
    const run = ({ actor }) => {
      for (;;) actor.earn(1);
    };
    expectRefused(withAct({ run }), 'Ada act', 'too much at once');
  });
});

describe('a mistake in a rule is a clear error', () => {
  test.each([
    ["Port isn't locked", ({ actor }) => actor.place.items],
    ['a payment must be a whole number', ({ actor }) => actor.pay(actor, 0.5)],
    ['unknown item kind "gold"', ({ actor, createItem }) => createItem('gold', 'Bar', actor)],
    ["isn't one of the rules' counters", ({ actor }) => actor.counter('luck')],
    [
      "an item's value must be",
      ({ actor, createItem }) => Object.assign(createItem('iron', 'x', actor), { value: -1 }),
    ],
    [
      'after it was destroyed',
      ({ actor, createItem }) => [createItem('iron', 'x', actor), actor.find('x')].map((item) => item.destroy()),
    ],
    ["can't use a World", () => World.create().execute('')],
  ])('%s', (message, run) => expectThrow(withAct({ locksPlace: false, run }), 'Ada act', message));

  test('using a person after their command', () => {
    const actors = [];
    const world = withAct({
      run({ actor }) {
        actors.push(actor);
        actors[0].earn(1);
      },
    });
    run(world, 'Ada act');
    expectThrow(world, 'Ada act', 'after its command had ended');
  });

  test.each([
    ['Ada act', "run\\(\\).* can't be async", 'ERR_ASYNC_CALLBACK'],
    ['Ada drop', "onDrop\\(\\).* can't be async", 'ERR_ASYNC_CALLBACK'],
    ['Ada sell Egg Sam', "pricing.* can't be async", 'ERR_ASYNC_CALLBACK'],
    ['Ada sell Egg Mel', 'the price of Mel must be a whole number', 'ERR_BAD_RULE'],
  ])('%s: %s', (line, message, code) => {
    const world = withAct(
      { run: async ({ actor }) => actor.earn(1) },
      {
        items: { egg: { onDrop: async () => {} } },
        people: {
          shopkeeper: { shop: { buyingPrice: async () => 1 } },
          merchant: { shop: { buyingPrice: () => 0.5 } },
        },
      },
    );
    run(world, 'create item egg Egg Port', 'Ada pickup');
    expectThrow(world, line, message, code);
  });
});

test.each([
  [{ item: {} }, 'unknown key "item"'],
  [{ items: { gem: { value: 1.5 } } }, 'items.gem.value must be a whole number'],
  [{ items: { 'big gem': {} } }, 'must be one word'],
  [{ places: { cave: { gather: { yields: 'gem' } } } }, 'places.cave.gather.yields must be one of'],
  [{ recipes: { armor: { needs: ['gem'] } } }, 'recipes.armor.needs'],
  [{ people: { Item: {} } }, 'already has a meaning'],
  [{ commands: { wave: {} } }, 'commands.wave.run must be a function'],
  [{ commands: { wave: { args: { at: 'item' }, run() {} } } }, 'commands.wave.args.at must be one of'],
  [{ commands: { Buy: { run() {} } } }, "built in and can't be replaced"],
])('the rules %j are refused', (rules, message) => {
  const error = expect.objectContaining({ name: 'InputError', message: expect.stringContaining(message) });
  expect(() => World.create(undefined, { rules })).toThrow(error);
});

test.each([[bazaar], [{ items: { wood: { value: 9 } } }], [{ commands: { wave: { run() {} } } }]])(
  'a thread must open a world with the rules that it was made with',
  (rules) => {
    const { handle } = market({ rules });
    expect(() => World.from(handle)).toThrow('the rules that it was created with');
    expect(run(World.from(handle, { rules }), 'Ada money')).toEqual(['100']);
  },
);
