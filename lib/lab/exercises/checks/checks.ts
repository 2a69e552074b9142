// What an exercise's checks are, and the parts that they are made of.
//
// The checks are library code, which the explorer does not rewrite. So it sees their atomic operations and not their
// plain ones. Whatever two threads' order can change must therefore be atomic, or the search would skip that order.

/** What the student's `setup` returned, as one thread sees it. */
export type Shared = Record<string, unknown>;

/** Throws, and fails the schedule even if the student's code catches that. */
export type Fail = (message: string) => never;

/** What a thread of the checks is given. */
export interface Context<Answer, World, Size> {
  /** The student's module. */
  readonly answer: Answer;
  readonly shared: Shared;
  /** The checks' own shared memory. */
  readonly world: World;
  readonly size: Size;
  readonly fail: Fail;
}

/** One search that an answer must pass. */
export interface TrialPlan<Size> {
  readonly title: string;
  /** What tells this trial from the exercise's others, such as how many rounds there are. */
  readonly size: Size;
  /** The bound of a complete search. A trial without one is too large for that, and is sampled. */
  readonly maxPreemptions?: number;
  readonly maxKills?: number;
  /** The concurrency that some schedule must show, as labels for `reach`. */
  readonly mustReach?: readonly string[];
}

export interface Checks<Answer = never, World = never, Size = never> {
  /** The functions that the student's file must export. */
  readonly exports: readonly string[];
  /** The primitives that would be the whole answer, and that the task therefore rules out. */
  readonly ruledOut?: readonly string[];
  /** The first is the one to step through, and uses every thread. */
  readonly trials: readonly TrialPlan<Size>[];
  /** What the student's `setup` is given. */
  setupArguments?(size: Size): unknown[];
  world(size: Size): World;
  readonly threads: readonly string[];
  /** What the thread with this index does. It may be async. */
  play(context: Context<Answer, World, Size>, me: number): unknown;
}

export type AnyChecks = Checks<unknown, unknown, unknown>;

/** Infers an exercise's types, and then forgets them. */
export function defineChecks<Answer, Size = undefined>(): <World>(checks: Checks<Answer, World, Size>) => AnyChecks {
  return (checks) => checks as unknown as AnyChecks;
}

/** The three who act in most exercises. */
export const PEOPLE = ['Marrow', 'Quill', 'Ferryman'];

export function words(length: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(length * Int32Array.BYTES_PER_ELEMENT));
}

/** Gives `use` a callback that does `work`, and fails unless it is called exactly once before `use` returns. */
export function callOnce<T>(fail: Fail, callback: string, work: () => void, use: (callback: () => void) => T): T {
  let calls = 0;
  const result = use(() => {
    if (++calls > 1) fail(`${callback}() was called twice`);
    work();
  });
  if (calls === 0) fail(`it returned without calling ${callback}()`);
  return result;
}

/**
 * Stays for a moment in some places, which are bits of `occupied[0]`, and returns those that others were in. Each visit
 * is two operations, between which another thread can run.
 */
export function occupy(
  occupied: Int32Array,
  places: number,
  onClash: (taken: number) => never,
  work?: () => void,
): number {
  const others = Atomics.or(occupied, 0, places);
  if ((others & places) !== 0) onClash(others & places);
  work?.();
  Atomics.and(occupied, 0, ~places);
  return others;
}

/** Adds one to a count that other threads of the checks wait for. */
export function announce(count: Int32Array): void {
  Atomics.add(count, 0, 1);
  Atomics.notify(count, 0);
}

export function awaitCount(count: Int32Array, least: number): void {
  for (let seen = Atomics.load(count, 0); seen < least; seen = Atomics.load(count, 0)) Atomics.wait(count, 0, seen);
}
