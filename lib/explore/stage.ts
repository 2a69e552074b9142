// Everything that the threads of one search share. The conductor plans a schedule here and passes the baton; from then
// on whichever thread holds it picks the next, so a step that doesn't switch threads costs no hand-over. Only the
// holder writes, so plain accesses suffice.
import { Baton } from '../baton/baton.js';
import { Sleepers } from '../baton/sleepers.js';
import { RANDOM_WORDS, SeededRandom } from '../random.js';
import { Trace } from './trace.js';

/** The words of `Stage.run`, which describe the current schedule. */
export const enum Run {
  /** How the schedule ended: one of `Verdict`. A thread that gets the baton after the end must unwind. */
  verdict = 0,
  /** The thread that threw, if one did. */
  culprit = 1,
  /** How many schedules have begun, those that verify or shrink too. */
  begun = 2,
  /** How many schedules the search has tried. */
  searched = 3,
  /** The thread that ran last, or `NOBODY`. */
  current = 4,
  /** The mask of killed threads. */
  killed = 5,
  /** The mask of threads whose function is on their stack. */
  entered = 6,
  /** How many choices of `Stage.script` there are, and how many are used up. */
  scriptLength = 7,
  scriptAt = 8,
  /** Who chooses after the script: an index into `CHOOSERS`. */
  chooser = 9,
  /** The step from which threads take turns strictly, one step each; and the step at which they did, or -1. */
  lockstepFrom = 10,
  lockstepBegan = 11,
  /** How often an operation may repeat without effect before it counts as spinning. */
  unroll = 12,
  /** The `unroll` that would have left no spin loop of this schedule to end by itself, or 0. */
  unrollNeeded = 13,
  /** One in this many steps kills a thread, or ends a timed sleep early. 0 means none. */
  killEvery = 14,
  expireEvery = 15,
  /** Rechecks since anything last happened. */
  idleRechecks = 16,
  /** 1 if threads note the source line of each step. */
  annotate = 17,
}
const RUN_WORDS = Run.annotate + 1;

/** `unfit`: the scenario itself is at fault, and the thread that saw it has the error. */
export const enum Verdict {
  open = 0,
  finished = 1,
  threw = 2,
  deadlock = 3,
  livelock = 4,
  stepLimit = 5,
  unfit = 6,
}

/** The words of each thread's record. */
export const enum Actor {
  /** One of `Status`. */
  status = 0,
  /** The operation that it will do next. */
  op = 1,
  address = 2,
  size = 3,
  /** Its rank with the current chooser. */
  priority = 4,
  /** While it spins: the killed threads that it knew of, how many words it watches, and a record for each. */
  knownKilled = 5,
  watched = 6,
  watches = 7,
}
export const WATCH_WORDS = 3;
export const MAX_WATCHES = 64;
const ACTOR_WORDS = Actor.watches + MAX_WATCHES * WATCH_WORDS;

/** A `spinning` thread may still leave its loop by itself; a `stuck` one has had its chance. Sleep is in `Sleepers`. */
export const enum Status {
  active = 0,
  spinning = 1,
  stuck = 2,
  ended = 3,
}

/** The most steps at which a chooser can ask to act. */
const MAX_MARKS = 4;

export interface StageLimits {
  readonly maxSteps: number;
  readonly maxSpins: number;
  readonly maxKills: number;
}

/** A stage as cloneable data. */
export interface StageHandle extends StageLimits {
  readonly threads: number;
  readonly baton: SharedArrayBuffer;
  readonly sleepers: SharedArrayBuffer;
  readonly trace: SharedArrayBuffer;
  readonly run: Int32Array;
  readonly actors: Int32Array;
  readonly script: Int32Array;
  readonly marks: Int32Array;
  readonly random: Int32Array;
}

export function allocateStage(threads: number, { maxSteps, maxSpins, maxKills }: StageLimits): StageHandle {
  const words = (count: number): Int32Array =>
    new Int32Array(new SharedArrayBuffer(count * Int32Array.BYTES_PER_ELEMENT));
  return {
    threads,
    maxSteps,
    maxSpins,
    maxKills,
    baton: Baton.allocate(threads + 1, threads),
    sleepers: Sleepers.allocate(threads),
    trace: Trace.allocate(maxSteps),
    run: words(RUN_WORDS),
    actors: words(threads * ACTOR_WORDS),
    script: words(maxSteps),
    marks: words(MAX_MARKS),
    random: words(RANDOM_WORDS),
  };
}

export class Stage {
  readonly threads: number;
  /** The conductor's seat, after the threads'. */
  readonly conductor: number;
  readonly limits: StageLimits;
  readonly baton: Baton;
  readonly sleepers: Sleepers;
  readonly trace: Trace;
  readonly run: Int32Array;
  /** The choices with which the schedule must begin. */
  readonly script: Int32Array;
  /** Steps that the current chooser picked in advance. */
  readonly marks: Int32Array;
  readonly random: SeededRandom;
  readonly #actors: Int32Array;

  constructor(handle: StageHandle) {
    this.threads = handle.threads;
    this.conductor = handle.threads;
    this.limits = handle;
    this.baton = new Baton(handle.baton);
    this.sleepers = new Sleepers(handle.sleepers);
    this.trace = new Trace(handle.trace);
    this.run = handle.run;
    this.script = handle.script;
    this.marks = handle.marks;
    this.random = new SeededRandom(handle.random);
    this.#actors = handle.actors;
  }

  /** A word of `Run`. */
  read(word: number): number {
    return this.run[word] as number;
  }

  /** A word of a thread's `Actor` record. */
  get(thread: number, word: number): number {
    return this.#actors[thread * ACTOR_WORDS + word] as number;
  }

  set(thread: number, word: number, value: number): void {
    this.#actors[thread * ACTOR_WORDS + word] = value;
  }

  /** Announces the operation that a thread will do when it is next chosen. */
  intend(thread: number, op: number, address: number, size: number): void {
    this.set(thread, Actor.op, op);
    this.set(thread, Actor.address, address);
    this.set(thread, Actor.size, size);
  }
}
