// Games as samples.
import {
  createPool,
  type GameResult,
  type PlayerOptions,
  type Pool,
  type SimulateOptions,
  simulate,
} from '../../lib/index.js';
import type { Entrant, Sample } from '../harness/case.js';
import { paced } from '../harness/paced.js';
import type { Scope } from '../harness/scope.js';

/** A game's first moves fill each thread's caches, so its samples are this many times the usual length. */
export const STRETCH = 2;
/** However many threads there are, each makes this many moves for a millisecond of sample, so that all get warm. */
export const LEAST_MOVES_PER_MS = 500;
export const SEED = 1;

export function robots(count: number): PlayerOptions[] {
  return Array.from({ length: count }, (_, index) => ({ name: `Robot${index + 1}`, strategy: 'random' }));
}

/** The pool of that name. Each sort of lock gets its own, so that none runs code that was compiled for another. */
export function poolIn(scope: Scope, name: string): Pool {
  return scope.once(`pool of ${name}`, () => {
    const pool = createPool();
    scope.defer(() => pool.close());
    return pool;
  });
}

/** Plays a game, and throws unless everybody finished and the audit is clean. */
export async function playChecked(options: SimulateOptions): Promise<GameResult> {
  const result = await simulate({ seed: SEED, ...options });
  if (!result.audit.ok) throw new Error(`the audit failed: ${result.audit.problems[0]}`);
  const stopped = result.standings.find(({ status }) => status !== 'finished');
  if (stopped) throw new Error(`${stopped.name} did not finish: ${stopped.error?.message ?? stopped.status}`);
  return result;
}

/** The moves of a game, from its start signal to its last move. */
export async function sampleMoves(options: SimulateOptions): Promise<Sample> {
  const { totalMoves, elapsedMs } = await playChecked(options);
  return { count: totalMoves, ms: elapsedMs };
}

/** An entrant that plays games of about the sample's length on the suite's pool for its name. */
export function gameEntrant(name: string, options: () => SimulateOptions, stretch = STRETCH): Entrant {
  return {
    name,
    start({ durationMs, suiteScope, signal }) {
      const game = { ...options(), pool: poolIn(suiteScope, name), signal };
      const gameMs = durationMs * stretch;
      return paced(gameMs, (moves) => sampleMoves({ ...game, moves }), gameMs * LEAST_MOVES_PER_MS);
    },
  };
}
