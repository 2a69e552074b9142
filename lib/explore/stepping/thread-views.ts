// What each thread of a stopped schedule can do next, or why it can't.
import type { CallSite } from '../agents/call-site.js';
import { NOWHERE, PORTS } from '../execution/addresses.js';
import { includes } from '../execution/choice.js';
import { Run, Status, ThreadWord, Verdict } from '../execution/execution.js';
import { Scheduler } from '../execution/scheduler.js';
import { OPERATIONS } from '../execution/trace.js';
import { formatCall } from '../report/calls.js';
import { type Evidence, memoryOf, nameOfBytes, primitiveAt, withStateNames } from '../report/evidence.js';
import { describeTask } from '../report/operations.js';
import { explainThread } from '../report/thread-state.js';
import type { Line, NextStep, ThreadView } from './snapshot.js';

const PORT_METHODS: Partial<Record<string, string>> = {
  post: 'postMessage()',
  receive: 'receiveMessageOnPort()',
  close: 'close()',
};

export function lineOf(site: CallSite | undefined): Line | undefined {
  return site && { file: site.file, line: site.line };
}

/** A thread's first operation, which it has not announced before it starts. */
export interface Beginning {
  readonly at: Line | undefined;
  readonly operation: string | undefined;
}

export function threadViewsOf(evidence: Evidence, beginnings: readonly Beginning[]): ThreadView[] {
  const { execution, notes } = evidence;
  const { ready, timed } = new Scheduler(execution, memoryOf(evidence)).look();
  const isPaused = execution.read(Run.verdict) === Verdict.paused && !evidence.result.failure;
  return execution.names.map((name, thread) => {
    if (execution.get(thread, ThreadWord.status) === Status.ended) {
      return { name, state: includes(execution.read(Run.killed), thread) ? 'killed' : 'finished', next: [] };
    }
    const own = notes[thread];
    const task = own?.tasks.find(({ pickedBy }) => pickedBy !== undefined) ?? own?.awaited[0] ?? own?.tasks[0];
    const hasStarted = OPERATIONS[execution.get(thread, ThreadWord.op)] !== 'start';
    const beginning = hasStarted ? undefined : beginnings[thread];
    const at = beginning ? beginning.at : lineOf(execution.isBetweenTasks(thread) ? task?.site : own?.next);
    const next = isPaused && includes(ready | timed, thread) ? nextStepsOf(evidence, thread, beginning) : [];
    if (includes(ready, thread)) return { name, state: 'ready', at, next };
    return { name, state: 'waiting', at, next, reason: withStateNames(evidence, explainThread(evidence, thread)) };
  });
}

function nextStepsOf(evidence: Evidence, thread: number, beginning: Beginning | undefined): NextStep[] {
  const { execution, notes } = evidence;
  const name = execution.names[thread] as string;
  if (beginning?.operation) return [{ entry: name, label: beginning.operation }];
  if (!execution.isBetweenTasks(thread)) return [{ entry: name, label: describeIntent(evidence, thread) }];
  const tasks = notes[thread]?.tasks.filter(({ pickedBy }) => pickedBy !== undefined) ?? [];
  return tasks.map(({ kind, label, port, pickedBy }) => ({
    entry: tasks.length === 1 ? name : `${name}:${pickedBy}`,
    label: describeTask(evidence, kind, label, port),
  }));
}

/** The operation that a thread has announced. Its operands are not known until it is done. */
function describeIntent(evidence: Evidence, thread: number): string {
  const { execution, notes } = evidence;
  if (execution.queues.isAsleep(thread)) return 'its wait times out';
  const operation = OPERATIONS[execution.get(thread, ThreadWord.op)] as string;
  if (operation === 'start' || operation === 'wake') return `${operation}s`;
  const address = execution.get(thread, ThreadWord.address);
  const call = notes[thread]?.next?.call;
  if (call) return formatCall(call, primitiveAt(evidence, address)?.name);
  if (address === NOWHERE) return 'sleeps';
  if (address >= PORTS) return PORT_METHODS[operation] ?? operation;
  const element = nameOfBytes(evidence, address, execution.get(thread, ThreadWord.size));
  return operation === 'read' || operation === 'write' ? `${operation} ${element}` : `${operation}(${element})`;
}
