import type { ErrorData, InputError } from '../../errors.js';
import { threadOf } from '../../sync/internal.js';
import { plainLine, plainText } from '../../text/index.js';
import { atSite, describeSite, findCallSite } from '../agents/call-site.js';
import { FIRST_THREAD_ID } from '../agents/sandbox.js';
import type { Access, Race } from '../analysis/races.js';
import type { Finding } from '../drivers/executor.js';
import { Entry } from '../execution/access-log.js';
import { Move } from '../execution/choice.js';
import { Run, Seen, Status, ThreadWord, Verdict } from '../execution/execution.js';
import { Field } from '../execution/trace.js';
import { parseStep, type WrittenStep } from '../execution/written-steps.js';
import type { Failure } from '../outcome.js';
import { impossibleStep } from '../scenario/refusals.js';
import { type Evidence, nameOfBytes, nameOfThread, siteOf, withStateNames } from './evidence.js';
import { foldCycles } from './fold.js';
import { elementOf } from './operations.js';
import { rowsOf } from './rows.js';
import { stepsOf } from './steps.js';
import { MODULE_TIMER } from './summary.js';
import { formatTable } from './table.js';
import { explainThread } from './thread-state.js';

export function describeFailure(evidence: Evidence, finding: Finding, replay: string): Failure {
  const { trace, names } = evidence.execution;
  const { kind, race, inCheck } = finding;
  const isEndless =
    kind === 'step-limit' && (inCheck !== undefined || evidence.execution.read(Run.verdict) === Verdict.stepLimit);
  return {
    kind,
    message: plainText(withStateNames(evidence, explain(evidence, finding))),
    replay,
    trace: formatTable(foldCycles(rowsOf(evidence, race), isEndless), [...names, 'check'], isEndless),
    steps: stepsOf(evidence, race),
    preemptions: trace.choices().filter((_, step) => trace.preempts(step)).length,
  };
}

/** The error for the entry of `steps` at which the schedule stopped. */
export function refuseStep(evidence: Evidence): InputError {
  const { execution, notes } = evidence;
  const at = execution.read(Run.stepsAt);
  const entry = execution.settings.steps?.[at] as string;
  const { thread, move, task } = parseStep(entry, execution.names) as WrittenStep;
  const offered = notes[thread]?.tasks.flatMap(({ pickedBy }) => pickedBy ?? []) ?? [];
  let cause = explainThread(evidence, thread);
  if (move === Move.wakeLate) cause = 'has not been notified in a timed wait';
  else if (task !== undefined && offered.length > 0) cause = `can run only these tasks: ${offered.join(', ')}`;
  const text = withStateNames(evidence, `${nameOfThread(evidence, thread)} ${cause}`);
  return impossibleStep(at, entry, plainLine(text.replace(/\n +/g, ' ')));
}

function explain(evidence: Evidence, { kind, race, inCheck }: Finding): string {
  const { execution, notes } = evidence;
  if (race) return explainRace(evidence, race);
  if (inCheck?.error) return explainThrow(evidence, 'check', inCheck.error);
  if (kind === 'assertion') {
    const thread = execution.read(Run.culprit);
    return explainThrow(evidence, nameOfThread(evidence, thread), notes[thread]?.error as ErrorData);
  }
  const isDone = (thread: number): boolean =>
    [Status.ended, Status.listening].includes(execution.get(thread, ThreadWord.status));
  const unfinished = inCheck ? [execution.executor] : [...execution.names.keys()].filter((thread) => !isDone(thread));
  // Threads that only listen can keep each other busy for ever.
  const shown = unfinished.length > 0 ? unfinished : [...execution.names.keys()];
  const headline =
    kind === 'deadlock'
      ? 'no thread can go on:'
      : execution.read(Run.verdict) === Verdict.livelock
        ? 'a spin loop never ends, since no thread is left to change what it reads (if it is only long, raise maxSpins):'
        : `still running after ${execution.settings.maxSteps} steps, although threads took fair turns; it is a livelock, or maxSteps is too low:`;
  return [
    headline,
    ...shown.map((thread) => `  ${nameOfThread(evidence, thread)} ${explainThread(evidence, thread)}`),
    ...(execution.read(Run.seen) & Seen.moduleTimer ? [MODULE_TIMER] : []),
  ].join('\n');
}

function explainThrow({ execution }: Evidence, who: string, { name, message, stack }: ErrorData): string {
  // Locks know threads only by number.
  const nameThread = (text: string, id: string): string =>
    execution.names[threadOf(Number(id)) - FIRST_THREAD_ID] ?? text;
  const text = name === 'LockError' ? message.replace(/\bthread (\d+)/g, nameThread) : message;
  return `${who} threw${atSite(findCallSite(stack))}: ${name === 'Error' ? '' : `${name}: `}${text.trimEnd()}`;
}

function explainRace(evidence: Evidence, { earlier, later }: Race): string {
  const { trace, log } = evidence.execution;
  const describe = ({ step, entry, writes, isPlain }: Access): string => {
    const thread = trace.get(step, Field.thread);
    const start = entry === undefined ? 0 : log.get(entry, Entry.start);
    const bytes =
      entry === undefined ? elementOf(evidence, step) : nameOfBytes(evidence, start, log.get(entry, Entry.end) - start);
    const site = entry === undefined ? siteOf(evidence, step) : evidence.notes[thread]?.entries.get(entry)?.site;
    const inPackage = site?.inPackage ? ` (in ${describeSite(site.inPackage)})` : '';
    return `  ${nameOfThread(evidence, thread)} ${writes ? 'writes' : 'reads'} ${bytes}${isPlain ? '' : ' atomically'}${atSite(site)}${inPackage}`;
  };
  return ['no lock or atomic operation orders these two accesses:', describe(earlier), describe(later)].join('\n');
}
