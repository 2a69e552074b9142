/*
 * A thread that has been in an untimed blocking wait for a while publishes which thread it waits for, reads that afresh
 * at every recheck, and follows the chain. What the others published may be stale, so a cycle counts only when:
 *
 *   1. every thread in it was seen in some wait (its `episode`);
 *   2. after that, each looked at its lock again and found the next thread holding it (two more `beat`s, since the
 *      first may report an older look);
 *   3. after that, each is still in the same wait.
 *
 * A waiting thread releases nothing, so each lock was held all along, and will be for ever.
 */
import { LockError } from '../../errors.js';
import { describeThread, joinedTables, THIS_THREAD } from '../core/home.js';
import { RECORD, RECORD_WORDS } from '../core/thread-table.js';

const NAME_LENGTH = (RECORD_WORDS - RECORD.lockName) * 2;

/** A thread in a cycle, as it was first seen. */
interface Link {
  readonly thread: number;
  readonly record: Int32Array;
  readonly episode: number;
}

/** A thread's records, one in each table that it shares with this thread. */
function recordsOf(thread: number): Int32Array[] {
  return joinedTables().flatMap((table) => {
    const slot = table.slotOf(thread);
    return slot < 0 ? [] : [table.words.subarray(table.recordAt(slot), table.recordAt(slot + 1))];
  });
}

/** The record in which a thread has published a wait. It no longer writes to a table that it has let be collected. */
function waitingRecordOf(thread: number): Int32Array | undefined {
  return recordsOf(thread).find((record) => Atomics.load(record, RECORD.blocker) !== 0);
}

function lockNameIn(record: Int32Array): Uint16Array {
  return new Uint16Array(record.buffer, record.byteOffset + RECORD.lockName * record.BYTES_PER_ELEMENT, NAME_LENGTH);
}

/** The cycle through this thread, if it has the highest id there: one thread's error is enough to break it. */
function findCycle(): Link[] | undefined {
  const cycle: Link[] = [];
  let thread = THIS_THREAD;
  do {
    const record = waitingRecordOf(thread);
    if (!record || thread > THIS_THREAD || cycle.some((link) => link.thread === thread)) return undefined;
    cycle.push({ thread, record, episode: Atomics.load(record, RECORD.episode) });
    thread = Atomics.load(record, RECORD.blocker);
    if (thread === 0) return undefined;
  } while (thread !== THIS_THREAD);
  return cycle;
}

/** The thread that `thread` has said it waits for, or 0. */
function blockerOf(thread: number): number {
  const record = waitingRecordOf(thread);
  return record ? Atomics.load(record, RECORD.blocker) : 0;
}

/** How many threads the published waits from `start` lead through. It is infinite if they lead to this thread. */
function chainLength(start: number): number {
  const chain = new Set<number>();
  for (let thread = start; thread !== 0 && !chain.has(thread); thread = blockerOf(thread)) chain.add(thread);
  return chain.has(THIS_THREAD) ? Number.POSITIVE_INFINITY : chain.size;
}

/**
 * A writer waits for all the readers but can publish only one. Any of them is true, so it picks the one with the longest
 * chain. Writers that wait in a circle can't all settle on chains that end: each would be longer than the next one's.
 */
export function likeliestBlocker(holders: readonly number[]): number | undefined {
  const lengths = holders.map(chainLength);
  return holders[lengths.indexOf(Math.max(...lengths))];
}

function isSameWait({ record, episode }: Link): boolean {
  return Atomics.load(record, RECORD.episode) === episode;
}

function describeCycle(cycle: readonly Link[]): string {
  const waits = cycle.map(({ thread, record }, index) => {
    const label = String.fromCharCode(...lockNameIn(record).filter((unit) => unit !== 0));
    const holder = (cycle[(index + 1) % cycle.length] as Link).thread;
    return `${describeThread(thread)} waits for ${label}, held by ${describeThread(holder)}`;
  });
  return `deadlock: ${waits.join('; ')}`;
}

/** This thread's published wait for one lock. It must be closed before the thread releases anything. */
export class DeadlockWatch {
  readonly #records = recordsOf(THIS_THREAD);
  #suspect: { readonly cycle: readonly Link[]; readonly beats: readonly number[] } | undefined;

  constructor(label: string) {
    for (const record of this.#records) {
      const name = lockNameIn(record);
      for (let unit = 0; unit < NAME_LENGTH; unit++) name[unit] = label.charCodeAt(unit) || 0;
      Atomics.add(record, RECORD.episode, 1);
    }
  }

  /** Publishes a fresh reading of the lock's holder, and throws `ERR_DEADLOCK` once a cycle is certain. */
  report(holder: number): void {
    for (const record of this.#records) {
      Atomics.store(record, RECORD.blocker, holder);
      Atomics.add(record, RECORD.beat, 1);
    }
    const suspect = this.#suspect;
    const allLookedAgain = suspect?.cycle.every(
      ({ record }, index) => ((Atomics.load(record, RECORD.beat) - (suspect.beats[index] as number)) | 0) >= 2,
    );
    const cycle = findCycle();
    const isSameCycle =
      cycle !== undefined &&
      cycle.length === suspect?.cycle.length &&
      suspect.cycle.every((link, index) => link.thread === cycle[index]?.thread && isSameWait(link));
    if (!isSameCycle) {
      this.#suspect = cycle && { cycle, beats: cycle.map(({ record }) => Atomics.load(record, RECORD.beat)) };
    } else if (allLookedAgain) {
      throw new LockError('ERR_DEADLOCK', describeCycle(cycle));
    }
  }

  close(): void {
    for (const record of this.#records) {
      Atomics.store(record, RECORD.blocker, 0);
      Atomics.add(record, RECORD.episode, 1);
    }
  }
}
