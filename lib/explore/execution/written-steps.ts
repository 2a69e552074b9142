// The `steps` option: a schedule as a person writes it. Each entry names a thread, which does its next operation.
//
//   ada         her next operation, or the oldest task of her event loop
//   ada:save    her task with that label or kind; in a scenario of one thread, `save` will do
//   ada:2       the second of her tasks on offer
//   ada:kill    kills her
//   ada:late    she was notified, but wakes only when her time is up
import type { Task } from '../../runtime/internal.js';
import { Move } from './choice.js';

export interface WrittenStep {
  readonly thread: number;
  readonly move: Move;
  /** What follows the colon, if it picks a task. */
  readonly task?: string;
}

const MOVES = new Map([
  ['kill', Move.kill],
  ['late', Move.wakeLate],
]);

/** Gives nothing if the entry names no thread. */
export function parseStep(text: string, names: readonly string[]): WrittenStep | undefined {
  if (names.includes(text)) return { thread: names.indexOf(text), move: Move.run };
  const name = names.filter((each) => text.startsWith(`${each}:`)).sort((a, b) => b.length - a.length)[0];
  if (name === undefined) return names.length === 1 ? { thread: 0, move: Move.run, task: text } : undefined;
  const thread = names.indexOf(name);
  const task = text.slice(name.length + 1);
  const move = MOVES.get(task);
  return move === undefined ? { thread, move: Move.run, task } : { thread, move };
}

/** The index of the task that an entry picks, or -1. */
export function findTask(tasks: readonly Task[], wanted: string): number {
  const labelled = tasks.findIndex(({ label }) => label === wanted);
  if (labelled >= 0) return labelled;
  if (/^[1-9]\d*$/.test(wanted)) return Number(wanted) <= tasks.length ? Number(wanted) - 1 : -1;
  return tasks.findIndex(({ kind }) => kind === wanted);
}

/** What follows the colon in the entry that picks the task at `index`. */
export function nameTask(tasks: readonly Task[], index: number): string {
  const { label, kind } = tasks[index] as Task;
  const isFit = (name: string): boolean => /^[^,]+$/.test(name) && !MOVES.has(name) && findTask(tasks, name) === index;
  return (
    [kind === 'anyTime' ? label : undefined, kind].find((name) => name !== undefined && isFit(name)) ?? `${index + 1}`
  );
}
