import type { Step } from '../../explore/index.js';
import type { Moves } from '../protocol.js';

export function entryOf({ entry, thread }: Step): string {
  return entry ?? thread;
}

/** Whether a step repeats the first of a move, or is a plain access in the call that it began. */
function belongsTo(first: Step, step: Step): boolean {
  if (step.entry !== undefined || step.thread !== first.thread || step.line !== first.line) return false;
  return (
    step.operation === first.operation || (first.operation.endsWith('()') && /^(read|write) /.test(step.operation))
  );
}

/** Joins the operations of one call, such as `lock()`, and the turns of a loop on one operation. */
export function movesOf(steps: readonly Step[]): Moves {
  const moves: [Step, ...Step[]][] = [];
  for (const step of steps) {
    const move = moves.at(-1);
    if (move && belongsTo(move[0], step)) move.push(step);
    else moves.push([step]);
  }
  return moves.map((move) => move.map(entryOf));
}
