import { readdirSync, readFileSync } from 'node:fs';
import { generateWorld, sweep } from 'chestlock';
import { exploreLock } from 'chestlock/explore';
import { describe, expect, test, vi } from 'vitest';
import { BUNDLED_LOCKS } from '../../lib/threads/lock-modules.ts';
import { cell, crowd, gamesOnOnePool, moduleOf, outcomeOf, robot, sharedWords } from '../games.js';

const FOLDER = new URL('../../examples/locks/', import.meta.url);
const SYNC = new URL('../../dist/lib/sync/index.js', import.meta.url);
const play = gamesOnOnePool();

/** For each lock: one slip, as the right text and the wrong, and what it must lead to. `step-limit` is an endless spin. */
const SLIPS = {
  tas: [
    'while (Atomics.exchange(words, at, HELD) === HELD);',
    'while (Atomics.load(words, at) === HELD); Atomics.store(words, at, HELD);',
    'assertion',
  ],
  ttas: [
    'if (Atomics.exchange(words, at, HELD) === FREE) return;',
    'return Atomics.store(words, at, HELD);',
    'assertion',
  ],
  ticket: [
    'Atomics.add(words, at + NEXT, 1);',
    'Atomics.load(words, at + NEXT); Atomics.store(words, at + NEXT, ticket + 1);',
    /assertion|step-limit/,
  ],
  clh: ['words[notes + MINE] = words[notes + BEFORE];', '', 'step-limit'],
  mcs: [
    'while (next === NOBODY) next = Atomics.load(words, at + mine + NEXT);',
    'if (next === NOBODY) return;',
    'step-limit',
  ],
  peterson: [
    'Atomics.store(words, at + WANTS + thread, 1);\n    Atomics.store(words, at + LAST, thread);',
    'Atomics.store(words, at + LAST, thread);\n    Atomics.store(words, at + WANTS + thread, 1);',
    'assertion',
  ],
  bakery: ['while (Atomics.load(words, at + choosingOf(other)) === 1);', '', 'assertion'],
};

function twinOf(name) {
  const [right, wrong] = SLIPS[name];
  const source = readFileSync(new URL(`${name}.js`, FOLDER), 'utf8');
  expect(source).toContain(right);
  return `data:text/javascript,${encodeURIComponent(source.replace(right, wrong).replace('chestlock/sync', SYNC))}`;
}

// Words: 0 players inside a chest, 1 overlaps seen.
const visitor = robot((turn) =>
  turn.withChest((chest) => {
    if (Atomics.add(turn.data, 0, 1) !== 0) Atomics.add(turn.data, 1, 1);
    chest.sell(turn.backpack[0]);
    chest.take();
    Atomics.sub(turn.data, 0, 1);
  }),
);

test('every file in the folder has a name', () => {
  expect(readdirSync(FOLDER).sort()).toEqual(BUNDLED_LOCKS.map((name) => `${name}.js`).sort());
});

describe.each(Object.keys(SLIPS))('%s', (lock) => {
  const threads = lock === 'peterson' ? 2 : 3;

  // scripts/check-classic-locks.js searches further.
  test('passes the explorer', async () => {
    const outcome = await exploreLock(lock, { search: 'exhaustive', maxPreemptions: 1 });
    expect(outcome).toMatchObject({ status: 'passed', complete: true });
  });

  test('has a broken twin that the explorer catches', async () => {
    expect((await exploreLock(twinOf(lock))).failure.kind).toMatch(SLIPS[lock][2]);
  });

  // Spinning is slow without a core for each thread, so the free game is short. The seeded one switches inside the lock.
  test.each([
    ['free', 2, 50],
    ['seeded', threads, 40],
  ])('plays a %s game with a clean audit', async (schedule, count, moves) => {
    const data = sharedWords();
    const world = cell([{ name: 'a' }, { name: 'b' }]);
    const result = await play({ world, players: crowd(count, visitor, data), moves, lock, schedule });
    expect([result.totalMoves, data[1], result.audit.ok]).toEqual([count * moves, 0, true]);
    expect(result.settings.lock).toBe(lock);
  });

  test('leaves a game of turns as it is under the usual lock', async () => {
    const game = { world: generateWorld({ places: 5 }), players: crowd(4, 'trader'), threads: 2, schedule: 'turns' };
    expect(outcomeOf(await play({ ...game, lock }))).toEqual(outcomeOf(await play(game)));
  });
});

