// Terminates threads at random moments of trading games, under every lock policy, and checks that nothing hangs and
// that no item, coin or line is lost or doubled.    node scripts/soak-games.js --kills 1000 --seed 1
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { createPool, simulate } from 'chestlock';
import { createRandom } from '../dist/lib/random.js';

const PLAYERS = 6;
const KILLS_A_GAME = 4;
const GAME_LIMIT_MS = 60_000;
const LOCKS = ['adaptive', 'fair', 'spin', 'global'];
const KINDS = ['weapon', 'armor', 'iron', 'wood'];

const { values } = parseArgs({
  options: { kills: { type: 'string', default: '1000' }, seed: { type: 'string', default: '1' } },
});
const random = createRandom(Number(values.seed));
const world = {
  places: ['forest', 'mine'].map((kind, index, all) => ({
    id: kind,
    kind,
    exits: [{ verb: 'ON', to: all[1 - index] }],
  })),
  people: ['forest', 'mine'].map((place) => ({ name: `${place}-shop`, kind: 'shopkeeper', place })),
  items: Array.from({ length: 40 }, (_, index) => ({ name: `item${index}`, kind: KINDS[index % KINDS.length] })),
};

const workers = new Map();
process.on('worker', (worker) => {
  const id = worker.threadId;
  workers.set(id, worker);
  worker.on('exit', () => workers.delete(id));
});

/** Terminates a thread that is making moves, a random moment after one is seen to. */
async function killOne(threadIds) {
  const playing = () => [...threadIds].filter((id) => workers.has(id));
  threadIds.fill(0);
  while (playing().length === 0) await sleep(1);
  await sleep(random.next() * 8);
  const worker = workers.get(random.pick(playing()));
  await Promise.all([once(worker, 'exit'), worker.terminate()]);
}

function check({ audit, standings, world: end }, said, kills) {
  assert.deepEqual(audit.problems, []);
  const failed = standings.filter(({ status }) => status === 'failed');
  assert.deepEqual(
    failed.map(({ error }) => error.code),
    new Array(kills).fill('ERR_THREAD_DIED'),
  );
  // Apart from the audit: ids count up from 1, so each must be there exactly once.
  const ids = [...end.places, ...end.people]
    .flatMap(({ items }) => items.map(({ id }) => Number(id)))
    .sort((a, b) => a - b);
  assert.ok(ids.length >= world.items.length);
  assert.deepEqual(
    ids,
    ids.map((_, index) => index + 1),
  );
  assert.equal(said.replace(/^(\w+) begins\n\1 ends\n/gm, ''), '');
}

async function playOne(pool, number, kills) {
  const [threadIds, enough] = [PLAYERS, 1].map((length) => new Int32Array(new SharedArrayBuffer(length * 4)));
  const strategy = new URL('./soak-games-player.js', import.meta.url);
  const settings = {
    seed: random.int(1e9),
    lock: LOCKS[number % LOCKS.length],
    backend: random.pick(['wasm', 'atomics']),
    schedule: random.pick(['free', 'free', 'free', 'turns', 'seeded']),
    threads: random.pick([2, 3, PLAYERS]),
  };
  const limit = setTimeout(() => assert.fail(`a game hung: ${JSON.stringify(settings)}`), GAME_LIMIT_MS);
  const chunks = [];
  const game = simulate({
    ...settings,
    pool,
    world,
    moves: 2 ** 31 - 1,
    players: Array.from({ length: PLAYERS }, (_, index) => ({
      name: `P${index}`,
      strategy,
      data: { index, threadIds, enough },
    })),
    output: new Writable({ write: (chunk, _encoding, done) => done(void chunks.push(chunk)) }),
  });
  // A death while a module is still loading would count as a bad module, so wait until all have moved.
  while (threadIds.includes(0)) await sleep(1);
  for (let kill = 0; kill < kills; kill++) await killOne(threadIds);
  Atomics.store(enough, 0, 1);
  const result = await game;
  clearTimeout(limit);
  check(result, chunks.join(''), kills);
  return result.totalMoves;
}

const pool = createPool();
let games = 0;
let moves = 0;
for (let left = Number(values.kills); left > 0; left -= KILLS_A_GAME)
  moves += await playOne(pool, games++, Math.min(left, KILLS_A_GAME));
await pool.close();
console.log(`${values.kills} kills in ${games} games of ${moves} moves: no hang, and nothing lost or doubled`);
