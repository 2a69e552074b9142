// The state of the schedule that is being run, in memory that all threads of a search share. The executor plans a
// schedule here and passes the turn. From then on whichever thread has the turn picks the next, so a step that doesn't
// switch threads costs no hand-over. Only that thread writes, so plain accesses suffice.
import { RANDOM_WORDS, SeededRandom } from '../../random.js';
import { HandOver, PortTable, VirtualClock, WaitQueues } from '../../runtime/internal.js';
import { AccessLog, MAX_ENTRIES } from './access-log.js';
import { ByteRanges } from './byte-ranges.js';
import { Trace } from './trace.js';

/** The words of `Execution.run`, which describe the current schedule. */
export const enum Run {
  /** How the schedule ended: one of `Verdict`. A thread that gets the turn after the end must unwind. */
  verdict,
  /** The thread that threw, if one did. */
  culprit,
  /** How many schedules have begun, those that verify or shrink too. */
  begun,
  /** How many schedules the search has tried. */
  searched,
  /** The thread that ran last, or `NOBODY`. */
  current,
  /** The mask of killed threads. */
  killed,
  /** The mask of threads that have begun the schedule and not yet left it. */
  entered,
  /** How many choices of `Execution.script` there are, and how many are used up. */
  scriptLength,
  scriptAt,
  /** How many entries of the `steps` option are used up, and 1 once the schedule has gone past them. */
  stepsAt,
  stepsDone,
  /** 1 if the schedule is run only to see which thread uses which port. */
  isTrial,
  /** Who chooses after the script: an index into `CHOOSERS`. */
  chooser,
  /** The step from which threads take turns strictly, one step each; and the step at which they did, or -1. */
  lockstepFrom,
  lockstepBegan,
  /** How often an operation may repeat without effect before it counts as spinning. */
  unroll,
  /** How many operations a spinning thread repeats before it is set aside. */
  spins,
  /** The `unroll` that would have left no spin loop of this schedule to end by itself, or 0. */
  unrollNeeded,
  /** 1 if a loop was set aside that changes its own variables, and so may act differently at each turn. */
  countingLoop,
  /** One in this many steps kills a thread, or ends a timed sleep early. 0 means none. */
  killEvery,
  expireEvery,
  /** Rechecks since anything last happened. */
  idleRechecks,
  /** 1 if no thread was ready at the newest choice among threads, so that only time could pass. */
  wasQuiet,
  /** 1 if threads note the source line of each step. */
  annotate,
  /** While they do, the address of a race, whose accesses each get a note however many others there are. */
  focus,
  /** How many messages have been sent to the other workers, in all schedules. */
  broadcasts,
  /** What the search has met, in all schedules: a sum of `Seen`. */
  seen,
}
const RUN_WORDS = Run.seen + 1;

/** What a pass has had to assume something about. */
export const enum Seen {
  spinLoop = 1,
  timer = 2,
  random = 4,
  largeCopy = 8,
  clock = 16,
  entropy = 32,
  droppedTimer = 64,
  /** A real timer, which a module set as it loaded. */
  moduleTimer = 128,
  /** A thread listened for the `close` of a port that no thread was seen to use. */
  strayPort = 256,
  lateCloseListener = 512,
  /** An unref'd immediate was all that a listening thread had to do. */
  idleImmediate = 1024,
}

export const enum Verdict {
  open,
  finished,
  threw,
  deadlock,
  livelock,
  stepLimit,
  /** The scenario can't be searched, and the thread that saw it has the error. */
  refused,
  /** The `steps` option has run out, and the caller wants to look. */
  paused,
  /** The next entry of `steps` is impossible. */
  badStep,
}

/** The words of each thread's record. */
export const enum ThreadWord {
  /** One of `Status`. */
  status,
  /** The operation that it will do next. */
  op,
  address,
  size,
  /** While its event loop waits: 1 if that has a task which needs no time to pass. */
  hasTask,
  /** While it spins: the killed threads that it knew of, how many words it watches, and a record for each. */
  knownKilled,
  watched,
  watches,
}
export const WATCH_WORDS = 3;
export const MAX_WATCHES = 64;
const THREAD_WORDS = ThreadWord.watches + MAX_WATCHES * WATCH_WORDS;

/** Whether a thread sleeps in `Atomics.wait` is in the wait queues. */
export const enum Status {
  active,
  /** In a loop that it may still leave by itself. */
  spinning,
  /** In a loop that has had its chance to end. */
  stuck,
  /** Its event loop waits for a task, and it has work left. */
  idle,
  /** Its work is done, but it still listens to a port, or has a timer that keeps nothing alive. */
  listening,
  ended,
}

/** Which plain accesses are steps. */
export const enum PlainSteps {
  /** Those of racy bytes. The others are logged. */
  racy,
  /** Also every write, so that a kill can come between two. */
  writes,
  /** As in version 1 of replay strings: those through `tracked()`. The others are not seen. */
  tracked,
}

/** How many calls of `waitAsync` one thread can have pending. */
export const MAX_ASYNC_WAITS = 4096;
/** How many words a chooser has for itself. */
const SCRATCH_WORDS = 64;

