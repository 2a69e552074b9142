import { describe, expect, test } from 'vitest';
import { cell, gamesOnOnePool, moduleOf, robot } from '../../games.js';

const play = gamesOnOnePool();

/** Plays one player, and gives what `move` returned each time. */
async function observe(world, move, options = {}) {
  const strategy = moduleOf(`{ move(turn) { turn.say(JSON.stringify((${move})(turn) ?? null)); } }`);
  const result = await play({ world, moves: 1, players: [{ name: 'Ada', strategy }], ...options });
  expect(result.of('Ada').error).toBeUndefined();
  expect(result.audit).toEqual({ ok: true, problems: [] });
  const lines = result.said.trim().split('\n');
  return { ...result, seen: lines.map((line) => JSON.parse(line)) };
}

const refusal = (words) => ({ ok: false, reason: expect.stringContaining(words) });
const gems = (count, value = 10) => Array.from({ length: count }, (_, index) => ({ name: `gem${index}`, value }));

describe('chests', () => {
  test('a move allows one take and one sale, in either order', async () => {
    const { seen } = await observe(
      cell(gems(3)),
      (turn) => turn.withChest((c) => [c.take(), c.take(), c.sell(turn.backpack[0]), c.sell(turn.backpack[0])]),
      { moves: 2 },
    );
    for (const [take, again, sale, saleAgain] of seen) {
      expect([take.ok, sale.item]).toEqual([true, take.item]);
      expect([again, saleAgain]).toEqual([refusal('only one'), refusal('only one')]);
    }
  });

  test('a chest pays every whole amount from 80% to 120%, and no other', async () => {
    const { seen, of } = await observe(
      cell(gems(1, 12)),
      (turn) => turn.withChest((c) => c.sell(c.take().item).price),
      { moves: 200 },
    );
    expect([...new Set(seen)].sort()).toEqual([10, 11, 12, 13, 14]);
    expect(of('Ada').money).toBe(seen.reduce((sum, price) => sum + price, 100));
  });

  test('money goes past 2^31 exactly', async () => {
    const { seen, of } = await observe(
      cell(gems(1, 3e9)),
      (turn) => turn.withChest((c) => c.sell(c.take().item).price),
      { moves: 4 },
    );
    expect(of('Ada').money).toBe(seen.reduce((sum, price) => sum + price, 100));
    expect(of('Ada').money).toBeGreaterThan(2 ** 33);
  });

  test('a sale that money could not count exactly is refused and changes nothing', async () => {
    const sellAgain = (turn) => turn.withChest((c) => c.sell(turn.backpack[0] ?? c.take().item).reason);
    const { seen, of } = await observe(cell(gems(1, 1e12)), sellAgain, { moves: 9200 });
    expect(seen.at(-1)).toMatch(/more money than/);
    expect(of('Ada').items).toHaveLength(1);
    expect(Number.isSafeInteger(of('Ada').money)).toBe(true);
  });

  test('any item of the chest may be the one taken', async () => {
    const { seen } = await observe(cell(gems(5)), (turn) => turn.withChest((c) => c.sell(c.take().item).item.name), {
      moves: 100,
    });
    expect(new Set(seen).size).toBe(5);
  });

  test('a full backpack and an empty chest refuse the take', async () => {
    const take = (turn) => turn.withChest((chest) => chest.take());
    expect((await observe(cell(gems(3)), take, { moves: 3, slots: 2 })).seen[2]).toEqual(refusal('full'));
    expect((await observe(cell(gems(1)), take, { moves: 2 })).seen[1]).toEqual(refusal('empty'));
  });

  test('only a carried item can be sold, and a copy of it will do', async () => {
    const { seen, of } = await observe(cell(gems(2)), (turn) =>
      turn.withChest((chest) => [
        ...[chest.items[0], undefined, null, 'gem0', { id: '1' }].map((given) => chest.sell(given)),
        turn.money,
        chest.sell({ ...chest.take().item }).ok,
      ]),
    );
    expect(seen[0]).toEqual([...new Array(5).fill(refusal('you carry no')), 100, true]);
    expect(of('Ada').items).toEqual([]);
  });

  test('a backpack that was read stays as it was', async () => {
    const { seen } = await observe(cell(gems(1)), (turn) => {
      const before = turn.backpack;
      turn.withChest((chest) => chest.take());
      return [before, turn.backpack, turn.movesLeft, turn.slots];
    });
    expect(seen[0]).toEqual([[], [{ id: '1', name: 'gem0', value: 10 }], 1, 5]);
  });
});

