// Whether locks are being profiled, and into which recording.
import { homeThreads } from '../core/home.js';
import { PROFILES, type ThreadTable } from '../core/thread-table.js';
import { Header, Recording } from './memory.js';
import { Recorder } from './recorder.js';
import { setVirtualSampling } from './sampler.js';

/** A constant of the module, so that the compiler can make each look at it a single load. */
const homeTableWords = homeThreads.words;

/** Whether a lock that uses this table must tell its probe. A plain read, which the explorer does not see. */
export function isProfiled(threads: ThreadTable): boolean {
  return threads.words[PROFILES] !== 0;
}

/** The same, for the locks in the home memory. */
export function isHomeProfiled(): boolean {
  return homeTableWords[PROFILES] !== 0;
}

/** Counts a profile in, with 1, or out, with -1. While any runs, all the table's locks tell their probes. */
export function countProfile(threads: ThreadTable, change: 1 | -1): void {
  Atomics.add(threads.words, PROFILES, change);
}

/** Takes all that this thread does, in place of the tables' own recordings. */
let diverted: Recorder | undefined;
const recorders = new WeakMap<ThreadTable, Recorder>();

/** This thread's recorder for the table's own recording. */
export function recorderOf(threads: ThreadTable): Recorder {
  let recorder = recorders.get(threads);
  if (recorder === undefined) {
    recorder = new Recorder(new Recording(threads.recording), threads);
    recorders.set(threads, recorder);
  }
  return recorder;
}

export function divertedRecorder(): Recorder | undefined {
  return diverted;
}

/** While it lasts, this thread is in no profile but the one that it was sent to. */
export interface Diversion {
  /** From now on the thread is recorded there, and shows even if it takes no lock. */
  begin(): void;
  end(): void;
}

function divertTo(recorder: Recorder, isVirtual: boolean): Diversion {
  recorder.standAside();
  diverted = recorder;
  setVirtualSampling(isVirtual);
  Atomics.store(homeThreads.recording, Header.omitsGame, 1);
  return {
    begin: () => recorder.join(),
    end() {
      diverted = undefined;
      setVirtualSampling(false);
    },
  };
}

/** Sends what this thread does to an open recording. */
export function recordInto(words: Int32Array<SharedArrayBuffer>, label: number, isVirtual: boolean): Diversion {
  return divertTo(new Recorder(new Recording(words), homeThreads, label), isVirtual);
}

/** Keeps a thread on a virtual clock out of every profile, where its times would be mixed with real ones. */
export function recordNowhere(): Diversion {
  const recorder = new Recorder(new Recording(homeThreads.recording), homeThreads);
  recorder.isMuted = true;
  return divertTo(recorder, false);
}
