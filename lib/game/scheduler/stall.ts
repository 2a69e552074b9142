// Says who waits for whom in a game that can't go on.
import { threadOf } from '../../sync/internal.js';
import { Status } from '../players/board.js';
import { NO_LOCK } from '../players/group-record.js';
import { type WaitNote, WaitNotes } from '../players/wait-notes.js';
import type { RunningGame } from './running-game.js';

const NAMES_SHOWN = 4;
const WAITS_SHOWN = 6;

function noteOf({ handle, board, locks }: RunningGame, group: number): WaitNote | undefined {
  const { awaitedLock } = board.group(group);
  if (awaitedLock !== NO_LOCK) {
    return { label: `"${locks.nameOf(awaitedLock)}"`, holder: locks.holderOf(awaitedLock) };
  }
  return handle.virtual && new WaitNotes(handle.virtual.waitNotes).read(group);
}

/** The player whose code each group ran last. */
function runningPlayers({ groups, board }: RunningGame): RunningGame['groups'][number] {
  return groups.flatMap((players, group) => players.find(({ index }) => index === board.group(group).player) ?? []);
}

function describeWait(game: RunningGame, player: number): string {
  const { board, handle } = game;
  const note = noteOf(game, board.groupOf(player));
  if (note === undefined) {
    const isOutOfTurn = handle.settings.order !== 'free' && board.turn !== player;
    return isOutOfTurn ? 'for a turn' : 'in their own code, for a word of shared memory';
  }
  if (note.holder === 0) return `for ${note.label}, which nobody holds`;
  const holder = runningPlayers(game).find(({ index }) => threadOf(board.threadOf(index)) === note.holder);
  return `for ${note.label}, held by ${holder?.name ?? 'a thread that is not playing'}`;
}

function listNames(names: readonly string[]): string {
  const more = names.length - NAMES_SHOWN;
  const shown = more > 1 ? [...names.slice(0, NAMES_SHOWN), `${more} more`] : names;
  return shown.length === 1 ? `${shown[0]}` : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

/** Such as `Ada and Bo wait for "the hall", held by Cy; Cy waits for ...`. */
export function describeStall(game: RunningGame): string {
  const waiters = new Map<string, string[]>();
  for (const { index, name } of runningPlayers(game)) {
    if (game.board.statusOf(index) !== Status.playing) continue;
    const wait = describeWait(game, index);
    waiters.set(wait, [...(waiters.get(wait) ?? []), name]);
  }
  const waits = [...waiters].map(
    ([wait, names]) => `${listNames(names)} ${names.length === 1 ? 'waits' : 'wait'} ${wait}`,
  );
  return [...waits.slice(0, WAITS_SHOWN), ...(waits.length > WAITS_SHOWN ? ['and so on'] : [])].join('; ');
}
