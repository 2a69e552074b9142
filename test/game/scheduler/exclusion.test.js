import { PassThrough } from 'node:stream';
import { generateWorld } from 'chestlock';
import { expect, test } from 'vitest';
import { cell, crowd, gamesOnOnePool, robot, sharedWords } from '../../games.js';

const play = gamesOnOnePool();
const USERS_LOCK = new URL('../../../examples/locks/three-state.js', import.meta.url);

// Words: 0 players inside, 1 overlaps seen. Each visitor gives its core away while inside, to invite company.
const visitor = robot((turn) =>
  turn.withChest((chest) => {
    if (Atomics.add(turn.data, 0, 1) !== 0) Atomics.add(turn.data, 1, 1);
    chest.sell(turn.backpack[0]);
    if (turn.movesLeft % 50 === 0) Atomics.wait(turn.data, 2, 0, 0.05);
    chest.take();
    Atomics.sub(turn.data, 0, 1);
  }),
);

test.each([
  ['adaptive', 'wasm'],
  ['adaptive', 'atomics'],
  ['fair', 'wasm'],
  ['spin', 'wasm'],
  ['global', 'wasm'],
  [USERS_LOCK, 'wasm'],
])('two players are never inside one chest: %s on %s', async (lock, backend) => {
  const words = sharedWords();
  const result = await play({
    world: cell([{ name: 'a' }, { name: 'b' }]),
    players: crowd(4, visitor, words),
    moves: 1000,
    lock,
    backend,
  });
  expect(new Set(result.standings.map(({ threadId }) => threadId)).size).toBe(4);
  expect([result.totalMoves, words[1], result.audit.ok]).toEqual([4000, 0, true]);
});

// The holder stays in its chest until the other has tried to get in.
const holder = robot((turn) =>
  turn.withChest(() => {
    Atomics.store(turn.data, 0, 1);
    Atomics.notify(turn.data, 0);
    Atomics.wait(turn.data, 1, 0);
  }),
);
const intruder = robot((turn) => {
  if (turn.exits.length > 0) turn.go(turn.exits[0]);
  Atomics.wait(turn.data, 0, 0);
  turn.say(JSON.stringify([turn.tryWithChest(() => 'in'), turn.tryWithChest(() => 'in', { timeoutMs: 5 })]));
  Atomics.store(turn.data, 1, 1);
  Atomics.notify(turn.data, 1);
});
const BUSY = { ok: false, reason: 'the chest is busy' };
const IN = { ok: true, value: 'in' };

test.each([
  ['adaptive', BUSY],
  ['fair', BUSY],
  [USERS_LOCK, BUSY],
  ['none', IN],
])('under %s, trying a chest that is held gives %j', async (lock, expected) => {
  const data = sharedWords();
  const players = [
    { name: 'A', strategy: holder, data },
    { name: 'B', strategy: intruder, data },
  ];
  const { said } = await play({ world: cell(), players, moves: 1, lock });
  expect(JSON.parse(said)).toEqual([expected, expected]);
});

test("holding one chest leaves another's free", async () => {
  const data = sharedWords();
  const world = { places: [{ id: 'a', exits: [{ verb: 'ON', to: 'b' }] }, { id: 'b' }] };
  const players = [
    { name: 'A', strategy: holder, data },
    { name: 'B', strategy: intruder, data },
  ];
  expect(JSON.parse((await play({ world, players, moves: 1 })).said)).toEqual([IN, IN]);
});

test.each(['adaptive', 'fair', 'spin', 'global'])(
  'traders contending for one shop lose nothing under %s',
  async (lock) => {
    const result = await play({ world: generateWorld({ places: 3 }), players: crowd(4, 'trader'), moves: 2000, lock });
    expect([result.totalMoves, result.audit]).toEqual([8000, { ok: true, problems: [] }]);
  },
);

test.each(['free', 'seeded'])("two players' terminal blocks never mix, and no line is lost: %s", async (schedule) => {
  const talker = robot(async (turn) => {
    const line = (number) => `${turn.name} ${turn.movesLeft} ${number} ${'é'.repeat(100)}`;
    if (turn.movesLeft % 3 === 0) return turn.say(line(1), line(2), line(3));
    if (turn.movesLeft % 3 === 1) return turn.withChest(() => [turn.say(line(1)), turn.say(line(2), line(3))]);
    return turn.withTerminal(async (terminal) => {
      terminal.say(line(1));
      await new Promise(setImmediate);
      turn.withChest(() => turn.say(line(2)));
      terminal.say(line(3));
    });
  });
  const { said } = await play({ players: crowd(4, talker), moves: 200, schedule });
  expect(said.replace(/^(P\d \d+) 1 (é{100})\n\1 2 \2\n\1 3 \2\n/gm, '.')).toBe('.'.repeat(800));
});

test('a block longer than the ring stays whole, also when the reader is slow', async () => {
  const output = new PassThrough({ highWaterMark: 16 });
  const chunks = [];
  const reading = (async () => {
    for await (const chunk of output) chunks.push(chunk);
  })();
  await play({
    players: crowd(
      3,
      robot((turn) => turn.say(`${turn.name}€`.repeat(40_000))),
    ),
    moves: 2,
    output,
  });
  output.end();
  await reading;
  const lines = Buffer.concat(chunks).toString().trimEnd().split('\n');
  expect(lines.map((line) => line === line.slice(0, 3).repeat(40_000))).toEqual(new Array(6).fill(true));
});

test("a player's text can't steer the terminal", async () => {
  const { said } = await play({
    players: [{ name: 'A\x1b[2J', strategy: robot((turn) => turn.say('\x1b]0;x\x07\x9b1m\r')) }],
    moves: 1,
    narrate: true,
  });
  expect(said.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});
