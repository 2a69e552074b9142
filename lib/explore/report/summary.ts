import { counted, figure } from '../../text/index.js';
import { LARGEST_STEPWISE_BYTES } from '../agents/plain-accesses.js';
import { type Execution, Run, Seen } from '../execution/execution.js';
import type { Bound, Failed, FailureKind, Passed } from '../outcome.js';

export const TITLES: Record<FailureKind, string> = {
  assertion: 'Assertion failed',
  deadlock: 'Deadlock',
  'step-limit': 'Step limit reached',
  race: 'Data race',
  unreached: 'Label not reached',
};

export const MODULE_TIMER = 'A timer that a module set as it loaded never fires. Await it at the top of the module.';

export function formatFailure({ failure, schedules }: Failed): string {
  const { kind, message, trace } = failure;
  if (kind === 'unreached') return `${TITLES[kind]} in ${counted(schedules, 'schedule')}: ${message}`;
  return `${TITLES[kind]} in schedule ${figure(schedules)}: ${message}\n\n${trace}`;
}

export function formatPass({ schedules, complete, bound, assumptions }: Passed): string {
  const coverage = complete
    ? `That covers every schedule${describeBound(bound)}.`
    : 'The search is incomplete, so a bug may remain.';
  const assumed = assumptions.length === 0 ? [] : ['It assumes:', ...assumptions.map((text) => `  ${text}`)];
  return [`Passed ${counted(schedules, 'schedule')}. ${coverage}`, ...assumed].join('\n');
}

/** ` with at most 2 preemptions`, or nothing if there is no bound. */
export function describeBound({ maxPreemptions, maxKills }: Bound): string {
  const limits = [
    ...(Number.isFinite(maxPreemptions) ? [counted(maxPreemptions, 'preemption')] : []),
    ...(maxKills > 0 ? [counted(maxKills, 'kill')] : []),
  ];
  return limits.length > 0 ? ` with at most ${limits.join(' and ')}` : '';
}

/** Only what the search has met is listed, so that each sentence is worth reading. */
export function assumptionsOf(execution: Execution): string[] {
  const { maxSpins, allowRaces } = execution.settings;
  const saw = (what: Seen): boolean => (execution.read(Run.seen) & what) !== 0;
  const assumptions: [applies: boolean, text: string][] = [
    [saw(Seen.spinLoop), `A loop that repeats ${figure(maxSpins)} operations without effect waits for another thread.`],
    [saw(Seen.timer), 'The code between two timers that one task sets takes under 1 ms.'],
    [saw(Seen.clock), 'Time passes only for a timer, a timeout or a busy wait, and not while other code runs.'],
    [saw(Seen.droppedTimer), 'A timer that keeps nothing alive is not fired once all other work is done.'],
    [saw(Seen.moduleTimer), MODULE_TIMER],
    [saw(Seen.strayPort), 'A port of the state that no thread uses never closes.'],
    [saw(Seen.lateCloseListener), "A port's close event does not come before the task that adds its listener."],
    [saw(Seen.idleImmediate), "An unref'd immediate runs in a thread that only listens, with no event to wake it."],
    [saw(Seen.entropy), "The random values of node:crypto don't matter."],
    [saw(Seen.random), "Math.random() gave packages one fixed sequence, and its values don't matter."],
    [allowRaces, 'Racing accesses take effect in one order that all threads see, which hardware does not promise.'],
    [saw(Seen.largeCopy), `A method that touches over ${LARGEST_STEPWISE_BYTES} shared bytes is never seen half done.`],
  ];
  return assumptions.filter(([applies]) => applies).map(([, text]) => text);
}
