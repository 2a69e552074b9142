// The page of a benchmark run.
import { type Column, element, note, readData, section, show, table } from '../../../lib/report/page/internal.js';
import type { BenchResult, Figure, Row } from '../../result.js';
import { describeFigure, describeMachine, describeRun, digits, rate, time } from '../format.js';
import { curve } from './curve.js';
import { describeFastest } from './fastest.js';

type InCase<Part> = Part & { readonly id: string };

const result = readData<BenchResult>();
const { cases } = result;
const ABSENT = -1;

function unique(names: readonly string[]): string[] {
  return [...new Set(names)];
}

function measure(
  title: string,
  value: (row: Row) => number | undefined,
  format: (value: number) => string,
): Column<Row> {
  return { title, value: (row) => value(row) ?? ABSENT, format: (each) => (each === ABSENT ? '' : format(each)) };
}

function curves(): HTMLElement[] {
  const points = cases.filter((each) => each.curve && each.rows.length > 0);
  const everyone = unique(points.flatMap(({ rows }) => rows.map(({ name }) => name)));
  return unique(points.map((each) => each.curve?.title ?? '')).map((title, index) => {
    const own = points.filter((each) => each.curve?.title === title);
    const verdicts = describeFastest(own).map((verdict) => element('li', {}, verdict));
    return section(
      `curve-${index}`,
      title,
      element('ul', { class: 'fastest' }, ...verdicts),
      note('Higher is better. The bar through a point is its 95% margin of error.'),
      curve(title, own, everyone),
    );
  });
}

function figures(): HTMLElement[] {
  const all = cases.flatMap(({ id, figures }) => figures.map((figure) => ({ id, ...figure })));
  const columns: Column<InCase<Figure>>[] = [
    { title: 'Case and figure', value: ({ id, name }) => `${id}: ${name}` },
    { title: 'Median (least to most)', value: describeFigure },
  ];
  return all.length > 0
    ? [
        section(
          'figures',
          'Figures',
          note(
            'Higher is better for a speed or a rate, and lower for a time, a wait or memory. The same goes for their ratios.',
          ),
          table('Figures', columns, all, { firstRows: all.length }),
        ),
      ]
    : [];
}

function rows(): HTMLElement {
  const all = cases.flatMap(({ id, rows }) => rows.map((row) => ({ id, ...row })));
  const columns: Column<InCase<Row>>[] = [
    { title: 'Case and name', value: ({ id, name }) => `${id}: ${name}` },
    measure('A second', (row) => row.perSecond, rate),
    measure(
      '±',
      (row) => row.marginPercent,
      (percent) => `${percent.toFixed(0)}%`,
    ),
    measure('CPU', (row) => row.cpuNs, time),
    measure('Wait p50', (row) => row.waitP50Ns, time),
    measure('Wait p99', (row) => row.waitP99Ns, time),
    measure(
      'Fairness',
      (row) => row.fairness,
      (index) => index.toFixed(2),
    ),
    measure('Peak MB', (row) => row.peakMb, digits),
  ];
  return section(
    'rows',
    'Every measurement',
    note('Higher is better for the rate and for fairness. Lower is better for CPU time, waits and memory.'),
    table('Measurements', columns, all),
  );
}

show(
  note(describeRun(result)),
  note(describeMachine(result)),
  ...(result.cancelled ? [note('The run was interrupted.')] : []),
  ...unique(cases.flatMap(({ skipped }) => skipped.map(({ name, reason }) => `${name} was skipped: ${reason}.`))).map(
    (text) => note(text),
  ),
  ...cases.flatMap(({ id, rows }) =>
    rows.flatMap(({ name, fault }) => (fault ? [note(`${name} failed in ${id}: ${fault}.`)] : [])),
  ),
  ...curves(),
  ...figures(),
  rows(),
);
