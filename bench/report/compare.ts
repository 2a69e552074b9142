// Tells real changes between two runs from noise.
import { renderColumns } from '../../lib/report/internal.js';
import { counted, plainLine } from '../../lib/text/index.js';
import type { BenchResult, CaseResult, Figure } from '../result.js';
import { describeMachine, describeRun, digits, rate, withUnit } from './format.js';

/** Two runs differ by about this much for reasons that the rounds of one run never see, such as where code lands. */
const LEAST_CHANGE = 0.1;

export interface Change {
  readonly id: string;
  readonly name: string;
  readonly unit: Figure['unit'];
  readonly before: number;
  readonly after: number;
  /** A row gets `faster` or `slower`, and a figure `higher` or `lower`. */
  readonly verdict: 'faster' | 'slower' | 'higher' | 'lower' | 'noise';
}

export interface Comparison {
  /** The earlier run, in words. */
  readonly against: string;
  /** What differs between the runs, besides the code. */
  readonly cautions: readonly string[];
  /** Every row and figure that both runs have, but for figures with no range. */
  readonly changes: readonly Change[];
}

/** A measurement, and the interval in which it may lie. */
interface Estimate extends Pick<Change, 'id' | 'name' | 'unit'> {
  readonly value: number;
  readonly bounds: readonly number[];
  readonly verdicts: readonly [down: Change['verdict'], up: Change['verdict']];
}

function estimatesOf({ id, rows, figures }: CaseResult): Estimate[] {
  return [
    ...rows.map(({ name, perSecond: value, marginPercent }): Estimate => {
      const bounds = [-1, 1].map((side) => value * (1 + (side * marginPercent) / 100));
      return { id, name, unit: '/s', value, bounds, verdicts: ['slower', 'faster'] };
    }),
    ...figures.flatMap(({ name, unit, value, range }): Estimate[] =>
      range ? [{ id, name, unit, value, bounds: range, verdicts: ['lower', 'higher'] }] : [],
    ),
  ];
}

function judge(before: Estimate, after: Estimate): Change['verdict'] {
  if (Math.abs(after.value - before.value) < LEAST_CHANGE * Math.abs(before.value)) return 'noise';
  if (Math.max(...after.bounds) < Math.min(...before.bounds)) return after.verdicts[0];
  return Math.min(...after.bounds) > Math.max(...before.bounds) ? after.verdicts[1] : 'noise';
}

export function compareResults(old: BenchResult, now: BenchResult): Comparison {
  const keyOf = ({ id, name }: Estimate): string => `${id} ${name}`;
  const earlier = new Map(old.cases.flatMap(estimatesOf).map((each) => [keyOf(each), each]));
  const changes = now.cases.flatMap(estimatesOf).flatMap((after): Change[] => {
    const before = earlier.get(keyOf(after));
    const { id, name, unit, value } = after;
    return before ? [{ id, name, unit, before: before.value, after: value, verdict: judge(before, after) }] : [];
  });
  const cautions = [
    ...(describeMachine(old) === describeMachine(now) ? [] : [`it ran on ${describeMachine(old)}`]),
    ...(old.durationMs === now.durationMs ? [] : ['its samples had another length']),
    ...(changes.length > 0 ? [] : ['it has nothing in common with this run']),
  ];
  return { against: describeRun(old), cautions, changes };
}

function show(value: number, unit: Change['unit']): string {
  return withUnit(unit === '/s' ? rate(value) : digits(value), unit);
}

/** Lists the real changes, and counts the rest. */
export function renderComparison({ against, cautions, changes }: Comparison, width?: number): string[] {
  const real = changes.filter(({ verdict }) => verdict !== 'noise');
  const percent = ({ before, after }: Change): string =>
    `${after > before ? '+' : ''}${((100 * (after - before)) / Math.abs(before)).toFixed(0)}%`;
  const table = renderColumns<Change>(
    [
      { title: 'Case', cell: ({ id }) => id },
      { title: 'Of', cell: ({ name }) => name },
      { title: 'Before', isFigure: true, cell: ({ before, unit }) => show(before, unit) },
      { title: 'Now', isFigure: true, cell: ({ after, unit }) => show(after, unit) },
      { title: 'Change', isFigure: true, cell: (change) => `${percent(change)} ${change.verdict}` },
    ],
    real,
    width,
  );
  return [
    '',
    ...[`Compared with ${against}`, ...cautions.map((caution) => `Note that ${caution}.`)].map(plainLine),
    ...(real.length > 0 ? table : []),
    `${counted(real.length, 'real change')}, and ${changes.length - real.length} within the noise.`,
  ];
}
