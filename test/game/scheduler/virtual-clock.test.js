import { join } from 'node:path';
import { createPool, generateWorld, simulate } from 'chestlock';
import { renderProfile, renderReport, renderTrace } from 'chestlock/report';
import { Mutex } from 'chestlock/sync';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../../cli/chestlock.js';
import { cell, crowd, gamesOnOnePool, moduleOf, outcomeOf, recorder, robot, sharedWords } from '../../games.js';

const onPool = gamesOnOnePool();
const play = (options) => onPool({ clock: 'virtual', world: cell(), ...options });
const errorsOf = ({ standings }) => standings.flatMap(({ error }) => error ?? []);
const HOUR_MS = 3_600_000;
const SYNC = JSON.stringify(new URL('../../../dist/lib/sync/index.js', import.meta.url));

/** Opens the chest `data` ms into its only move. */
const latecomer = robot((turn) => {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, turn.data);
  turn.withChest(() => {});
});

describe('time', () => {
  test('only holding and thinking take any, and nothing really sleeps', async () => {
    const result = await play({ players: crowd(1), moves: 5, holdMs: HOUR_MS, thinkMs: 2 * HOUR_MS });
    expect(result.elapsedMs).toBe(13 * HOUR_MS);
    expect(result.settings).toMatchObject({ clock: 'virtual', timing: 'fixed' });
  });

  test('threads overlap, and players who share one or take turns do not', async () => {
    const elapsedMs = async (options) =>
      (await play({ players: crowd(4), holdMs: 10, lock: 'none', ...options })).elapsedMs;
    expect(await elapsedMs({})).toBe(100);
    expect(await elapsedMs({ schedule: 'seeded' })).toBe(100);
    expect(await elapsedMs({ threads: 2 })).toBe(200);
    expect(await elapsedMs({ schedule: 'turns' })).toBe(400);
  });

  test('with no holds or pauses, players still take their moves among one another', async () => {
    const { said, elapsedMs } = await play({
      players: crowd(
        2,
        robot((turn) => turn.say(turn.name)),
      ),
      moves: 20,
    });
    expect(elapsedMs).toBe(0);
    expect(said).toMatch(/P1\nP2\n.*P1\n/s);
  });

  test.each(['adaptive', 'fair', 'spin', 'global'])('a timeout on a busy chest is exact under %s', async (lock) => {
    const impatient = robot((turn) => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      turn.say(`${turn.tryWithChest(() => {}, { timeoutMs: 40 }).ok} ${performance.now()}`);
    });
    const players = [{ name: 'Ada' }, { name: 'Bo', strategy: impatient }];
    expect((await play({ players, lock, moves: 1, holdMs: 100 })).said).toBe('false 41\n');
  });

  test.each([
    [
      'the clock',
      () => {
        while (performance.now() < 500);
      },
    ],
    [
      'Date',
      () => {
        for (const end = Date.now() + 500; Date.now() < end; );
      },
    ],
    [
      'a chest',
      (turn) => {
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
        while (!turn.tryWithChest(() => turn.say(performance.now())).ok);
      },
    ],
  ])('a strategy that polls %s is hardly late', async (_, move) => {
    const poller = robot(`(turn) => { (${move})(turn); turn.say(performance.now()); }`);
    const players = [{ name: 'Ada' }, { name: 'Bo', strategy: poller }];
    const { said } = await play({ players, moves: 1, holdMs: 500 });
    expect(Number.parseFloat(said)).toBeGreaterThanOrEqual(500);
    expect(Number.parseFloat(said)).toBeLessThan(505);
  });

  test('players can wait for one another on the locks and words in their data', async () => {
    const strategy = moduleOf(`{ async move({ name, data: { mutex, words }, }) {
      const { Mutex } = await import(${SYNC});
      if (name === 'P3') while (Atomics.load(words, 0) < 2);
      Mutex.from(mutex).withLock(() => Atomics.wait(words, 1, 0, 7));
      Atomics.add(words, 0, 1);
    } }`);
    const data = { mutex: new Mutex().handle, words: sharedWords() };
    const result = await play({ players: crowd(3, strategy, data), moves: 1 });
    expect([errorsOf(result), result.elapsedMs]).toEqual([[], 21]);
  });

  test('a later game on the same threads has the real clock back', async () => {
    const teller = robot((turn) => turn.say(new Date().getFullYear()));
    await play({ players: crowd(1, teller) });
    expect((await play({ players: crowd(1, teller), moves: 1, clock: 'real' })).said).toBe(
      `${new Date().getFullYear()}\n`,
    );
  });
});

