// Whether locks are being profiled, and into which recording.
import { homeThreads } from '../core/home.js';
import { PROFILES, type ThreadTable } from '../core/thread-table.js';
import { Recording } from './memory.js';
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

/**
 * Takes this thread out of every other profile until `end`. From `begin` on, what it does goes to this open recording,
 * in which it shows even if it takes no lock.
 */
export function recordInto(
  words: Int32Array<SharedArrayBuffer>,
  label: number,
  isVirtual = false,
): { begin(): void; end(): void } {
  const recorder = new Recorder(new Recording(words), homeThreads, label);
  recorder.standAside();
  diverted = recorder;
  setVirtualSampling(isVirtual);
  return {
    begin: () => recorder.join(),
    end() {
      diverted = undefined;
      setVirtualSampling(false);
    },
  };
}