describe("a lock's thread numbers", () => {
  // P1 dies holding the chest, on thread 1. P3 shares that thread, and goes on in its replacement.
  test.each(['clh', 'mcs', 'peterson', 'bakery'])(
    '%s is freed for a dead holder, whose number goes on',
    async (lock) => {
      const dying = robot((turn) => turn.withChest(() => turn.movesLeft === 18 && process.exit(1)));
      const data = sharedWords();
      const players = [visitor, dying, visitor, visitor].map((strategy, at) => ({ name: `P${at}`, strategy, data }));
      const result = await play({ world: cell([{ name: 'a' }]), players, threads: 2, moves: 20, lock });
      expect(players.map(({ name }) => result.of(name).moves)).toEqual([20, 2, 20, 20]);
      expect([data[1], result.audit.ok]).toEqual([0, true]);
    },
  );

  test('are all different and below the count, which init is told too', async () => {
    // Words: 0 the lock, 1 the count that init saw, and then the thread id of each number.
    const lock = moduleOf(`{
      words: (threads) => 2 + threads,
      init(words, at, { threads }) { words[at + 1] = threads; },
      lock(words, at, { thread, threads }) {
        const { threadId } = process.getBuiltinModule('node:worker_threads');
        const user = Atomics.compareExchange(words, at + 2 + thread, 0, threadId);
        if (threads !== 3 || words[at + 1] !== 3 || !(thread >= 0 && thread < 3) || (user !== 0 && user !== threadId)) {
          throw new Error('a wrong number');
        }
        while (Atomics.exchange(words, at, 1) === 1) Atomics.wait(words, at, 1, 1);
      },
      unlock(words, at) { Atomics.store(words, at, 0); },
    }`);
    const result = await play({ world: cell(), players: crowd(7, 'random'), threads: 3, lock });
    expect(result.totalMoves).toBe(70);
  });
});

describe('bad input', () => {
  test('more threads than a lock allows', async () => {
    await expect(play({ players: crowd(3, 'random'), lock: 'peterson' })).rejects.toMatchObject({
      code: 'ERR_LIMIT',
      message:
        'the lock "peterson" allows at most 2 threads, and this game has 3: set threads to 2, for the robots to share',
    });
    await expect(play({ players: crowd(3, 'human'), lock: 'peterson' })).rejects.toThrow('each human needs one');
  });

  test('a sweep refuses that before it plays any cell', async () => {
    const onGame = vi.fn();
    const options = { strategies: ['random'], locks: ['peterson'], schedule: 'free', seeds: 1, onGame };
    await expect(sweep({ ...options, playerCounts: [2, 3] })).rejects.toThrow('allows at most 2 threads');
    expect(onGame).not.toHaveBeenCalled();
    await sweep({ ...options, playerCounts: [2] });
    expect(onGame).toHaveBeenCalledOnce();
  });

  test.each([
    ['words: () => 0', 'words(2) must give a whole number from 1 to 192, not 0'],
    ['words() { throw new Error("no") }', 'words(2) threw: no'],
    ['init() { throw new Error("no") }', 'init threw: no'],
  ])('a lock with %s', async (part, message) => {
    const lock = moduleOf(`{ ${part}, lock() {}, unlock() {} }`);
    await expect(play({ players: crowd(2, 'random'), lock })).rejects.toThrow(message);
  });

  test('a misspelt name lists the right ones', async () => {
    await expect(play({ players: crowd(2, 'random'), lock: 'tiket' })).rejects.toThrow(/none, tas, ttas, ticket/);
    await expect(exploreLock('tiket')).rejects.toThrow(/tas, ttas, ticket/);
  });
});
