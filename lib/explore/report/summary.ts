import { counted, figure } from '../../text/counts.js';
import type { Failed, FailureKind, Passed } from '../outcome.js';

const TITLES: Record<FailureKind, string> = {
  assertion: 'Assertion failed',
  deadlock: 'Deadlock',
  'step-limit': 'Step limit reached',
  race: 'Data race',
};

export function formatFailure({ failure, schedules }: Failed): string {
  const { kind, message, trace } = failure;
  return `${TITLES[kind]} in schedule ${figure(schedules)}: ${message}\n\n${trace}`;
}

export function formatPass({ schedules, complete, bound }: Passed): string {
  const { maxPreemptions, maxKills } = bound;
  const limits = [
    ...(Number.isFinite(maxPreemptions) ? [counted(maxPreemptions, 'preemption')] : []),
    ...(maxKills > 0 ? [counted(maxKills, 'kill')] : []),
  ];
  const every = `every schedule${limits.length > 0 ? ` with at most ${limits.join(' and ')}` : ''}`;
  const coverage = complete ? `That covers ${every}.` : 'The search is incomplete, so a bug may remain.';
  return `Passed ${counted(schedules, 'schedule')}. ${coverage}`;
}
