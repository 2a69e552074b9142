/** A choice is a thread's number plus what is to happen to it. */
export const enum Move {
  /** It takes its next step, or its sleep times out. */
  run = 0,
  kill = 32,
  /** It was notified in a timed sleep, but runs again only when its deadline has come. */
  wakeLate = 64,
  /** Its event loop runs the first of the tasks on offer. The moves for the other tasks follow. */
  firstTask = 96,
}

const MOVE_STRIDE = 32;

export function threadOfChoice(choice: number): number {
  return choice % MOVE_STRIDE;
}

export function moveOf(choice: number): Move {
  return choice - threadOfChoice(choice);
}

/** The choice of the task at `index` of those that a thread has on offer. */
export function taskChoice(thread: number, index: number): number {
  return Move.firstTask + index * MOVE_STRIDE + thread;
}

/** Which task a choice picks. It is negative for a choice among threads. */
export function taskIndexOf(choice: number): number {
  return (moveOf(choice) - Move.firstTask) / MOVE_STRIDE;
}

/**
 * Whether a choice counts against the bound. For a choice among threads, `costly` is the mask of those that only a
 * preemption lets run. For one among tasks it is the index of the first such task.
 */
export function isPreemption(choice: number, costly: number): boolean {
  if (choice >= Move.firstTask) return taskIndexOf(choice) >= costly;
  return moveOf(choice) === Move.run ? includes(costly, choice) : moveOf(choice) === Move.wakeLate;
}

/** The choices that make one move with each thread of a mask. */
export function choicesOf(move: Move, mask: number): number[] {
  return members(mask).map((thread) => move + thread);
}

/** Whether a mask of threads has `thread` in it. */
export function includes(mask: number, thread: number): boolean {
  return ((mask >> thread) & 1) === 1;
}

/** The lowest thread of a mask that isn't empty. */
export function lowest(mask: number): number {
  return 31 - Math.clz32(mask & -mask);
}

/** The threads of a mask, lowest first. */
export function members(mask: number): number[] {
  const threads: number[] = [];
  for (let rest = mask; rest !== 0; rest &= rest - 1) threads.push(lowest(rest));
  return threads;
}
