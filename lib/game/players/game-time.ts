// A game's time: the clock that its holds and pauses are measured on, and how long each of them is.
import { createRandom } from '../../random.js';
import { clock } from '../../threads/index.js';
import type { Board } from './board.js';

/** `real`: the machine's. `virtual`: only holding, thinking and timeouts take time, and each thread has a core. */
export type ClockName = 'real' | 'virtual';
export const CLOCKS: readonly ClockName[] = ['real', 'virtual'];

/** Whether `holdMs` and `thinkMs` are exact, or the means of seeded draws. */
export type Timing = 'fixed' | 'exponential';
export const TIMINGS: readonly Timing[] = ['fixed', 'exponential'];

/** A game's clock, as one thread sees it. */
export interface GameTime {
  now(): number;
  /** Blocks until `now()` reaches `untilMs`, or the game is stopped. */
  sleepUntil(untilMs: number): void;
}

export function realTime(board: Board): GameTime {
  return { now: clock, sleepUntil: (untilMs) => board.sleepUntil(untilMs) };
}

/** The first of the seed's streams for each dial. They are not the player's own, so timing changes no choice. */
const FIRST_STREAMS = { holdMs: -(2 ** 24), thinkMs: -(2 ** 25) };
type Dial = keyof typeof FIRST_STREAMS;

/** Gives the lengths of one player's holds, or pauses, one after another. */
export function durationsOf(
  settings: Readonly<Record<Dial, number> & { seed: number; timing: Timing }>,
  dial: Dial,
  player: number,
): () => number {
  const meanMs = settings[dial];
  if (settings.timing === 'fixed' || meanMs === 0) return () => meanMs;
  const random = createRandom(settings.seed, FIRST_STREAMS[dial] - player);
  return () => -meanMs * Math.log(1 - random.next());
}
