import { describeValue, InputError } from '../../errors.js';
import { type Board, Status } from '../players/board.js';
import { NOBODY } from '../players/group-record.js';
import type { Schedule } from './options.js';

const TURNS_BETWEEN_YIELDS = 256;

/** Whether play has begun and `turn` is with no player who can use it. */
export function awaitsChoice(board: Board, turn: number): boolean {
  return board.startMs !== 0 && (turn === NOBODY || board.statusOf(turn) !== Status.playing);
}

/**
 * Grants one turn after another as a user's schedule chooses, until `over` aborts. From then on it leaves the board
 * alone, since its memory may belong to the next game.
 */
export async function grantTurns(
  board: Board,
  names: readonly string[],
  schedule: Schedule,
  over: AbortSignal,
): Promise<void> {
  const indexes = new Map(names.map((name, index) => [name, index]));
  let granted = 0;
  while (!over.aborted) {
    const wakeCount = board.wakeCount(NOBODY);
    const { turn } = board;
    if (!awaitsChoice(board, turn)) {
      await board.waitForMainWakeUp(wakeCount);
      continue;
    }
    const ready = names.filter((_, player) => board.statusOf(player) === Status.playing);
    if (ready.length === 0) return;
    const name = await schedule.next([...ready]);
    if (over.aborted) return;
    if (name === undefined || !ready.includes(name)) {
      const message = `the schedule chose ${describeValue(name)}, who is not one of the ready players`;
      throw new InputError('ERR_INVALID_SCHEDULE', message);
    }
    const player = indexes.get(name) as number;
    // A player who has just finished hands the turn back at any moment.
    if (!board.passTurn(turn, player)) board.passTurn(NOBODY, player);
    board.wake(board.groupOf(player));
    // A quick group may be done before the next look, and a loop that never waited would starve timers and signals.
    if (++granted % TURNS_BETWEEN_YIELDS === 0) await new Promise(setImmediate);
  }
}
