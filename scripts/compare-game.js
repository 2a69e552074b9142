// Sets this build's game beside another checkout's, in one run: games of turns must end alike, and then both are timed.
//   npm run build && node scripts/compare-game.js OTHER_CHECKOUT [ROUNDS]
// The other checkout must be built. With 0 rounds nothing is timed.
import { deepStrictEqual } from 'node:assert';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as ours from 'chestlock';

const [checkout, rounds = '5'] = process.argv.slice(2);
if (checkout === undefined) throw new Error('name the checkout to compare with');
const builds = [await import(pathToFileURL(resolve(checkout, 'dist/lib/index.js')).href), ours];

const STRATEGIES = ['random', 'greedy', 'trader'];
const SEEDS = 20;
const WARM_UP_GAMES = 3;
const CASES = [
  { robots: 2, moves: 1_000_000, isWarm: true },
  { robots: 2, moves: 1_000_000, isWarm: false },
  { robots: 64, moves: 30_000, isWarm: false },
];

const playersOf = (count, strategyOf) =>
  Array.from({ length: count }, (_, index) => ({ name: `Robot${index + 1}`, strategy: strategyOf(index) }));
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const closeAll = (pools) => Promise.all(pools.map((pool) => pool?.close()));

async function compareResults() {
  const pools = builds.map((build) => build.createPool());
  const worlds = [undefined, ...[1, 5, 1000].map((places) => ours.generateWorld({ places }))];
  const players = playersOf(6, (index) => STRATEGIES[index % STRATEGIES.length]);
  for (const world of worlds) {
    for (let seed = 1; seed <= SEEDS; seed++) {
      const game = { world, players, seed, moves: 500, slots: 1 + seed, schedule: 'turns', threads: 1 };
      const ends = [];
      for (const [at, build] of builds.entries()) {
        const result = await build.simulate({ ...game, pool: pools[at] });
        ends.push([result.world, result.audit, result.standings.map(({ threadId: _, ...standing }) => standing)]);
      }
      deepStrictEqual(ends[1], ends[0]);
    }
  }
  await closeAll(pools);
  console.log(`${worlds.length * SEEDS} games of turns end alike.`);
}

async function compareSpeeds({ robots, moves, isWarm }) {
  const game = {
    world: ours.generateWorld({ places: 1000 }),
    players: playersOf(robots, () => 'random'),
    moves,
    seed: 1,
  };
  const pools = builds.map((build) => (isWarm ? build.createPool() : undefined));
  const rates = [[], []];
  for (let round = isWarm ? -WARM_UP_GAMES : 0; round < Number(rounds); round++) {
    for (const at of round % 2 === 0 ? [0, 1] : [1, 0]) {
      const { totalMoves, elapsedMs } = await builds[at].simulate({ ...game, pool: pools[at] });
      if (round >= 0) rates[at].push(totalMoves / elapsedMs / 1000);
    }
  }
  await closeAll(pools);
  const ratios = rates[1].map((rate, round) => rate / rates[0][round]);
  const [theirs, mine, ratio, least, most] = [
    ...[...rates, ratios].map(median),
    Math.min(...ratios),
    Math.max(...ratios),
  ].map((value) => value.toFixed(2));
  const title = `${robots} robots on ${isWarm ? 'warm' : 'fresh'} threads, ${moves} moves each`;
  console.log(`${title}: ${mine} M moves/s against ${theirs} M, ${ratio}x (${least} to ${most})`);
}

await compareResults();
if (Number(rounds) > 0) for (const each of CASES) await compareSpeeds(each);
