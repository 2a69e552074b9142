import { PassThrough } from 'node:stream';
import { createPool, generateWorld, InputError, simulate } from 'chestlock';
import { expect, test } from 'vitest';
import { cell, crowd, gamesOnOnePool, moduleOf, recorder, robot, sharedWords, signalled } from '../../games.js';

const play = gamesOnOnePool();

test('a game with nothing but players gives the documented result', async () => {
  const result = await simulate({ players: crowd(2) });
  expect(result).toMatchObject({ format: 1, cancelled: false, totalMoves: 20, audit: { ok: true, problems: [] } });
  expect(result.settings).toMatchObject({
    seed: expect.any(Number),
    moves: 10,
    slots: 5,
    schedule: 'free',
    lock: 'adaptive',
    threads: 2,
  });
  expect(result.elapsedMs).toBeGreaterThan(0);
  expect(result.world.people.slice(0, 2).map(({ name }) => name)).toEqual(['P1', 'P2']);
  expect(JSON.parse(JSON.stringify(result))).toEqual(result);
});

test('the winner comes first, ties share a rank, and unsold items score nothing', async () => {
  const hoarder = robot((turn) => turn.withChest((chest) => chest.take()));
  const seller = robot((turn) => turn.withChest((chest) => chest.sell(chest.take().item)));
  const buyer = robot((turn) => turn.execute('buy pin Tam'));
  const players = Object.entries({ buyer, idle: robot(() => {}), hoarder, seller }).map(([name, strategy]) => ({
    name,
    strategy,
  }));
  const world = cell(
    [
      { name: 'a', value: 4 },
      { name: 'b', value: 4 },
    ],
    { people: [{ name: 'Tam', kind: 'shopkeeper', place: 'cell' }] },
  );
  world.items.push({ name: 'pin', owner: 'Tam' });
  const { standings } = await play({ world, players, moves: 1 });
  expect(standings.map(({ rank, name, money }) => [rank, name, money])).toEqual([
    [1, 'seller', 104],
    [2, 'idle', 100],
    [2, 'hoarder', 100],
    [4, 'buyer', 90],
  ]);
});

test('setup makes private state, from the name, the data and the generator', async () => {
  const counter = robot(
    (turn, state) => turn.say(`${state.label} ${++state.moves}`),
    async ({ name, data, random }) => ({ label: `${name}:${data.get('tag')}:${random.int(1)}`, moves: 0 }),
  );
  const { said } = await play({ players: crowd(2, counter, new Map([['tag', 'x']])), moves: 2, threads: 1 });
  expect(said).toBe('P1:x:0 1\nP2:x:0 1\nP1:x:0 2\nP2:x:0 2\n');
});

test.each([
  [
    'an error',
    () => {
      throw Object.assign(new RangeError('no'), { code: 'E_MINE' });
    },
    { name: 'RangeError', message: 'no', code: 'E_MINE' },
  ],
  [
    'null',
    () => {
      throw null;
    },
    { message: 'null' },
  ],
  [
    'a rejection',
    async () => {
      throw new Error('later');
    },
    { message: 'later' },
  ],
  [
    'an error holding both locks',
    (turn) => turn.withTerminal(() => turn.withChest((chest) => chest.take().no.no)),
    { name: 'TypeError' },
  ],
])('a player that throws %s has failed, and the others finish', async (_, move, error) => {
  const { of, audit } = await play({
    world: cell([{ name: 'a' }]),
    players: [{ name: 'Bad', strategy: robot(move) }, ...crowd(2)],
    narrate: true,
  });
  expect(of('Bad')).toMatchObject({ status: 'failed', moves: 0, error });
  expect([of('P1').moves, of('P2').moves, audit.ok]).toEqual([10, 10, true]);
});

test('the most robots that a game can have share two threads', async () => {
  const { standings, totalMoves, audit } = await play({ players: crowd(10_000), threads: 2, moves: 1 });
  expect([new Set(standings.map(({ threadId }) => threadId)).size, totalMoves, audit.ok]).toEqual([2, 10_000, true]);
});

test('holdMs keeps the chest locked after its callback, and thinkMs comes between moves', async () => {
  // Both dials are set to an hour. Only the cancellation ends them, so no timing is relied on.
  const data = sharedWords();
  const controller = new AbortController();
  const opener = robot((turn) => turn.withChest(() => Atomics.notify(turn.data, Atomics.store(turn.data, 1, 1))));
  const prober = robot((turn) => {
    Atomics.wait(turn.data, 1, 0);
    turn.say(turn.tryWithChest(() => {}, { timeoutMs: 20 }).reason);
  });
  const output = recorder().on('text', () => controller.abort());
  const players = [
    { name: 'A', strategy: opener, data },
    { name: 'B', strategy: prober, data },
  ];
  const { said, of } = await play({
    world: cell(),
    players,
    holdMs: 3.6e6,
    thinkMs: 3.6e6,
    signal: controller.signal,
    output,
  });
  expect([said, of('B').moves]).toEqual(['the chest is busy\n', 1]);
});