describe('exits', () => {
  const to = (verb, place, key) => ({ verb, to: place, ...(key && { key }) });
  const house = {
    places: [
      {
        id: 'hall',
        exits: [
          to('NORTH', 'vault', 'key'),
          to('NORTH', 'porch'),
          to('EAST', 'vault', 'key'),
          to('UP', 'attic'),
          to('OUT', 'EXIT'),
          to('DOWN', 'chute'),
          to('WEST', 'spin'),
        ],
      },
      { id: 'vault' },
      { id: 'porch', exits: [to('OUT', 'EXIT'), to('*', 'vault')] },
      { id: 'attic' },
      { id: 'chute', exits: [to('FORCED', 'vault', 'key'), to('FORCED', 'porch')] },
      { id: 'spin', exits: [to('FORCED', 'spun')] },
      { id: 'spun', exits: [to('FORCED', 'spin')] },
    ],
    items: [{ name: 'key', place: 'hall' }],
    puzzles: [{ name: 'Hatch', place: 'hall', answers: ['x'], opens: 'UP' }],
  };
  const follow = async (verbs, withKey = false) => {
    const move = `(turn) => {
      if (${withKey}) turn.withChest((chest) => chest.take());
      return turn.go(${JSON.stringify(verbs)}.at(-turn.movesLeft)).reason ?? turn.place.id;
    }`;
    return (await observe(house, move, { moves: verbs.length })).seen;
  };

  test('each verb offers its first usable exit', async () => {
    const { seen } = await observe(house, (turn) => {
      const list = () => turn.exits.map((exit) => `${exit.verb} ${exit.to}`).join();
      return [list(), turn.withChest((chest) => chest.take()) && list()];
    });
    expect(seen[0]).toEqual([
      'NORTH porch,OUT EXIT,DOWN chute,WEST spin',
      'NORTH vault,EAST vault,OUT EXIT,DOWN chute,WEST spin',
    ]);
  });

  test('keys, puzzles and unknown verbs refuse the way, with the reason', async () => {
    expect(await follow(['east', 'up', 'south'])).toEqual([
      'the way EAST is locked',
      'the way UP is shut until a puzzle is solved',
      'there is no way SOUTH from here',
    ]);
    expect(await follow(['east'], true)).toEqual(['vault']);
  });

  test('forced exits chain by the same choice, and a cycle of them ends', async () => {
    expect(await follow(['down', 'anything'])).toEqual(['porch', 'vault']);
    expect(await follow(['down'], true)).toEqual(['vault']);
    expect(await follow(['west'])).toEqual(['spun']);
  });

  test('the end of an adventure returns a hunter to the start', async () => {
    expect(await follow(['north', 'out'])).toEqual(['porch', 'hall']);
  });

  test('after leaving, nothing more is done in that move', async () => {
    const world = {
      places: [
        { id: 'a', exits: [to('ON', 'b')] },
        { id: 'b', exits: [to('ON', 'a')] },
      ],
      items: [{ name: 'gem', place: 'b' }],
    };
    const { seen } = await observe(world, (turn) => [
      turn.go('on'),
      turn.go('on'),
      turn.withChest((chest) => chest.take()),
      turn.place.id,
    ]);
    expect(seen[0]).toEqual([{ ok: true }, refusal('over'), refusal('over'), 'b']);
  });

  test("another place's exit is refused", async () => {
    const world = {
      places: [
        { id: 'a', exits: [to('ON', 'b')] },
        { id: 'b', exits: [to('ON', 'a')] },
      ],
    };
    const { seen } = await observe(
      world,
      (turn) => {
        if (turn.movesLeft === 2) globalThis.firstExit = turn.exits[0];
        return turn.go(globalThis.firstExit);
      },
      { moves: 2 },
    );
    expect(seen).toEqual([{ ok: true }, refusal('another place')]);
  });

  test('with no exit a robot stays, and still finishes', async () => {
    const result = await play({
      world: cell(gems(2)),
      players: ['random', 'greedy', 'trader'].map((name) => ({ name, strategy: name })),
    });
    expect(result.standings.map(({ status, moves }) => [status, moves])).toEqual(new Array(3).fill(['finished', 10]));
  });
});