/** What stays the same throughout a search. */
export interface ExecutionSettings {
  readonly maxSteps: number;
  readonly maxSpins: number;
  readonly maxKills: number;
  readonly plainSteps: PlainSteps;
  readonly allowRaces: boolean;
  /** The labels that `reach` looks out for. */
  readonly mustReach: readonly string[];
  /** The `steps` option, and whether the schedule stops where they do. */
  readonly steps: readonly string[] | undefined;
  readonly pauses: boolean;
}

/** An execution as cloneable data. */
export interface ExecutionHandle {
  readonly names: readonly string[];
  readonly settings: ExecutionSettings;
  readonly handOver: SharedArrayBuffer;
  readonly queues: SharedArrayBuffer;
  readonly clock: SharedArrayBuffer;
  readonly ports: SharedArrayBuffer;
  readonly trace: SharedArrayBuffer;
  readonly log: SharedArrayBuffer;
  readonly racy: SharedArrayBuffer;
  readonly run: Int32Array;
  readonly records: Int32Array;
  readonly script: Int32Array;
  readonly scratch: Int32Array;
  readonly reached: Int32Array;
  readonly random: Int32Array;
}

/** `names` are those of the scenario's threads. The executor has one more place in each table, for `setup` and `check`. */
export function allocateExecution(names: readonly string[], settings: ExecutionSettings): ExecutionHandle {
  const words = (count: number): Int32Array =>
    new Int32Array(new SharedArrayBuffer(count * Int32Array.BYTES_PER_ELEMENT));
  const places = names.length + 1;
  // The choice of a task may follow the last step that the limit allows.
  const steps = settings.maxSteps + 1;
  return {
    names,
    settings,
    handOver: HandOver.allocate(places, names.length),
    queues: WaitQueues.allocate(places, MAX_ASYNC_WAITS),
    clock: VirtualClock.allocate(),
    ports: PortTable.allocate(places),
    trace: Trace.allocate(steps),
    log: AccessLog.allocate(MAX_ENTRIES),
    racy: ByteRanges.allocate(),
    run: words(RUN_WORDS),
    records: words(places * THREAD_WORDS),
    script: words(steps),
    scratch: words(SCRATCH_WORDS),
    reached: words(settings.mustReach.length),
    random: words(RANDOM_WORDS),
  };
}

/** One thread's view of an execution. */
export class Execution {
  readonly names: readonly string[];
  readonly threads: number;
  /** The executor's number, which follows the threads'. */
  readonly executor: number;
  readonly settings: ExecutionSettings;
  readonly handOver: HandOver;
  readonly queues: WaitQueues;
  readonly clock: VirtualClock;
  readonly ports: PortTable;
  readonly trace: Trace;
  readonly log: AccessLog;
  /** The bytes whose plain accesses are steps. */
  readonly racy: ByteRanges;
  readonly run: Int32Array;
  /** The choices with which the schedule must begin. */
  readonly script: Int32Array;
  /** The current chooser's own words. */
  readonly scratch: Int32Array;
  /** 1 for each label of `mustReach` that a schedule has reached. */
  readonly reached: Int32Array;
  readonly random: SeededRandom;
  /** All of its memory, which is none of the scenario's. */
  readonly buffers: ReadonlySet<unknown>;
  readonly #records: Int32Array;

  constructor(handle: ExecutionHandle) {
    this.names = handle.names;
    this.threads = this.executor = handle.names.length;
    this.settings = handle.settings;
    this.handOver = new HandOver(handle.handOver);
    this.queues = new WaitQueues(handle.queues, this.threads + 1);
    this.clock = new VirtualClock(handle.clock);
    this.ports = new PortTable(handle.ports, this.threads + 1);
    this.trace = new Trace(handle.trace);
    this.log = new AccessLog(handle.log);
    this.racy = new ByteRanges(handle.racy);
    this.run = handle.run;
    this.script = handle.script;
    this.scratch = handle.scratch;
    this.reached = handle.reached;
    this.random = new SeededRandom(handle.random);
    this.buffers = new Set(Object.values(handle).map((part) => (ArrayBuffer.isView(part) ? part.buffer : part)));
    this.#records = handle.records;
  }

  get isAnnotating(): boolean {
    return this.read(Run.annotate) === 1;
  }

  /** The newest step. */
  get step(): number {
    return this.trace.length - 1;
  }

  read(word: Run): number {
    return this.run[word] as number;
  }

  /** A word of a thread's record, from `ThreadWord` on. */
  get(thread: number, word: number): number {
    return this.#records[thread * THREAD_WORDS + word] as number;
  }

  set(thread: number, word: number, value: number): void {
    this.#records[thread * THREAD_WORDS + word] = value;
  }

  /** Announces the operation that a thread will do when it is next chosen. */
  intend(thread: number, op: number, address: number, size: number): void {
    this.set(thread, ThreadWord.op, op);
    this.set(thread, ThreadWord.address, address);
    this.set(thread, ThreadWord.size, size);
  }

  note(seen: Seen): void {
    this.run[Run.seen] = this.read(Run.seen) | seen;
  }

  /** Whether a thread is between two tasks of its event loop. */
  isBetweenTasks(thread: number): boolean {
    const status = this.get(thread, ThreadWord.status);
    return status === Status.idle || status === Status.listening;
  }
}