test.each(['free', 'turns', 'seeded', { next: ([name]) => name }])(
  'a signal ends a game with the standings so far: %j',
  async (schedule) => {
    const data = sharedWords();
    const controller = new AbortController();
    const busy = robot((turn) => {
      turn.withChest((chest) => chest.sell(chest.take().item));
      if (turn.movesLeft === 2e9 - 20) Atomics.notify(turn.data, Atomics.store(turn.data, 1, 1));
    });
    const game = play({ players: crowd(3, busy, data), moves: 2e9, schedule, signal: controller.signal });
    await signalled(data, 1);
    controller.abort();
    const { cancelled, standings, totalMoves, audit } = await game;
    expect([cancelled, audit.ok, ...standings.map(({ status }) => status)]).toEqual([
      true,
      true,
      'quit',
      'quit',
      'quit',
    ]);
    expect(totalMoves).toBeGreaterThanOrEqual(20);
  },
);

test('a signal ends a robot that never returns, and a human at a prompt, whose next line is kept', async () => {
  const controller = new AbortController();
  const input = new PassThrough();
  const output = recorder().on('text', () => output.text.includes('choose') && controller.abort());
  const players = [
    { name: 'Me', strategy: 'human' },
    {
      name: 'Stuck',
      strategy: robot(() => {
        for (;;);
      }),
    },
  ];
  const world = cell([{ name: 'ruby' }]);
  const { standings, audit } = await play({
    world,
    players,
    input,
    output,
    signal: controller.signal,
    moveTimeoutMs: 0,
  });
  expect([audit.ok, ...standings.map(({ status }) => status)]).toEqual([true, 'quit', 'quit']);
  input.end('1\n');
  expect((await play({ world, players: [players[0]], input, moves: 1 })).of('Me').items).toHaveLength(1);
});

test('a signal that has already aborted gives a game of no moves', async () => {
  expect(await play({ players: crowd(2), signal: AbortSignal.abort() })).toMatchObject({
    cancelled: true,
    totalMoves: 0,
    elapsedMs: 0,
  });
});

test.each([
  [{ players: [] }, /players must be/],
  [{ players: [{ name: '' }] }, /name must be/],
  [{ players: [{ name: 'A' }, { name: 'A' }] }, /two players are called "A"/],
  [{ players: [{ name: 'Marrow' }] }, /somebody in this world/],
  [{ players: [{ name: 'A', strategy: 'gredy' }] }, /random, greedy, trader, human or the path/],
  [{ players: [{ name: 'A', strategy: 'adventurer' }] }, /strategy must be/],
  [{ players: [{ name: 'A', strategy: { move() {} } }] }, /path of a module/],
  [{ players: [{ name: 'A', data: () => {} }] }, /can't be sent to a thread/],
  [{ players: crowd(10_001) }, /at most 10,000 players/],
  [{ players: crowd(257, 'human') }, /257 threads/],
  [{ players: crowd(1, './missing.js') }, /missing\.js: there is no such file/],
  [{ players: crowd(2, moduleOf('{ moves() {} }')) }, /move\(turn\) function/],
  [{ players: crowd(2, moduleOf('{{')) }, /SyntaxError/],
  [{ players: crowd(2, moduleOf('process.exit(3)')) }, /exited with code 3/],
  [{ moves: 0 }, /moves must be/],
  [{ moves: '5' }, /moves must be/],
  [{ seed: 1.5 }, /seed must be/],
  [{ threads: 257 }, /threads must be/],
  [{ holdMs: Number.NaN }, /holdMs must be/],
  [{ lock: 'mutex' }, /lock must be adaptive/],
  [{ lock: moduleOf('{ lock() {} }') }, /bad lock module/],
  [{ rules: moduleOf('{ item: {} }') }, /bad rules module.*"item"/],
  [{ schedule: 'random' }, /schedule must be/],
  [{ robots: 4 }, /unknown key "robots"/],
  [{ pool: {} }, /createPool/],
  [{ world: { places: [{ id: '1', kind: 'swamp' }] } }, /unknown place kind "swamp"/],
  [{ world: generateWorld({ places: 4 }), maxItems: 3 }, /maxItems must be/],
])('bad input is an InputError before play starts: %#', async (options, message) => {
  const output = recorder();
  const error = await play({ players: crowd(2), narrate: true, output, ...options }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
  expect([error.code, output.text]).toEqual([expect.stringMatching(/^ERR_/), '']);
});

test('a pool reuses its threads, shares them out when they are too few, and queues games that do not fit', async () => {
  const pool = createPool({ threads: 2 });
  const worlds = [3, 500, 40, 3].map((places) => generateWorld({ places }));
  const games = Promise.all(worlds.map((world) => simulate({ pool, world, players: crowd(5, 'trader'), moves: 100 })));
  await pool.close();
  const results = await games;
  expect(results.map(({ totalMoves, audit, world }) => [totalMoves, audit.ok, world.places.length])).toEqual(
    worlds.map(({ places }) => [500, true, places.length]),
  );
  expect(new Set(results.flatMap(({ standings }) => standings.map(({ threadId }) => threadId))).size).toBe(2);
  await expect(simulate({ pool, players: crowd(1) })).rejects.toMatchObject({ code: 'ERR_POOL_CLOSED' });
});

test('a game that can never fit its pool is refused', async () => {
  const pool = createPool({ threads: 2 });
  await expect(simulate({ pool, players: crowd(3), threads: 3 })).rejects.toMatchObject({ code: 'ERR_LIMIT' });
  await pool.close();
});
