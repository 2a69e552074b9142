import { MemoryMap } from '../../baton/memory-map.js';
import type { ErrorData } from '../../errors.js';
import { threadOf } from '../../sync/home.js';
import { plainText } from '../../text/plain-text.js';
import { type CallSite, describeSite, findCallSite } from '../call-site.js';
import { includes, threadOfChoice } from '../choice.js';
import type { Failure } from '../outcome.js';
import type { Race } from '../races.js';
import { CONDUCTOR_ID, FIRST_THREAD_ID } from '../sandbox.js';
import { Actor, Run, Status, Verdict } from '../stage.js';
import type { Awaited } from '../thread-notes.js';
import { Field, Flag, Op } from '../trace.js';
import { type Evidence, elementOf, primitiveOf, siteOf, threadNameOf, withStateNames } from './evidence.js';
import { foldCycles } from './fold.js';
import { rowsOf } from './rows.js';
import { formatTable } from './table.js';

export function describeFailure(evidence: Evidence): Failure {
  const { finding, replay, stage, names } = evidence;
  const { trace } = stage;
  const isEndless = finding.race === undefined && stage.read(Run.verdict) === Verdict.stepLimit;
  return {
    kind: finding.kind,
    message: plainText(withStateNames(evidence, explain(evidence))),
    replay,
    trace: formatTable(foldCycles(rowsOf(evidence), isEndless), names, isEndless),
    preemptions: trace.choices().filter((_, step) => trace.preempts(step)).length,
  };
}

function explain(evidence: Evidence): string {
  const { finding, stage, names, notes } = evidence;
  if (finding.race) return explainRace(evidence, finding.race);
  if (finding.checkError) return explainThrow(evidence, 'check', finding.checkError);
  const verdict = stage.read(Run.verdict);
  if (verdict === Verdict.threw) {
    const thread = stage.read(Run.culprit);
    return explainThrow(evidence, names[thread] as string, notes[thread]?.error as ErrorData);
  }
  const unfinished = names.flatMap((name, thread) =>
    stage.get(thread, Actor.status) === Status.ended ? [] : [`  ${name} ${explainThread(evidence, thread)}`],
  );
  const headline =
    verdict === Verdict.deadlock
      ? 'no thread can go on:'
      : verdict === Verdict.livelock
        ? 'a spin loop never ends, since no thread is left to change what it reads:'
        : `still running after ${stage.limits.maxSteps} steps, although threads took fair turns; it is a livelock, or maxSteps is too low:`;
  return [headline, ...unfinished].join('\n');
}

function at(site: CallSite | undefined): string {
  return site ? ` at ${describeSite(site)}` : '';
}

function explainThrow({ names }: Evidence, who: string, { name, message, stack }: ErrorData): string {
  // Locks know threads only by number.
  const nameThread = (text: string, id: string): string => names[threadOf(Number(id)) - FIRST_THREAD_ID] ?? text;
  const text = name === 'LockError' ? message.replace(/\bthread (\d+)/g, nameThread) : message;
  return `${who} threw${at(findCallSite(stack))}: ${name === 'Error' ? '' : `${name}: `}${text.trimEnd()}`;
}

function explainRace(evidence: Evidence, { earlier, later }: Race): string {
  const { trace } = evidence.stage;
  const describe = (step: number): string => {
    const op = trace.get(step, Field.op);
    const how = op === Op.read || op === Op.write ? '' : ' atomically';
    const does = trace.has(step, Flag.writes) ? 'writes' : 'reads';
    return `  ${threadNameOf(evidence, step)} ${does} ${elementOf(evidence, step)}${how}${at(siteOf(evidence, step))}`;
  };
  return ['no lock or atomic operation orders these two accesses:', describe(earlier), describe(later)].join('\n');
}

/** What an unfinished thread was doing. */
function explainThread(evidence: Evidence, thread: number): string {
  const { stage, notes, packed } = evidence;
  const { trace } = stage;
  const step = trace.choices().map(threadOfChoice).lastIndexOf(thread);
  if (step < 0) return 'has not started';
  const where = at(siteOf(evidence, step));
  if (trace.has(step, Flag.spins))
    return `spins on ${primitiveOf(evidence, step)?.name ?? elementOf(evidence, step)}${where}`;
  if (!stage.sleepers.isAsleep(thread) || Number.isFinite(stage.sleepers.deadlineOf(thread))) return `was last${where}`;

  const awaited = notes[thread]?.awaited;
  if (awaited) return `waits for ${awaited.label}${where}${describeHolder(evidence, awaited)}`;
  const expected = trace.get(step, Field.operand);
  const value = new MemoryMap(packed.buffers).peek(trace.get(step, Field.address), Int32Array.BYTES_PER_ELEMENT);
  const isLost = value !== (expected | 0);
  const why = isLost
    ? `; it has changed from ${expected} to ${value}, so a wake-up was lost`
    : `; it is still ${expected}`;
  return `waits on ${elementOf(evidence, step)}${where}${why}`;
}

function describeHolder({ stage, names }: Evidence, { ownerId: id, holderId }: Awaited): string {
  const earlier = holderId === undefined ? undefined : names[holderId - FIRST_THREAD_ID];
  if (id === undefined) return earlier === undefined ? '' : `; ${earlier} held it when the wait began`;
  if (id === 0) return '; it is free, so a wake-up was lost';
  if (id === CONDUCTOR_ID) return '; setup left it locked';
  const thread = id - FIRST_THREAD_ID;
  if (stage.get(thread, Actor.status) !== Status.ended) return `; ${names[thread]} holds it`;
  return `; ${names[thread]} ${includes(stage.read(Run.killed), thread) ? 'was killed' : 'finished'} holding it`;
}
