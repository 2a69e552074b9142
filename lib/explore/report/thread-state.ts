// What a thread that has not finished was doing when its schedule ended.
import { atSite } from '../agents/call-site.js';
import { EXECUTOR_ID, FIRST_THREAD_ID } from '../agents/sandbox.js';
import type { Awaited, TaskNote } from '../agents/thread-notes.js';
import { includes, threadOfChoice } from '../execution/choice.js';
import { Run, Status, ThreadWord } from '../execution/execution.js';
import { Field, Flag } from '../execution/trace.js';
import { type Evidence, memoryOf, nameOfBytes, nameOfPort, primitiveAt, siteOf } from './evidence.js';
import { describeTask, elementOf } from './operations.js';

/** A thread can have thousands of tasks. */
const MOST_LISTED = 4;

/** It follows the thread's name: "waits on gold[0] at a.js:3; it is still 0". */
export function explainThread(evidence: Evidence, thread: number): string {
  const { execution, notes } = evidence;
  const { trace, queues } = execution;
  const isCheck = thread === execution.executor;
  if (isCheck || execution.isBetweenTasks(thread)) return explainEventLoop(evidence, thread);
  if (execution.get(thread, ThreadWord.status) === Status.ended) {
    return includes(execution.read(Run.killed), thread) ? 'was killed' : 'has finished';
  }
  const step = trace.choices().map(threadOfChoice).lastIndexOf(thread);
  if (step < 0) return 'has not started';
  const where = atSite(siteOf(evidence, step));
  if (trace.has(step, Flag.spins)) {
    return `spins on ${primitiveAt(evidence, trace.get(step, Field.address))?.name ?? elementOf(evidence, step)}${where}`;
  }
  const awaited = notes[thread]?.awaited[0];
  const isStuck = queues.isAsleep(thread) && !Number.isFinite(queues.deadlineOf(thread));
  return isStuck && awaited ? explainWait(evidence, awaited) : `was last${where}`;
}

function explainEventLoop(evidence: Evidence, thread: number): string {
  const { awaited = [], tasks = [] } = evidence.notes[thread] ?? {};
  const reasons = [
    ...awaited.map((wait) => explainWait(evidence, wait)),
    ...tasks.flatMap((task) => explainTask(evidence, task) ?? []),
  ];
  const listed = [...new Set(reasons)];
  if (listed.length > MOST_LISTED)
    listed.splice(MOST_LISTED, listed.length, `has ${listed.length - MOST_LISTED} more tasks`);
  if (listed.length > 0) return listed.join('\n    and ');
  const { trace } = evidence.execution;
  const last = atSite(siteOf(evidence, trace.choices().map(threadOfChoice).lastIndexOf(thread)));
  return `awaits a promise that nothing is left to settle${last && `; it was last${last}`}`;
}

function explainTask(evidence: Evidence, { kind, label, port, site }: TaskNote): string | undefined {
  if (kind === 'notified' || kind === 'timeout' || kind === 'close' || kind === 'exit') return undefined;
  if (kind === 'message') return `listens to ${nameOfPort(evidence, port as number)}${atSite(site)}`;
  if (label?.startsWith('setInterval')) return `never clears the ${label}${atSite(site)}`;
  return `waits until ${describeTask(evidence, kind, label)}${atSite(site)}`;
}

function explainWait(evidence: Evidence, awaited: Awaited): string {
  const { label, address, expected = '', site } = awaited;
  if (label !== undefined) return `waits for ${label}${atSite(site)}${describeHolder(evidence, awaited)}`;
  const memory = memoryOf(evidence);
  const size = awaited.size as number;
  const low = memory.peek(address, 4) as number;
  const value = String(size === 4 ? low : (BigInt(memory.peek(address + 4, 4) as number) << 32n) | BigInt(low >>> 0));
  const why =
    value === expected
      ? `it is still ${expected}`
      : `it has changed from ${expected} to ${value}, so a wake-up was lost`;
  return `waits on ${nameOfBytes(evidence, address, size)}${atSite(site)}; ${why}`;
}

function describeHolder({ execution }: Evidence, { ownerId: id, holderId }: Awaited): string {
  const { names } = execution;
  if (id === 0) return '; it is free, so a wake-up was lost';
  if (names.length === 1) return id === undefined ? '' : '; another task holds it';
  const earlier = holderId === undefined ? undefined : names[holderId - FIRST_THREAD_ID];
  if (id === undefined) return earlier === undefined ? '' : `; ${earlier} held it when the wait began`;
  if (id === EXECUTOR_ID) return '; setup left it locked';
  const thread = id - FIRST_THREAD_ID;
  if (execution.get(thread, ThreadWord.status) !== Status.ended) return `; ${names[thread]} holds it`;
  return `; ${names[thread]} ${includes(execution.read(Run.killed), thread) ? 'was killed' : 'finished'} holding it`;
}
