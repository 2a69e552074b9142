// The main thread's side of a game on the virtual clock.
import { InputError } from '../../errors.js';
import { EventSchedule } from '../../runtime/internal.js';
import type { Profile } from '../../sync/index.js';
import type { Board } from '../players/board.js';
import type { VirtualHandle } from '../players/group-task.js';
import { WaitNotes } from '../players/wait-notes.js';
import type { Settings } from './options.js';

/** Throws unless a game can be played on the virtual clock. `usualThreads` is given if the user left `threads` out. */
export function checkVirtualGame(
  { players, schedule }: Settings,
  human: string | undefined,
  usualThreads: number | undefined,
): void {
  const refuse = (cause: string): InputError => new InputError('ERR_INVALID_OPTION', cause);
  if (human !== undefined) {
    throw refuse(
      `${human} is a human, and can't play on the virtual clock: no time passes there while a person thinks`,
    );
  }
  if (schedule === 'custom')
    throw refuse("a schedule of your own can't be used on the virtual clock: use free or turns");
  // Sharing threads changes the game, so it must not depend on the machine or the pool.
  if (usualThreads !== undefined && usualThreads < players.length) {
    const need = `on the virtual clock each of ${players.length} players needs a thread, which is more than this game can have`;
    throw new InputError('ERR_LIMIT', `${need}: set threads, to have them share`);
  }
}

/** Every shared buffer that cloning these values would meet. */
function buffersIn(values: readonly unknown[]): SharedArrayBuffer[] {
  const buffers: SharedArrayBuffer[] = [];
  const { Serializer } = process.getBuiltinModule('node:v8');
  Object.assign(new Serializer(), {
    _getSharedArrayBufferId: (buffer: SharedArrayBuffer) => buffers.push(buffer),
    _writeHostObject: () => {},
  }).writeValue(values);
  return buffers;
}

export function setUpVirtualGame(
  { players, seed }: Settings,
  groups: number,
): { schedule: EventSchedule; handle: VirtualHandle } {
  const schedule = new EventSchedule(groups, seed);
  const dataBuffers = buffersIn(players.map(({ data }) => data));
  return { schedule, handle: { calendar: schedule.handle, dataBuffers, waitNotes: WaitNotes.allocate(groups) } };
}

/** The fields of a profile, at any depth, that hold a thread's id. */
const THREAD_FIELDS = new Set(['threadId', 'holder', 'waiter']);

/**
 * Marks a fresh profile as virtual, and gives each thread its group's number. Node's ids depend on what else the process
 * has run. A thread that died and was replaced gets a number past the groups'.
 */
export function toVirtualProfile(profile: Profile, board: Board): Profile {
  const { players, groups } = board.handle;
  // Node's ids only grow, so a group's latest thread has its highest.
  const latest = new Array<number>(groups).fill(0);
  for (let player = 0; player < players; player++) {
    const group = board.groupOf(player);
    latest[group] = Math.max(latest[group] as number, board.threadOf(player));
  }
  const numbers = new Map(latest.map((threadId, group) => [threadId, group + 1]));
  let highest = groups;
  const renumber = (record: Record<string, unknown>): void => {
    for (const key in record) {
      const value = record[key];
      if (typeof value === 'object') renumber(value as Record<string, unknown>);
      else if (typeof value === 'number' && THREAD_FIELDS.has(key)) {
        if (!numbers.has(value)) numbers.set(value, ++highest);
        record[key] = numbers.get(value);
      }
    }
  };
  const { format, threads, ...rest } = profile;
  // The rest comes first, since its order is the seed's and that of `threads` is Node's.
  renumber({ rest, threads });
  return { format, clock: 'virtual', ...rest, threads: threads.toSorted((a, b) => a.threadId - b.threadId) };
}
