import { generateWorld } from 'chestlock';
import { Mutex, startProfile } from 'chestlock/sync';
import { expect, test } from 'vitest';
import { cell, crowd, gamesOnOnePool, outcomeOf, robot, sharedWords } from '../../games.js';

const play = gamesOnOnePool();
const USER_LOCK = new URL('../../../examples/locks/three-state.js', import.meta.url);
const opener = robot((turn) => void turn.withChest(() => {}));
const chestOf = ({ locks }) => locks.find(({ place }) => place === 'cell');

test.each(['adaptive', 'fair', USER_LOCK])('every opening of a chest is counted: %s', async (lock) => {
  const result = await play({ world: cell(), players: crowd(3, opener), moves: 5000, lock, profile: true });
  expect(chestOf(result)).toMatchObject({ name: 'place cell', acquisitions: 15_000, fairness: 1 });
  expect(result.locks).toBe(result.profile.locks);
  const threads = result.standings.map(({ name, threadId }) => expect.objectContaining({ name, threadId }));
  expect(result.profile.threads).toEqual(expect.arrayContaining(threads));
  expect(result.profile.elapsedMs).toBeCloseTo(result.elapsedMs);
});

test.each(['adaptive', 'global', USER_LOCK])('the player who keeps a chest open is blamed: %s', async (lock) => {
  const hog = robot((turn) =>
    turn.withChest(() => {
      Atomics.store(turn.data, 0, 1);
      Atomics.notify(turn.data, 0);
      Atomics.wait(turn.data, 1, 0);
    }),
  );
  const hasty = robot((turn) => {
    Atomics.wait(turn.data, 0, 0);
    turn.tryWithChest(() => {}, { timeoutMs: 5 });
    Atomics.store(turn.data, 1, 1);
    Atomics.notify(turn.data, 1);
  });
  const data = sharedWords();
  const players = [
    { name: 'Hog', strategy: hog, data },
    { name: 'Hasty', strategy: hasty, data },
  ];
  const { profile, of } = await play({ world: cell(), players, moves: 1, lock, profile: true });
  const [worst] = profile.locks;
  expect(worst).toMatchObject({ name: lock === 'global' ? 'the world' : 'place cell', acquisitions: 1, gaveUp: 1 });
  expect(profile.blame).toMatchObject([{ lock: worst.id, holder: of('Hog').threadId, waiter: of('Hasty').threadId }]);
  expect(profile.blame[0].waitMs).toBeCloseTo(worst.waitMs);
});

test('under lock none only the terminal shows, and a shared thread is named after its players', async () => {
  const talker = robot((turn) => turn.say('hello'));
  const { profile } = await play({ players: crowd(5, talker), threads: 1, moves: 4, lock: 'none', profile: true });
  expect(profile.locks).toMatchObject([{ name: 'the terminal', acquisitions: 20 }]);
  expect(profile.threads).toMatchObject([{ name: 'P1, P2, P3 and 2 more' }]);
});

test.each(['adaptive', USER_LOCK])(
  'a seeded game has the same result when profiled, and its waits show: %s',
  async (lock) => {
    const options = {
      world: generateWorld({ places: 2, seed: 1 }),
      players: crowd(3),
      moves: 60,
      schedule: 'seeded',
      lock,
    };
    const [first, second] = [await play({ ...options, profile: true }), await play({ ...options, profile: true })];
    expect(outcomeOf(first)).toEqual(outcomeOf(await play(options)));
    const counts = ({ locks }) =>
      Object.fromEntries(locks.map((each) => [each.name, [each.acquisitions, each.contended]]));
    expect(counts(second)).toEqual(counts(first));
    expect(first.locks[0].contended).toBeGreaterThan(0);
  },
);

test("two games at once and a caller's own profile keep apart", async () => {
  const meeting = robot(
    (turn) => void turn.withChest(() => {}),
    ({ data }) => {
      Atomics.add(data, 0, 1);
      for (let seen = Atomics.load(data, 0); seen < 2; seen = Atomics.load(data, 0)) Atomics.wait(data, 0, seen, 5);
    },
  );
  const players = crowd(1, meeting, sharedWords());
  const running = startProfile();
  const games = Promise.all([3000, 2000].map((moves) => play({ world: cell(), players, moves, profile: true })));
  await new Mutex({ name: 'mine' }).withLockAsync(() => games);
  expect(running.stop().locks).toMatchObject([{ name: 'mine', acquisitions: 1 }]);
  expect((await games).map(chestOf)).toMatchObject([{ acquisitions: 3000 }, { acquisitions: 2000 }]);
});

test('a game on the virtual clock stays out of a profile in real time, and the next game is in it again', async () => {
  const game = { world: cell(), players: crowd(3, opener), moves: 5, holdMs: 1 };
  const running = startProfile();
  await play({ ...game, clock: 'virtual' });
  expect(running.snapshot()).toMatchObject({ locks: [], threads: [] });
  await play(game);
  expect(running.stop().locks).toContainEqual(expect.objectContaining({ name: 'place cell', acquisitions: 15 }));
});

test('what a thread did before it died is counted', async () => {
  const doomed = robot((turn) => turn.withChest(() => void (turn.movesLeft <= 3 && process.exit(1))));
  const result = await play({ world: cell(), players: crowd(1, doomed), moves: 10, profile: true });
  expect(result.of('P1').status).toBe('failed');
  expect(chestOf(result).acquisitions).toBe(result.totalMoves + 1);
});

test('an unprofiled game has no profile, and the option is checked', async () => {
  expect(await play({ players: crowd(1) })).not.toHaveProperty('profile');
  await expect(play({ players: crowd(1), profile: 'yes' })).rejects.toMatchObject({ code: 'ERR_INVALID_OPTION' });
});
