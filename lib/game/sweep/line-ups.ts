// Which strategy gets which seat, a seat being a position in the order of moves. Over the line-ups of one seed, every
// strategy has every seat equally often.
import { createRandom } from '../../random.js';

/** A stream of the seed that no game uses. */
const SEATING_STREAM = -7;

function choose(from: number, count: number): number {
  let ways = 1;
  for (let taken = 1; taken <= count; taken++) ways = Math.round((ways * (from - count + taken)) / taken);
  return ways;
}

/** Each combination of strategies that fits in a game plays once in each of its rotations. */
export function lineUpCount(strategies: number, players: number): number {
  const size = Math.min(strategies, players);
  return choose(strategies, size) * size;
}

/** Rotation alone would leave each strategy moving right after the same rival in every game. */
function shuffled<T>(items: readonly T[], seed: number): T[] {
  const random = createRandom(seed, SEATING_STREAM);
  const left = [...items];
  return items.flatMap(() => left.splice(random.int(left.length), 1));
}

/** The combination that comes `rank`th in dictionary order among those of this size. */
function combinationAt<T>(items: readonly T[], size: number, rank: number): T[] {
  const combination: T[] = [];
  for (let at = 0, skip = rank; combination.length < size; at++) {
    const withThisOne = choose(items.length - at - 1, size - combination.length - 1);
    if (skip < withThisOne) combination.push(items[at] as T);
    else skip -= withThisOne;
  }
  return combination;
}

/** The strategy of each seat. `index` is below `lineUpCount`. With more seats than strategies, they are dealt round. */
export function lineUp<T>(strategies: readonly T[], players: number, seed: number, index: number): T[] {
  const size = Math.min(strategies.length, players);
  const combination = combinationAt(shuffled(strategies, seed), size, Math.floor(index / size));
  return Array.from({ length: players }, (_, seat) => combination[(seat + index) % size] as T);
}
