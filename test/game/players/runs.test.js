// A player who has a free thread to itself makes its moves back to back. Each event must still end the move that it is in.
import { startProfile } from 'chestlock/sync';
import { expect, test } from 'vitest';
import { cell, gamesOnOnePool, moduleOf, outcomeOf, robot, sharedWords, signalled } from '../../games.js';

const play = gamesOnOnePool();
const alone = (move, options = {}) => {
  const { data, ...rest } = options;
  return play({ players: [{ name: 'Ada', strategy: robot(move), data }], moves: 50, ...rest });
};

test.each(['random', 'greedy', 'trader'])(
  '%s plays alone as it does in turns, on either back end',
  async (strategy) => {
    const game = { players: [{ name: 'Ada', strategy }], moves: 2000 };
    const inTurns = outcomeOf(await play({ ...game, schedule: 'turns' }));
    expect(outcomeOf(await play(game))).toEqual(inTurns);
    expect(outcomeOf(await play({ ...game, backend: 'atomics' }))).toEqual(inTurns);
  },
);

test('each move is counted once, and has its own take', async () => {
  const data = sharedWords(50);
  const world = cell(Array.from({ length: 60 }, () => ({ name: 'coin' })));
  const move = (turn) => {
    turn.data[turn.movesLeft - 1] += turn.withChest((chest) => chest.take().ok + chest.take().ok);
  };
  const { totalMoves } = await alone(move, { data, world, slots: 60 });
  expect([totalMoves, ...data]).toEqual([50, ...Array(50).fill(1)]);
});

test.each([
  ['quitting', (turn) => void (turn.movesLeft === 40 && turn.quit()), { status: 'quit' }],
  ['a throw', (turn) => void (turn.movesLeft === 40 && turn.nothing()), { status: 'failed' }],
  [
    'a terminal that is still held',
    (turn) => void (turn.movesLeft === 40 && turn.withTerminal(async () => {})),
    { error: { code: 'ERR_TERMINAL_MISUSE' } },
  ],
])('%s ends the play at that move', async (_, move, expected) => {
  expect((await alone(move)).of('Ada')).toMatchObject({ ...expected, moves: 10 });
});

test('quitting between two moves makes the next the last', async () => {
  const move = (turn) => {
    if (turn.movesLeft < 50) return undefined;
    const done = Promise.resolve();
    done.then().then(() => turn.quit());
    return done;
  };
  expect((await alone(move)).of('Ada')).toMatchObject({ status: 'quit', moves: 1 });
});

test('the time limit is for a move, not for a run of them', async () => {
  const move = () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  expect((await alone(move, { moves: 150, moveTimeoutMs: 1000 })).of('Ada').status).toBe('finished');
});

test('a profile that starts in mid-game counts every lock from the next move on', async () => {
  const data = sharedWords();
  const move = (turn) => {
    if (turn.movesLeft === 40) {
      Atomics.store(turn.data, 0, 1);
      Atomics.notify(turn.data, 0);
      Atomics.wait(turn.data, 1, 0);
    }
    turn.withChest((chest) => chest.take());
  };
  const playing = alone(move, { data, world: cell([{ name: 'coin' }, { name: 'gem' }]), slots: 1 });
  await signalled(data, 0);
  const running = startProfile();
  Atomics.store(data, 1, 1);
  Atomics.notify(data, 1);
  await playing;
  const counts = running.stop().locks.map(({ name, acquisitions }) => [name, acquisitions]);
  expect(Object.fromEntries(counts)).toEqual({ 'place cell': 40, 'person Ada': 40 });
});

test("a profile that starts while a take waits for the player's lock sees that hold end", async () => {
  const data = sharedWords();
  const [HUGGING, TAKING, LET_GO, TAKEN, DONE] = [0, 1, 2, 3, 4];
  const raise = (index) => `Atomics.store(data, ${index}, 1); Atomics.notify(data, ${index});`;
  const until = (index) => `Atomics.wait(data, ${index}, 0);`;
  const hug = `{ args: { who: 'person' }, locksPlace: false, run() { ${raise(HUGGING)} ${until(LET_GO)} } }`;
  const take = `turn.withChest((chest) => { ${raise(TAKING)} chest.take(); });`;
  const player = (name, body) => ({
    name,
    data,
    strategy: robot(`(turn) => { globalThis.data = turn.data; ${body} }`),
  });
  const players = [
    player('Ada', `${until(HUGGING)} ${take} ${raise(TAKEN)} ${until(DONE)}`),
    player('Bo', `turn.execute('hug', 'Ada');`),
  ];
  const signal = (index) => Atomics.store(data, index, 1) && Atomics.notify(data, index);
  const rules = moduleOf(`{ commands: { hug: ${hug} } }`);
  const playing = play({ players, rules, world: cell([{ name: 'coin' }]), moves: 1, lock: 'spin' });
  await signalled(data, TAKING);
  const running = startProfile();
  signal(LET_GO);
  await signalled(data, TAKEN);
  // A hold that is still open counts up to each reading.
  const readings = [running.snapshot(), running.stop()];
  signal(DONE);
  await playing;
  const [first, second] = readings.map(({ locks }) => locks.find(({ name }) => name === 'person Ada').holdMs);
  expect(second).toBe(first);
});

test('an exit is the same object at each look, also where one needs a key', async () => {
  const data = sharedWords();
  const exits = [
    { verb: 'OUT', to: 'cell' },
    { verb: 'UP', to: 'cell', key: 'rope' },
  ];
  const world = { places: [{ id: 'cell', exits }], items: [{ name: 'rope', place: 'cell' }] };
  const move = (turn) => {
    turn.data[0] += turn.exits.includes(turn.exits[0]);
  };
  await alone(move, { data, world });
  expect(data[0]).toBe(50);
});
