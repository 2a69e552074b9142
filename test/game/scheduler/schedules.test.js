import { generateWorld } from 'chestlock';
import { expect, test } from 'vitest';
import { crowd, gamesOnOnePool, outcomeOf, robot } from '../../games.js';

const play = gamesOnOnePool();
const mixed = ['random', 'greedy', 'trader', 'trader'].map((strategy, index) => ({ name: `P${index}`, strategy }));
const announcer = robot((turn) => turn.say(turn.name));

test('turns go round in the order of the players', async () => {
  for (const threads of [1, 2, 3]) {
    const { said } = await play({ players: crowd(3, announcer), moves: 50, schedule: 'turns', threads });
    expect(said).toBe('P1\nP2\nP3\n'.repeat(50));
  }
});

test('turns pass over players who have quit or failed', async () => {
  const players = [
    {
      name: 'A',
      strategy: robot(
        (turn) => turn.say('never'),
        () => JSON.parse('{'),
      ),
    },
    { name: 'B', strategy: announcer },
    { name: 'C', strategy: robot((turn) => (turn.movesLeft === 3 ? turn.say('C') : turn.quit())) },
    { name: 'D', strategy: announcer },
  ];
  const { said, of } = await play({ players, moves: 3, schedule: 'turns' });
  expect(said.split('\n').join('')).toBe('BCDBDBD');
  expect(['A', 'B', 'C'].map((name) => [of(name).status, of(name).moves])).toEqual([
    ['failed', 0],
    ['finished', 3],
    ['quit', 1],
  ]);
});

test('under turns one seed gives one result, on any number of threads and any lock', async () => {
  const game = async (more) =>
    outcomeOf(await play({ players: mixed, moves: 300, schedule: 'turns', seed: 7, ...more }));
  const first = await game();
  for (const more of [{}, { threads: 1 }, { threads: 3, lock: 'fair' }, { lock: 'none' }])
    expect(await game(more)).toEqual(first);
  expect(await game({ seed: 8 })).not.toEqual(first);
});

test("a result's settings, through JSON, run the same game again", async () => {
  const first = await play({
    world: generateWorld({ places: 9 }),
    players: mixed,
    moves: 50,
    slots: 3,
    schedule: 'turns',
    seed: undefined,
  });
  expect(outcomeOf(await play(JSON.parse(JSON.stringify(first.settings))))).toEqual(outcomeOf(first));
});

test.each(['adaptive', 'fair', 'global', new URL('../../../examples/locks/three-state.js', import.meta.url)])(
  'under seeded one seed gives one result, narration and all: %s',
  async (lock) => {
    const game = (seed) =>
      play({
        world: generateWorld({ places: 2 }),
        players: mixed,
        moves: 40,
        schedule: 'seeded',
        narrate: true,
        lock,
        seed,
      });
    const [first, second, other] = [await game(3), await game(3), await game(4)];
    expect(first.audit.ok).toBe(true);
    expect([outcomeOf(second), second.said]).toEqual([outcomeOf(first), first.said]);
    expect(other.said).not.toBe(first.said);
  },
);

test('under seeded, a race under lock none repeats from its seed', async () => {
  const game = async () =>
    outcomeOf(
      await play({
        world: generateWorld({ places: 1 }),
        players: crowd(4, 'greedy'),
        moves: 40,
        schedule: 'seeded',
        lock: 'none',
      }),
    );
  const first = await game();
  expect(first.audit.ok).toBe(false);
  for (let run = 0; run < 3; run++) expect(await game()).toEqual(first);
});

test('whatever damage lock none does, the game ends', async () => {
  for (let seed = 0; seed < 10; seed++) {
    const result = await play({
      world: generateWorld({ places: 2 }),
      players: mixed,
      moves: 40,
      schedule: 'seeded',
      lock: 'none',
      seed,
    });
    expect(result.standings.map(({ error }) => error?.message)).toEqual(new Array(4).fill(undefined));
    expect(result.totalMoves).toBe(160);
  }
});

test("a user's schedule decides every turn, among those who are ready", async () => {
  const offered = [];
  const next = async (ready) => {
    offered.push(ready.join());
    return ready.at(-1);
  };
  const { said, settings } = await play({ players: crowd(3, announcer), moves: 2, schedule: { next }, threads: 2 });
  expect(said.split('\n').join('')).toBe('P3P3P2P2P1P1');
  expect(offered).toEqual(['P1,P2,P3', 'P1,P2,P3', 'P1,P2', 'P1,P2', 'P1', 'P1']);
  expect(settings.schedule).toBe('custom');
});

test('a schedule that chooses badly, or throws, ends the game with its error', async () => {
  await expect(play({ players: crowd(2), schedule: { next: () => 'Nobody' } })).rejects.toMatchObject({
    code: 'ERR_INVALID_SCHEDULE',
  });
  await expect(play({ players: crowd(2), schedule: { next: () => JSON.parse('{') } })).rejects.toThrow(SyntaxError);
  expect((await play({ players: crowd(2) })).totalMoves).toBe(20);
});

test('robots that share a thread make one whole move at a time, async ones too', async () => {
  const slow = robot(async (turn) => {
    turn.say(`${turn.name}(`);
    await new Promise(setImmediate);
    turn.say(')');
  });
  const { said } = await play({ players: crowd(3, slow), moves: 2, threads: 1 });
  expect(said.split('\n').join('')).toBe('P1()P2()P3()'.repeat(2));
});