describe('locks', () => {
  const counting = moduleOf(`{
    lock(words, at) { while (Atomics.add(words, at, 1) !== 0) Atomics.sub(words, at, 1); },
    unlock(words, at) { Atomics.sub(words, at, 1); },
  }`);

  test.each([
    'adaptive',
    'fair',
    'spin',
    'global',
    'tas',
    'ttas',
    'ticket',
    'clh',
    'mcs',
    'bakery',
    'peterson',
    'examples/locks/three-state.js',
  ])('%s hands a busy chest over in no time', async (lock) => {
    const count = lock === 'peterson' ? 2 : 4;
    const result = await play({ players: crowd(count), lock, holdMs: 10, profile: true });
    expect([errorsOf(result), result.audit.ok, result.elapsedMs]).toEqual([[], true, count * 100]);
    expect(result.locks[0]).toMatchObject({ holdMs: count * 100, isHoldEstimated: false });
  });

  test('a lock that writes as it spins loses a few percent', async () => {
    const result = await play({ players: crowd(2), lock: counting, holdMs: 10, thinkMs: 1, moves: 3 });
    expect(errorsOf(result)).toEqual([]);
    expect(result.elapsedMs).toBeGreaterThanOrEqual(60);
    expect(result.elapsedMs).toBeLessThan(66);
  });

  test('queue locks serve in order of arrival, and test-and-set does not', async () => {
    const players = crowd(4, latecomer).map((player, seat) => ({ ...player, data: seat + 1 }));
    const orderUnder = async (lock, seed) => {
      const { profile } = await play({ players, lock, seed, moves: 1, holdMs: 10, profile: true });
      return profile.events.flatMap(({ kind, threadId }) => (kind === 'hold' ? threadId : [])).join('');
    };
    for (const lock of ['fair', 'ticket', 'mcs', 'clh', 'bakery']) expect(await orderUnder(lock, 1)).toBe('1234');
    const orders = new Set();
    for (const seed of [1, 2, 3, 4, 5]) orders.add(await orderUnder('tas', seed));
    expect(orders.size).toBeGreaterThan(1);
  });
});

describe('one seed', () => {
  const game = {
    world: generateWorld({ places: 3, seed: 1 }),
    moves: 40,
    holdMs: 3,
    thinkMs: 2,
    timing: 'exponential',
    profile: true,
  };
  const gambler = moduleOf(`{
    drawnOnLoading: Math.random(),
    move: (turn) => Math.random() < 0.5 && turn.withChest((chest) => chest.take()),
  }`);
  const players = ['random', 'greedy', 'trader', gambler].map((strategy, seat) => ({ name: `P${seat}`, strategy }));

  test('gives one result, profile and all, on any threads', async () => {
    const pool = createPool();
    for (const lock of ['adaptive', 'fair', 'spin', 'ttas', 'mcs']) {
      const options = { ...game, players, lock, seed: 5, clock: 'virtual' };
      const { said: _, of: __, ...first } = await play(options);
      expect(first.profile.blame).not.toEqual([]);
      expect(await simulate({ ...options, pool })).toEqual(first);
      expect((await play({ ...options, seed: 6 })).elapsedMs).not.toBe(first.elapsedMs);
    }
    await pool.close();
  });

  test('gives the same game whether or not it is profiled', async () => {
    const [profiled, plain] = [await play({ ...game, players }), await play({ ...game, players, profile: false })];
    expect([outcomeOf(plain), plain.elapsedMs]).toEqual([outcomeOf(profiled), profiled.elapsedMs]);
  });

  test('draws the same holds on both clocks, which change none of the choices', async () => {
    const options = { players: crowd(1), world: game.world, moves: 20, holdMs: 2 };
    const fixed = await play(options);
    const virtual = await play({ ...options, timing: 'exponential' });
    const real = await play({ ...options, timing: 'exponential', clock: 'real', profile: true });
    expect(virtual.elapsedMs).not.toBe(fixed.elapsedMs);
    expect([outcomeOf(virtual), outcomeOf(real)]).toEqual([outcomeOf(fixed), outcomeOf(fixed)]);
    // A real sleep can only be late.
    const longestMs = ({ locks }) => Math.max(...locks.map(({ hold }) => hold.longestMs));
    const drawnMs = longestMs(await play({ ...options, timing: 'exponential', profile: true }));
    expect(drawnMs).toBeGreaterThan(4);
    expect(longestMs(real)).toBeGreaterThan(drawnMs - 0.001);
  });
});

test('the profile, the page and the trace say which clock they show', async () => {
  for (const clock of ['virtual', 'real']) {
    const { profile } = await play({ players: crowd(2), holdMs: 0.1, profile: true, clock });
    for (const render of [renderProfile, renderReport, renderTrace]) {
      expect(render(profile).includes('virtual clock')).toBe(clock === 'virtual');
    }
  }
});

