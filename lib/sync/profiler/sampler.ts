// What is too costly to do for every hold is done for a sample. This file has all the rates.

/** One timing of a hold that nobody waits for. It costs many times what an uncontended lock does. */
const TIMING = { everyMs: 0.05, burst: 2000 };
/** One stack taken with a lock, for each lock or table, and then for all locks together. It costs about 10 µs. */
const STACK = { everyMs: 2, burst: 64 };
const ALL_STACKS = { everyMs: 0.5, burst: 2000 };
/** One stack at the start of a blocking wait. It is taken outside the lock, and also names the hold that follows. */
const WAIT_STACK = { everyMs: 1, burst: 1000 };
/** One stack of an async call, for each thread. It is taken outside the lock, and there may be no later chance. */
const ASYNC_STACK = { everyMs: 0.05, burst: 2000 };
/** A hold this long that makes others wait always has its stack taken at the release, if it had none. */
export const CERTAIN_STACK_MS = 1;
const SKIP_BITS = 8;

let randomState = 1;
let timesEveryHold = false;

/** On a virtual clock timing costs no time, and the samples of stacks must be the same in each run. */
export function setVirtualSampling(isVirtual: boolean): void {
  timesEveryHold = isVirtual;
  if (isVirtual) randomState = 1;
}

/** 32 bits that no rhythm in the program can follow. */
function randomBits(): number {
  randomState = (Math.imul(randomState, 1664525) + 1013904223) | 0;
  return randomState >>> 0;
}

/**
 * Samples durations in proportion to their length, and all those of `certainMs` or more. Gives 0 for one that is left
 * out, and otherwise how many like it it stands for.
 */
export function sampleByLength(ms: number, certainMs: number): number {
  if (ms >= certainMs) return 1;
  return (randomBits() / 2 ** 32) * certainMs < ms ? certainMs / ms : 0;
}

/** A token bucket. */
class Allowance {
  private readonly rate: typeof TIMING;
  private credit: number;
  private lastMs = 0;

  constructor(rate: typeof TIMING) {
    this.rate = rate;
    this.credit = rate.burst;
  }

  /** Spends `cost` if there is any credit. Only one thread in `threads` earns at a time. */
  spend(nowMs: number, threads: number, cost: number): boolean {
    const { everyMs, burst } = this.rate;
    this.credit = Math.min(burst, this.credit + (nowMs - this.lastMs) / (everyMs * threads));
    this.lastMs = nowMs;
    if (this.credit < 1) return false;
    this.credit -= cost;
    return true;
  }
}

/** One thread's allowances of stacks, for all its locks. */
export class StackAllowance {
  readonly all = new Allowance(ALL_STACKS);
  readonly wait = new Allowance(WAIT_STACK);
  readonly async = new Allowance(ASYNC_STACK);
}

/** Chooses which of one thread's holds of a lock, or of a table's locks, are timed, and which have their stack taken. */
export class Sampler {
  /** The caller lowers it for each uncontended hold, and calls `take` at 0. */
  countdown = 1;
  /** How many holds the next sample stands for. */
  weight = 1;
  /** When the last sample began. */
  lastMs = 0;
  private readonly timings = new Allowance(TIMING);
  private readonly stacks = new Allowance(STACK);

  /** Notes a sample, and chooses the next: the very next hold while there is credit, and then one at random. */
  take(nowMs: number, threads: number): void {
    this.lastMs = nowMs;
    this.weight = timesEveryHold || this.timings.spend(nowMs, threads, 1) ? 1 : 1 + (randomBits() >>> (32 - SKIP_BITS));
    this.countdown = this.weight;
  }

  /** Whether to take a stack now. The threads share the bursts, or a short run with many would do little else. */
  allowsStack(nowMs: number, threads: number, { all }: StackAllowance): boolean {
    return this.stacks.spend(nowMs, 1, threads) && all.spend(nowMs, 1, threads);
  }
}
