// Which entrant of a curve is the fastest, as far as the margins of error can tell.
import { counted } from '../../../lib/text/index.js';
import type { CaseResult, Row } from '../../result.js';
import { rate } from '../format.js';

const list = new Intl.ListFormat('en-GB');

/** The ends of a rate's margin of error. The lower can be below 0. */
export function boundsOf({ perSecond, marginPercent }: Row): [least: number, most: number] {
  return [perSecond * (1 - marginPercent / 100), perSecond * (1 + marginPercent / 100)];
}

/** A lock that failed its check can't win. One round gives no margin, and so no lead that can be trusted. */
function verdictOf({ rows, unit }: CaseResult): string {
  const [best, ...rest] = rows.filter(({ fault }) => !fault).toSorted((a, b) => b.perSecond - a.perSecond);
  if (best === undefined) return 'none passed its check.';
  const speed = `${rate(best.perSecond)} ${unit}/s`;
  if (rest.length === 0) return `only ${best.name} ${rows.length > 1 ? 'passed its check' : 'ran'}, at ${speed}.`;
  const lead = `${best.name} is fastest, at ${speed}`;
  if (best.rounds.length < 2) return `${lead}, but one round gives no margin of error.`;
  const close = rest.filter((row) => boundsOf(row)[1] >= boundsOf(best)[0]).map(({ name }) => name);
  if (close.length > 0) return `${lead}, but too close to call against ${list.format(close)}.`;
  const next = rest[0] as Row;
  return `${lead}, ${(best.perSecond / next.perSecond).toFixed(2)} times the rate of ${next.name}.`;
}

/** A sentence for each point of a curve. */
export function describeFastest(cases: readonly CaseResult[]): string[] {
  return cases.map((each) => `${counted(each.curve?.threads ?? 0, 'thread')}: ${verdictOf(each)}`);
}