describe('dealings', () => {
  const camp = {
    places: [{ id: 'camp', kind: 'forest' }, { id: 'far' }],
    people: [
      { name: 'Tam', kind: 'shopkeeper', place: 'camp' },
      { name: 'Far', kind: 'shopkeeper', place: 'far' },
    ],
    items: [
      { name: 'axe', kind: 'weapon', value: 15, owner: 'Tam' },
      { name: 'ore', kind: 'iron', place: 'camp' },
      { name: 'rope', owner: 'Far' },
    ],
  };

  test('buying, gathering, picking up, crafting, dropping and selling each work, one take and one sale a move', async () => {
    const { seen, of, world } = await observe(
      camp,
      (turn) => {
        const [shop] = turn.shops;
        const carried = (name) => turn.backpack.find((item) => item.name === name);
        return [
          () => [turn.gather(), turn.price(shop.items[0], shop), turn.buy(shop.items[0], shop).price, turn.gather()],
          () => [turn.gather('log').item, turn.craft('weapon')],
          () => turn.withChest((chest) => [turn.pickUp(chest.items[0]).ok, chest.take()]),
          () => [turn.craft('weapon', 'pike').item.value, turn.drop(carried('log')), turn.sell(carried('axe'), shop)],
          () => [
            turn.price(carried('axe'), 'Tam'),
            turn.sell(carried('axe'), 'Far'),
            turn.sell(carried('axe'), 'Tam').price,
          ],
        ].at(-turn.movesLeft)();
      },
      { moves: 5 },
    );
    expect(seen).toEqual([
      [refusal('weapon'), 15, 15, refusal('only one')],
      [{ id: '4', name: 'log', value: 2, kind: 'wood' }, refusal('iron')],
      [true, refusal('only one')],
      [10, { ok: true }, refusal('only one')],
      [7, refusal('not in the same place'), 7],
    ]);
    expect(of('Ada')).toMatchObject({ money: 92, items: [{ name: 'ore' }, { name: 'pike' }] });
    expect(world.places[0].items).toEqual([{ id: '4', name: 'log', value: 1, kind: 'wood' }]);
  });

  test('a purchase that would overfill the backpack is undone, money and all', async () => {
    const { seen, of } = await observe(
      camp,
      (turn) =>
        turn.movesLeft === 2 ? turn.withChest((chest) => chest.take().ok) : turn.buy(turn.shops[0].items[0], 'Tam'),
      { moves: 2, slots: 1 },
    );
    expect(seen).toEqual([true, refusal('full')]);
    expect(of('Ada').money).toBe(100);
  });

  test('gathering stops at maxItems', async () => {
    const { seen } = await observe(
      camp,
      (turn) => (turn.movesLeft === 3 ? turn.execute('buy axe Tam') : turn.gather()),
      { moves: 3, maxItems: 4 },
    );
    expect(seen.map(({ ok }) => ok)).toEqual([true, true, false]);
    expect(seen[2].reason).toMatch(/full/);
  });

  test("commands of the rules are held to the hunt's limits", async () => {
    const rules = moduleOf(`{ items: { egg: { value: 4 } }, commands: { lay: { args: { count: 'number' },
      run({ actor, createItem, print }, { count }) { for (let n = 0; n < count; n++) print(createItem('egg', 'egg', actor).id); } } } }`);
    const { seen, of } = await observe(
      camp,
      (turn) => [
        turn.execute('travel far'),
        turn.execute('lay', 2),
        turn.execute('lay', 1),
        turn.execute('lay 1'),
        turn.execute('fly'),
      ],
      { rules, maxItems: 10 },
    );
    expect(seen[0]).toEqual([
      refusal('by an exit'),
      refusal('only one'),
      { ok: true, lines: ['4'] },
      refusal('only one'),
      refusal('unknown'),
    ]);
    expect(of('Ada').items).toEqual([{ id: '4', name: 'egg', value: 4, kind: 'egg' }]);
  });
});

test('a turn that is used between moves throws, and touches nothing', async () => {
  const keeper = robot((turn) => void Object.assign(globalThis, { keptTurn: turn }));
  const borrower = robot(() => globalThis.keptTurn.withChest((chest) => chest.take()));
  const players = [
    { name: 'Keeper', strategy: keeper },
    { name: 'Borrower', strategy: borrower },
  ];
  const { of } = await play({ world: cell(gems(1)), players, threads: 1 });
  expect([of('Borrower').error.code, of('Keeper').items]).toEqual(['ERR_MOVE_ENDED', []]);
});

test.each([
  ['going inside withChest', (turn) => turn.withChest(() => turn.go('on')), 'ERR_CHEST_MISUSE'],
  ['nesting withChest', (turn) => turn.withChest(() => turn.withChest(() => {})), 'ERR_CHEST_MISUSE'],
  ['keeping the chest', (turn) => turn.withChest((chest) => chest).take(), 'ERR_CHEST_MISUSE'],
  ['taking the terminal second', (turn) => turn.withChest(() => turn.withTerminal(() => {})), 'ERR_CHEST_MISUSE'],
  ['an async withChest', (turn) => turn.withChest(async (chest) => (await chest).take()), 'ERR_ASYNC_CALLBACK'],
  ['keeping the terminal', (turn) => turn.withTerminal((terminal) => terminal).say('late'), 'ERR_TERMINAL_MISUSE'],
  [
    'not awaiting withTerminal',
    (turn) => void turn.withTerminal(async (t) => (await t).say('late')),
    'ERR_TERMINAL_MISUSE',
  ],
])('%s fails that player alone, even on a shared thread', async (_, move, code) => {
  const players = [
    { name: 'Bad', strategy: robot(move) },
    { name: 'Good', strategy: 'greedy' },
  ];
  const { of, audit } = await play({ world: cell(gems(2)), players, threads: 1, narrate: true });
  expect(of('Bad')).toMatchObject({ status: 'failed', error: { code } });
  expect(of('Good')).toMatchObject({ status: 'finished', threadId: of('Bad').threadId });
  expect(audit.ok).toBe(true);
});

test('a proxy of an exit or an item counts as a copy of it', async () => {
  const world = {
    places: [{ id: 'here', exits: [{ verb: 'ON', to: 'there' }] }, { id: 'there' }],
    items: [{ name: 'gem', place: 'here' }],
  };
  const { seen } = await observe(world, (turn) => [
    turn.withChest((chest) => chest.sell(new Proxy(chest.take().item, {})).ok),
    turn.go(new Proxy(turn.exits[0], {})).ok,
    turn.place.id,
  ]);
  expect(seen).toEqual([[true, true, 'there']]);
});
