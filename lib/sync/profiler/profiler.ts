import { ChestlockError, checkChoice, checkInteger, checkKeys } from '../../errors.js';
import { environment } from '../core/environment.js';
import { describeThread, homeThreads, THIS_THREAD } from '../core/home.js';
import { Header, MOST_EVENTS, Recording } from './memory.js';
import type { Profile } from './profile.js';
import { readProfile } from './reader.js';
import { countProfile } from './switch.js';

const DEFAULT_EVENTS_PER_THREAD = 25_000;

/** Options for `startProfile`. */
export interface ProfileOptions {
  /** How many events each thread keeps. The default is 25,000. Counts and totals need none. */
  readonly eventsPerThread?: number | undefined;
  /** Which of them a thread keeps once it has more: its `first`, which is the default, or its `latest`. */
  readonly keepEvents?: 'first' | 'latest' | undefined;
}

/** A profile that is being recorded. */
export interface RunningProfile {
  /** The profile so far. Waits and holds that are still going on count up to now. */
  snapshot(): Profile;
  /** Ends the profile and returns it. Later calls, also of `snapshot`, return the same one. */
  stop(): Profile;
}

/** Makes this thread the starter. It takes over from one that ended without stopping its profile. */
function claim({ words }: Recording): void {
  for (let expected = 0; ; ) {
    const starter = Atomics.compareExchange(words, Header.starter, expected, THIS_THREAD);
    if (starter === expected) break;
    if (starter !== 0 && !homeThreads.hasEnded(starter, true)) {
      const cause = `${describeThread(starter)} has started a profile`;
      throw new ChestlockError('ERR_PROFILE_RUNNING', `${cause}, and only one can run at a time: stop() it first`);
    }
    expected = starter;
  }
}

/**
 * Starts to record what every Mutex, RwLock and Semaphore does, in all threads, including the locks and workers that
 * exist already. Only one profile runs at a time: a second throws `ERR_PROFILE_RUNNING`.
 *
 * @example
 * const running = startProfile({ keepEvents: 'latest' });
 * await pool.run({ ledger: mutex.handle });
 * console.log(renderProfile(running.stop()));
 */
export function startProfile(options: ProfileOptions = {}): RunningProfile {
  checkKeys('the options of startProfile()', options, ['eventsPerThread', 'keepEvents']);
  const events = checkInteger('eventsPerThread', options.eventsPerThread ?? DEFAULT_EVENTS_PER_THREAD, 0, MOST_EVENTS);
  const keepsLatest = checkChoice('keepEvents', options.keepEvents ?? 'first', ['first', 'latest']) === 'latest';
  const recording = new Recording(homeThreads.recording);
  claim(recording);
  const isCounted = Atomics.load(recording.words, Header.serial) !== 0;
  recording.open(homeThreads, { eventsPerThread: events, keepsLatest });
  const startMs = environment.now();
  if (!isCounted) countProfile(homeThreads, 1);
  const read = (): Profile => readProfile(recording, { startMs, endMs: environment.now() });
  let stopped: Profile | undefined;
  return {
    snapshot: () => stopped ?? read(),
    stop() {
      if (stopped !== undefined) return stopped;
      recording.close(homeThreads);
      countProfile(homeThreads, -1);
      stopped = read();
      Atomics.store(recording.words, Header.starter, 0);
      return stopped;
    },
  };
}

/** Lets any thread stop a profile that `startReplaceableProfile` began. */
export interface ProfileTicket {
  readonly serial: number;
  readonly startMs: number;
}

/** For `chestlock profile`: starts a profile that the program's own `startProfile` replaces, rather than fail. */
export function startReplaceableProfile(options: ProfileOptions): ProfileTicket {
  const startMs = environment.now();
  startProfile(options);
  const words = homeThreads.recording;
  Atomics.store(words, Header.starter, 0);
  return { serial: Atomics.load(words, Header.serial), startMs };
}

/** What `stopReplaceableProfile` gives. */
export interface ProgramProfile {
  readonly profile: Profile;
  /** Whether the program played a game that is not in it, because that had a profile or a clock of its own. */
  readonly omitsGame: boolean;
}

/** Ends that profile and returns it, unless it has been replaced. */
export function stopReplaceableProfile({ serial, startMs }: ProfileTicket): ProgramProfile | undefined {
  const recording = new Recording(homeThreads.recording);
  if (Atomics.compareExchange(recording.words, Header.serial, serial, 0) !== serial) return undefined;
  recording.close(homeThreads);
  countProfile(homeThreads, -1);
  const profile = readProfile(recording, { startMs, endMs: environment.now() });
  return { profile, omitsGame: recording.word(Header.omitsGame) === 1 };
}
