/*
 * The lock-order check, after Linux's lockdep. Every "took B while holding A" is a step in a graph that all threads
 * share, and a step that closes a cycle is a deadlock that could happen, even if the timing has never allowed it.
 */
import { LockError } from '../../errors.js';
import { describeThread, joinedTables, THIS_THREAD } from '../core/home.js';
import { perThread } from '../core/this-thread.js';
import type { ThreadTable } from '../core/thread-table.js';
import { TaskContext } from './task-context.js';

/*
 * A step is kept in the thread table of the lock taken. Its order log is a ring that forgets the oldest step:
 *
 *   word 0   how many steps were ever added
 *   keys     for each step, the keys of the lock held and the lock taken. The first is 0 while the step is not valid
 *   texts    for each step, TEXT_WORDS of UTF-8 that tell who took it and where, padded with zeros
 */
const ADDED = 0;
const STEPS = 4000;
const TEXT_WORDS = 256;
const heldKeyAt = (step: number): number => 1 + step * 2;
const takenKeyAt = (step: number): number => heldKeyAt(step) + 1;

/** The public function that the user called. Its caller is the call site, also where a bundler has merged the files. */
export type Entry = (...parameters: never[]) => unknown;

interface OrderedLock {
  readonly key: number;
  readonly label: string;
  readonly site: { readonly threads: ThreadTable };
}

/** A call that takes a lock. The stack is made into text only if it is needed. */
export interface Taking {
  readonly key: number;
  readonly label: string;
  readonly trace: { readonly stack?: string };
  readonly log: Int32Array;
  /** Whether a task asked. Other tasks of the thread don't count as holding what it takes. */
  readonly isAsync: boolean;
  /** What the caller held when it asked. */
  readonly under: readonly Taking[];
  isHeld: boolean;
}

/** Where a step is kept. */
type StepAt = readonly [log: Int32Array, step: number];

/** The checked locks that this thread holds. */
const held = perThread('checked holds 1', () => new Set<Taking>());
const tasks = new TaskContext<Taking>();

function textOf(log: Int32Array, step: number): Buffer {
  const at = heldKeyAt(STEPS) + step * TEXT_WORDS;
  return Buffer.from(log.buffer, log.byteOffset + at * log.BYTES_PER_ELEMENT, TEXT_WORDS * log.BYTES_PER_ELEMENT);
}

function callSiteOf({ trace }: Taking): string {
  const frames = (trace.stack ?? '').split('\n').slice(1);
  return frames.find((frame) => /:\d+/.test(frame))?.trim() ?? 'somewhere';
}

function countSteps(log: Int32Array): number {
  return Math.min(STEPS, Atomics.load(log, ADDED) >>> 0);
}

function hasStep(log: Int32Array, from: number, to: number): boolean {
  for (let step = countSteps(log) - 1; step >= 0; step--) {
    if (log[heldKeyAt(step)] === from && log[takenKeyAt(step)] === to) return true;
  }
  return false;
}

/** The steps of a shortest path between two locks. It may lead through locks of any home that this thread knows. */
function findPath(from: number, to: number): StepAt[] | undefined {
  const logs = joinedTables().map(({ orderLog }) => orderLog);
  const paths = new Map<number, StepAt[]>([[from, []]]);
  for (const [key, path] of paths) {
    if (key === to) return path;
    for (const log of logs) {
      for (let step = 0, count = countSteps(log); step < count; step++) {
        const next = log[takenKeyAt(step)] as number;
        if (log[heldKeyAt(step)] === key && !paths.has(next)) paths.set(next, [...path, [log, step]]);
      }
    }
  }
  return undefined;
}

function addStep(log: Int32Array, holding: Taking, taking: Taking): void {
  const text =
    `${describeThread(THIS_THREAD)} asked for ${taking.label} ${callSiteOf(taking)}\n` +
    `    while holding ${holding.label}, taken ${callSiteOf(holding)}`;
  const step = (Atomics.add(log, ADDED, 1) >>> 0) % STEPS;
  Atomics.store(log, heldKeyAt(step), 0);
  textOf(log, step).fill(0).write(text);
  log[takenKeyAt(step)] = taking.key;
  // Adding before searching means that of two threads that invert at once, at least one sees the other.
  Atomics.store(log, heldKeyAt(step), holding.key);
  const path = findPath(taking.key, holding.key);
  if (!path) return;
  Atomics.store(log, heldKeyAt(step), 0);
  const earlier = path.map(
    (other) =>
      `\n  earlier, ${textOf(...other)
        .toString()
        .replaceAll('\0', '')}`,
  );
  throw new LockError(
    'ERR_LOCK_ORDER',
    `locks taken in opposite orders can deadlock:\n  now, ${text}${earlier.join('')}`,
  );
}

/** Notes a call of `entry`, which must be on the stack. Under the explorer there is no log, and nothing to note. */
export function beginTaking({ key, label, site }: OrderedLock, entry: Entry, isAsync: boolean): Taking | undefined {
  const log = site.threads.orderLog;
  if (log.length === 0) return undefined;
  const trace = {};
  Error.captureStackTrace(trace, entry);
  const ofThread = isAsync ? [] : [...held].filter((holding) => !holding.isAsync);
  return { key, label, trace, log, isAsync, under: [...ofThread, ...tasks.holds], isHeld: false };
}

/** Call before a taking that may wait. Throws `ERR_LOCK_ORDER` if it inverts an earlier order. */
export function checkOrder(taking: Taking): void {
  const { key, log } = taking;
  const under = taking.under.filter(({ isHeld }) => isHeld);
  if (under.some((holding) => holding.key === key)) return;
  for (const holding of under) if (!hasStep(log, holding.key, key)) addStep(log, holding, taking);
}

export function noteHeld(taking: Taking): void {
  taking.isHeld = true;
  held.add(taking);
}

/** Calls `callback` as the task that has just taken a lock. */
export function runAsHolder<T>(taking: Taking, callback: () => T): T {
  return tasks.run([...taking.under, taking], callback);
}

/** Makes the task that awaits `promise` the holder. */
export function grantToAwaiter(takings: readonly Taking[], promise: Promise<unknown>): void {
  tasks.grant(promise, takings);
}

export function noteReleased({ key }: OrderedLock): void {
  const holds = [...held].filter((holding) => holding.key === key);
  const own = tasks.holds.findLast((holding) => holding.key === key) ?? holds.findLast(({ isAsync }) => !isAsync);
  // If it is unknown which reader's hold has ended, none counts any longer: that can miss a report, but not make one up.
  for (const holding of own ? [own] : holds) {
    holding.isHeld = false;
    held.delete(holding);
  }
}
