// Results for a terminal.
import { type Column, renderColumns } from '../../lib/report/internal.js';
import { plainLine } from '../../lib/text/index.js';
import type { CaseResult, Row, RunHeader } from '../result.js';
import { describeFigure, describeMachine, describeRun, digits, rate, time } from './format.js';

const INDENT = '  ';
const SPARE_COLUMNS = ['Each', 'Wait p50', 'Fair', 'CPU', 'p99'];

/** A column for a measure that only some cases take. */
function optional(
  rows: readonly Row[],
  title: string,
  key: Exclude<keyof Row, 'name' | 'rounds' | 'fault'>,
  format: (value: number) => string,
): Column<Row>[] {
  if (rows.every((row) => row[key] === undefined)) return [];
  return [{ title, isFigure: true, cell: (row) => (row[key] === undefined ? '' : format(row[key])) }];
}

export function renderHeader(header: RunHeader): string[] {
  return [describeRun(header), describeMachine(header)].map(plainLine);
}

export function renderCase({ id, title, unit, rows, skipped, figures }: CaseResult, width?: number): string[] {
  const columns: Column<Row>[] = [
    { title: '', cell: ({ name }) => name },
    ...optional(rows, `${unit}/s`, 'perSecond', rate),
    ...optional(rows, '±', 'marginPercent', (percent) => `${percent.toFixed(0)}%`),
    ...optional(rows, 'Each', 'perSecond', (perSecond) => time(1e9 / perSecond)),
    ...optional(rows, 'CPU', 'cpuNs', time),
    ...optional(rows, 'Wait p50', 'waitP50Ns', time),
    ...optional(rows, 'p99', 'waitP99Ns', time),
    ...optional(rows, 'Fair', 'fairness', (index) => index.toFixed(2)),
    ...optional(rows, 'Peak', 'peakMb', (mb) => `${digits(mb)} MB`),
  ];
  const body = [
    ...(rows.length > 0 ? renderColumns(columns, rows, width && width - INDENT.length, SPARE_COLUMNS) : []),
    ...rows.flatMap(({ name, fault }) => (fault ? [plainLine(`${name} FAILED: ${fault}`)] : [])),
    ...skipped.map(({ name, reason }) => plainLine(`${name} skipped: ${reason}`)),
    ...figures.map((figure) => plainLine(`${figure.name}: ${describeFigure(figure)}`)),
  ];
  return ['', `${id}: ${title}`, ...body.map((line) => INDENT + line)];
}