describe('a game that goes wrong', () => {
  const forgetful = moduleOf(`{
    lock(words, at) { while (Atomics.exchange(words, at, 1) === 1) Atomics.wait(words, at, 1); },
    unlock(words, at) { Atomics.store(words, at, 0); },
  }`);

  test('a lost wake-up ends it, with who waits for what', async () => {
    const players = crowd(3, latecomer).map((player, seat) => ({ ...player, data: seat + 1 }));
    const result = await play({ players, lock: forgetful, moves: 1, holdMs: 10, moveTimeoutMs: 0 });
    expect([result.elapsedMs, result.of('P1').status]).toEqual([11, 'finished']);
    expect(result.of('P2').error).toMatchObject({
      code: 'ERR_GAME_STALLED',
      message: expect.stringMatching(/^nobody can go on: P2 and P3 wait for ".*cell.*", which nobody holds$/),
    });
  });

  test.each(['adaptive', 'ticket'])('a deadlock under %s ends it, with who waits for whom', async (lock) => {
    const strategy = moduleOf(`{ async move(turn) {
      const { Mutex } = await import(${SYNC});
      const ledger = Mutex.from(turn.data);
      const nap = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      if (turn.name === 'P1') turn.withChest(() => (nap(), ledger.lock()));
      else ledger.withLock(() => (nap(), turn.withChest(() => {})));
    } }`);
    const result = await play({ players: crowd(2, strategy, new Mutex({ name: 'ledger' }).handle), lock });
    expect(result.audit.ok).toBe(true);
    expect(result.of('P1').error.message).toMatch(
      /P1 waits for Mutex "ledger", held by P2; P2 waits for ".*cell.*", held by P1$/,
    );
  });

  test.each(['adaptive', 'fair', 'spin', 'mcs'])(
    'under %s, the others play on after a death in a chest',
    async (lock) => {
      const dying = robot((turn) => turn.withChest(() => turn.movesLeft === 2 && process.exit(1)));
      const players = [{ name: 'Doomed', strategy: dying }, ...crowd(3)];
      // The first shares a thread with Doomed, and so goes on in a new one.
      const result = await play({ players, lock, threads: 3, moves: 3, holdMs: 10 });
      expect(errorsOf(result)).toMatchObject([{ code: 'ERR_THREAD_DIED' }]);
      expect([result.totalMoves, result.elapsedMs, result.audit.ok]).toEqual([10, 100, true]);
    },
  );

  test('a strategy that fails to load into a second thread does not end the game', async () => {
    const marker = JSON.stringify(join(scratchFolder(), 'loaded'));
    const loadsOnce = moduleOf(`(process.getBuiltinModule('node:fs').mkdirSync(${marker}), { move() {} })`);
    const players = [
      { name: 'Doomed', strategy: robot(() => process.exit(1)) },
      ...crowd(1),
      { name: 'Once', strategy: loadsOnce },
    ];
    const result = await play({ players, threads: 2, holdMs: 1 });
    expect(['Doomed', 'Once', 'P1'].map((name) => result.of(name).status)).toEqual(['failed', 'failed', 'finished']);
  });

  test('an endless move is ended in real time, and nobody else is blamed', async () => {
    const players = [
      {
        name: 'Stuck',
        strategy: robot((turn) =>
          turn.withChest(() => {
            for (;;);
          }),
        ),
      },
      ...crowd(1),
    ];
    const result = await play({ players, holdMs: 10, moveTimeoutMs: 1500 });
    expect([result.of('Stuck').error.code, result.of('P1').status]).toEqual(['ERR_MOVE_TIMEOUT', 'finished']);
  });

  test.each(['free', 'turns'])('a signal ends it under %s', async (schedule) => {
    const stop = new AbortController();
    const output = recorder().once('text', () => stop.abort());
    const talker = robot((turn) => turn.withChest(() => turn.movesLeft % 1000 === 0 && turn.say('hello')));
    const players = crowd(3, talker);
    const result = await play({ players, schedule, moves: 1e9, holdMs: 1, signal: stop.signal, output });
    expect([result.cancelled, errorsOf(result), result.audit.ok]).toEqual([true, [], true]);
  });
});

describe('bad input', () => {
  test.each([
    ['a callback', robot(() => new Promise((resolve) => setTimeout(resolve, 3_600_000)))],
    [
      'a later one',
      robot(async () => {
        await null;
        await new Promise((resolve) => setInterval(resolve, 3_600_000));
      }),
    ],
    [
      'a function kept from before',
      moduleOf(`((sleep) => ({ move: () => sleep(1) }))(process.getBuiltinModule('node:timers/promises').setTimeout)`),
    ],
  ])('a real timer fails its player alone: %s', async (_, strategy) => {
    const result = await play({ players: [{ name: 'Sleepy', strategy }, ...crowd(1)], threads: 1 });
    expect(result.of('Sleepy').error).toMatchObject({
      code: 'ERR_NOT_MODELLED',
      message: expect.stringMatching(/real timer .* virtual clock.*thinkMs/),
    });
    expect(result.of('P1').status).toBe('finished');
  });

  test.each([
    [{ players: [{ name: 'Me', strategy: 'human' }] }, /Me is a human, and can't play on the virtual clock/],
    [{ schedule: { next: ([name]) => name } }, /schedule of your own can't be used on the virtual clock/],
    [{ players: crowd(257) }, /each of 257 players needs a thread.*set threads/],
    [{ players: crowd(3), lock: 'peterson' }, /at most 2 threads/],
    [{ clock: 'sundial' }, /clock must be .*real.*virtual/],
    [{ timing: 'normal' }, /timing must be .*fixed.*exponential/],
  ])('is refused before play (%#)', async (options, message) => {
    await expect(play({ players: crowd(2), ...options })).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    });
  });
});
