// The usual figures.
import type { Target } from '../result.js';
import type { Formula, Sample } from './case.js';

export function perSecond({ count, ms }: Sample): number {
  return (1000 * count) / ms;
}

export function speedRatio(entrant: string, peer: string, target?: Target): Formula {
  const value = (ours: Sample, theirs: Sample): number => perSecond(ours) / perSecond(theirs);
  return { name: `speed of ${entrant} / ${peer}`, unit: 'x', target, entrants: [entrant, peer], value };
}

/** Compares the time of one operation. */
export function timeRatio(entrant: string, peer: string, target?: Target): Formula {
  return { ...speedRatio(peer, entrant, target), name: `time of ${entrant} / ${peer}` };
}
