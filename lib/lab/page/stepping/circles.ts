// Notices a run that comes back to where it has been. The explorer calls that a livelock only at its limit of steps, which
// nobody reaches by hand.
import type { Moves, Position } from '../../protocol.js';

/**
 * How many of the last moves led back to the same picture with a turn for every thread that can run, if any did.
 * `pictures` has the picture after each number of moves, where it is known.
 */
export function findCircle(
  position: Position,
  moves: Moves,
  pictures: readonly (string | undefined)[],
): number | undefined {
  const ready = position.threads.filter(({ next }) => next.length > 0).map(({ name }) => name);
  if (ready.length < 2) return undefined;
  const start = pictures.slice(0, moves.length).findLastIndex((picture, at) => {
    if (picture !== pictures[moves.length]) return false;
    const entries = moves.slice(at).flat();
    return ready.every((name) => entries.some((entry) => entry === name || entry.startsWith(`${name}:`)));
  });
  return start < 0 ? undefined : moves.length - start;
}
