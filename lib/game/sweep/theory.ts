// What queueing theory expects of players who each think, and then wait for one lock and hold it, again and again.
import type { CellSetup } from './contention.js';

export interface Prediction {
  readonly movesPerSecond: number;
  readonly meanWaitMs: number;
}

const MS_PER_SECOND = 1000;

/** `holdMs` and `thinkMs` can't both be 0. */
export function predict(
  players: number,
  { holdMs, thinkMs, timing }: Pick<CellSetup, 'holdMs' | 'thinkMs' | 'timing'>,
): Prediction {
  // With fixed times, players fall into step. They wait only if their holds together don't fit in one player's round.
  let meanWaitMs = Math.max(0, (players - 1) * holdMs - thinkMs);
  if (timing === 'exponential') {
    // Mean value analysis: a player who arrives finds the queue that there would be without them.
    for (let count = 1, queued = 0; count <= players; count++) {
      meanWaitMs = holdMs * queued;
      queued = (count * (meanWaitMs + holdMs)) / (thinkMs + meanWaitMs + holdMs);
    }
  }
  return { movesPerSecond: (players * MS_PER_SECOND) / (thinkMs + meanWaitMs + holdMs), meanWaitMs };
}
