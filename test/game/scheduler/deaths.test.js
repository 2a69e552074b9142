import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { createPool } from 'chestlock';
import { expect, test } from 'vitest';
import { cell, crowd, gamesOnOnePool, moduleOf, robot, sharedWords } from '../../games.js';

const play = gamesOnOnePool();
const world = cell([{ name: 'a' }, { name: 'b' }]);
const USERS_LOCK = new URL('../../../examples/locks/three-state.js', import.meta.url);

const diesHoldingAll = robot((turn) =>
  turn.withTerminal((terminal) =>
    turn.withChest((chest) => {
      chest.take();
      terminal.say('last words');
      process.exit(7);
    }),
  ),
);

function expectOnlyFailure(result, error) {
  expect(result.of('Bad')).toMatchObject({ status: 'failed', error });
  expect(result.standings.filter(({ status }) => status !== 'finished')).toHaveLength(1);
  expect(result.audit.problems).toEqual([]);
}

test.each([
  { lock: 'adaptive' },
  { lock: 'fair' },
  { lock: 'spin' },
  { lock: 'global' },
  { lock: USERS_LOCK },
  { backend: 'atomics' },
  { threads: 1 },
  { threads: 2, schedule: 'turns' },
  { threads: 2, schedule: 'seeded' },
  { threads: 2, schedule: { next: ([name]) => name } },
])('a player that dies holding the terminal and a chest strands nobody: %j', async (options) => {
  const result = await play({
    world,
    players: [{ name: 'Bad', strategy: diesHoldingAll }, ...crowd(3)],
    moves: 30,
    narrate: true,
    ...options,
  });
  expectOnlyFailure(result, { code: 'ERR_THREAD_DIED', message: 'its thread exited with code 7' });
  expect(result.said).toContain('last words\n');
  expect(result.said.match(/^P\d /gm)).toHaveLength(90);
});

test("robots that shared a dead player's thread go on with their own moves and generator", async () => {
  const drawer = robot((turn) => turn.say(`${turn.name} ${turn.movesLeft} ${turn.random.int(1e9)}`));
  const game = (move) => play({ players: [...crowd(2, drawer), { name: 'Bad', strategy: robot(move) }], threads: 1 });
  const dying = await game((turn) => turn.movesLeft === 6 && process.exit());
  expectOnlyFailure(dying, { code: 'ERR_THREAD_DIED' });
  expect(dying.of('P1').threadId).not.toBe(dying.of('Bad').threadId);
  expect(dying.said).toBe((await game(() => {})).said);
});

test('a death in setup, and a crash from a timer, each fail one player', async () => {
  const inSetup = robot(
    () => {},
    () => process.exit(),
  );
  expectOnlyFailure(
    await play({ players: [...crowd(3), { name: 'Bad', strategy: inSetup }], threads: 2, schedule: 'turns' }),
    {},
  );
  const fromTimer = robot(() => new Promise(() => setImmediate(() => JSON.parse('{'))));
  expectOnlyFailure(await play({ players: [{ name: 'Bad', strategy: fromTimer }, ...crowd(1)] }), {
    message: expect.stringMatching(/crashed: .*JSON/),
  });
});

test.each([
  [
    'loops',
    () => {
      for (;;);
    },
  ],
  [
    'hogs a chest',
    (turn) =>
      turn.withChest(() => {
        for (;;);
      }),
  ],
  ['sleeps holding the terminal', (turn) => turn.withTerminal(() => new Promise(() => {}))],
])('the time limit ends a robot that %s, and none of those who wait for it', async (_, move) => {
  const result = await play({
    world,
    players: [{ name: 'Bad', strategy: robot(move) }, ...crowd(2)],
    moveTimeoutMs: 1000,
    narrate: true,
  });
  expectOnlyFailure(result, { code: 'ERR_MOVE_TIMEOUT' });
});

test('the time limit counts neither the dials, nor waiting for a chest that they keep busy', async () => {
  const result = await play({ world, players: crowd(2), moves: 1, moveTimeoutMs: 1000, holdMs: 1300 });
  expect(result.standings.map(({ status }) => status)).toEqual(['finished', 'finished']);
});

test('a strategy that leaks its heap away is one more death', async () => {
  const pool = createPool({ resourceLimits: { maxOldGenerationSizeMb: 32 } });
  const leaker = robot(
    (_turn, hoard) => hoard.push(new Array(1000).fill(hoard.length)),
    () => [],
  );
  const result = await play({ pool, players: [{ name: 'Bad', strategy: leaker }, ...crowd(1)], moves: 50_000 });
  await pool.close();
  expectOnlyFailure(result, { code: 'ERR_THREAD_DIED', message: expect.stringMatching(/memory/) });
});

test("a user's lock that lets nobody in ends the game, instead of hanging it", async () => {
  const lock = moduleOf(
    '{ lock(words, at) { while (Atomics.exchange(words, at, 1)) Atomics.wait(words, at, 1); }, unlock() {} }',
  );
  const { standings } = await play({ world, players: crowd(2, 'greedy', sharedWords()), lock, moveTimeoutMs: 1000 });
  expect(standings.map(({ error }) => error.code)).toEqual(['ERR_GAME_STALLED', 'ERR_GAME_STALLED']);
  expect(standings[0].error.message).toMatch(/^every player waited for \d+ ms: P1 (waits|and P2 wait) for "/);
});

test('under seeded too, a lock that wakes nobody stalls the game', async () => {
  const lock = moduleOf(`{
    lock(words, at) { while (Atomics.exchange(words, at, 1)) Atomics.wait(words, at, 1); },
    unlock(words, at) { Atomics.store(words, at, 0); },
  }`);
  const game = { world, players: crowd(2, 'greedy'), moves: 200, schedule: 'seeded', seed: 1 };
  const { standings } = await play({ ...game, lock, moveTimeoutMs: 1000 });
  expect(standings.map(({ error }) => error?.code)).toContain('ERR_GAME_STALLED');
});

test("a schedule that takes long to choose is not taken for a stall of a user's lock", async () => {
  let choices = 0;
  const schedule = { next: ([name]) => (++choices === 2 ? sleep(2500, name) : name) };
  const result = await play({ world, players: crowd(2), moves: 1, lock: USERS_LOCK, schedule, moveTimeoutMs: 1000 });
  expect(result.standings.map(({ status }) => status)).toEqual(['finished', 'finished']);
});

test('a robot that asks a question and loops without hearing the answer is ended', async () => {
  const deaf = robot((turn) =>
    turn.withTerminal((terminal) => {
      terminal.ask('Well?');
      for (;;);
    }),
  );
  const players = [{ name: 'Bad', strategy: deaf }, ...crowd(1)];
  expectOnlyFailure(await play({ world, players, answers: 'yes\n', moveTimeoutMs: 1000 }), {
    code: 'ERR_MOVE_TIMEOUT',
  });
});

test('a short soak: threads terminated at random moments of trading games', async () => {
  const script = fileURLToPath(new URL('../../../scripts/soak-games.js', import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, [script, '--kills', '32', '--seed', '1'], {
    timeout: 110_000,
  });
  expect(stdout).toMatch(/^32 kills in 8 games/);
}, 120_000);
