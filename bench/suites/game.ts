// The treasure hunt, played by random robots.
import { generateWorld, type SimulateOptions, type WorldDefinition } from '../../lib/index.js';
import { counted } from '../../lib/text/index.js';
import { cEntrant } from '../game/c-entrant.js';
import { comlinkEntrant } from '../game/comlink-entrant.js';
import { gameEntrant, playChecked, poolIn, robots } from '../game/play.js';
import { barredBy, type Case, type Choices, type Entrant, type Suite } from '../harness/case.js';
import { speedRatio, timeRatio } from '../harness/formulas.js';
import { medianRunner, timeMs, workerStart } from '../harness/latency.js';

/** A short game is over before the compiler notices it, so it takes this many samples to warm up. */
const SHORT_GAME_WARM_UPS = 15;

function world(): WorldDefinition {
  return generateWorld({ places: 1000 });
}

/** `count` robots, a thread each. Entrants of one name share threads, so `options` must go with the name. */
function hunt(name: string, count: number, options: Partial<SimulateOptions> = {}): Entrant {
  return gameEntrant(name, () => ({ world: world(), players: robots(count), ...options }));
}

function scaling(count: number, { full, addedLocks = [] }: Choices): Case {
  const modes = full ? (['adaptive', 'fair', 'spin', 'global'] as const) : (['adaptive'] as const);
  return {
    name: `robots/${count}`,
    title: `${counted(count, 'robot')}, a thread each, 1,000 places`,
    unit: 'moves',
    curve: { title: 'The hunt in 1,000 places, a thread for each robot', threads: count },
    entrants: [
      ...addedLocks.map((added) => ({
        ...hunt(added.name, count, { lock: added.lock }),
        barred: barredBy(added, count),
      })),
      ...modes
        .filter((mode) => !addedLocks.some(({ lock }) => lock === mode))
        .map((lock) => hunt(lock, count, { lock })),
      cEntrant(world, count),
    ],
    formulas: [
      speedRatio('adaptive', 'C'),
      ...addedLocks.filter(({ name }) => name !== 'adaptive').map(({ name }) => speedRatio(name, 'adaptive')),
    ],
  };
}

const lockCost: Case = {
  name: 'lock-cost',
  title: '1 robot, 1,000 places, with locks and without',
  unit: 'moves',
  entrants: [hunt('adaptive', 1), hunt('none', 1, { lock: 'none' })],
  formulas: [timeRatio('adaptive', 'none', { atMost: 1.4 })],
};

const profileCost: Case = {
  name: 'profile-cost',
  title: '4 robots, 1,000 places, with the profiler on and off',
  unit: 'moves',
  entrants: [hunt('profiled', 4, { profile: true }), hunt('adaptive', 4)],
  formulas: [speedRatio('profiled', 'adaptive', { atLeast: 0.5 })],
};

const messages: Case = {
  name: 'comlink',
  title: '2 robots, 1,000 places, in shared memory and by one call to the main thread a move',
  unit: 'moves',
  entrants: [hunt('adaptive', 2), comlinkEntrant(world, 2)],
  formulas: [speedRatio('adaptive', 'comlink', { atLeast: 400 })],
};

const shortGame: Case = {
  name: 'short-game',
  title: 'a whole simulate() of 4 robots and 10 moves on a warm pool, beside starting an empty worker',
  unit: 'runs',
  entrants: [
    {
      name: 'game',
      start({ durationMs, scope }) {
        const game = { players: robots(4), moves: 10, pool: poolIn(scope, 'short games') };
        return medianRunner(durationMs, SHORT_GAME_WARM_UPS, () => timeMs(() => playChecked(game)));
      },
    },
    workerStart('worker start'),
  ],
  formulas: [speedRatio('game', 'worker start', { atLeast: 20 })],
};

export const game: Suite = {
  cases: (choices) => [
    lockCost,
    profileCost,
    messages,
    ...(choices.threads ?? [1, 2, 4, 8, 16]).map((count) => scaling(count, choices)),
    shortGame,
  ],
};
