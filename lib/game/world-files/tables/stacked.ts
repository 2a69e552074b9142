import type { Line, SourceFile } from '../source-file.js';
import { isNumber, isRule } from '../tokens.js';
import { MAX_COLUMNS, type Table } from './table.js';

const LABELLED = /^(\p{L}[\p{L} ]{0,30})[:=](.*)$/su;
const MAX_PERIOD = 16;

/** What is known of a file's records beforehand. */
interface StackedShape {
  /** Whether a line stands for a number, as a room's id does. By default, only a number does. */
  readonly isReference?: (text: string) => boolean;
  /** How many fields may be a number in one record and text in another. */
  readonly mixedFields?: number;
}

/**
 * Reads a file with one field on each line. Records are told apart by labels, ruled lines, a repeating pattern of
 * numbers and text, ids that count up, or empty lines, in that order. Rows may differ in length.
 */
export function splitStacked(source: SourceFile, shape: StackedShape = {}): Table | undefined {
  const all = [...source.lines()];
  const lines = all.filter(({ text }) => !isRule(text));
  if (lines.length === 0) return undefined;
  if (lines.every(({ text }) => LABELLED.test(text))) return byLabels(lines);
  const ruled = several(byRules(all));
  const isEven = ruled?.every(({ length }) => length === ruled[0]?.length);
  const byEmptyLines = () => splitBefore(lines, ({ line }, at) => line > (lines[at - 1] as Line).line + 1);
  const records = (isEven ? undefined : byPeriod(lines, shape)) ?? ruled ?? several(byIds(lines)) ?? byEmptyLines();
  if (records.some(({ length }) => length > MAX_COLUMNS)) return undefined;
  const rows = records.map((record) => ({ at: record[0] as Line, cells: record.map(({ text }) => text) }));
  return { rows, notes: [] };
}

const several = (records: Line[][]): Line[][] | undefined => (records.length > 1 ? records : undefined);

function splitBefore(lines: readonly Line[], starts: (line: Line, at: number) => boolean): Line[][] {
  const records: Line[][] = [];
  lines.forEach((line, at) => {
    if (at === 0 || starts(line, at)) records.push([]);
    records.at(-1)?.push(line);
  });
  return records;
}

/** `Name: lamp`, and so on. The labels are the header, and a record starts at each return of the first one. */
function byLabels(lines: readonly Line[]): Table | undefined {
  const labelOf = ({ text }: Line): string => (LABELLED.exec(text)?.[1] ?? '').trim().toLowerCase();
  const labels = [...new Set(lines.map(labelOf))];
  const records = splitBefore(lines, (line) => labelOf(line) === labels[0]);
  if (labels.length > MAX_COLUMNS || records.some((record) => new Set(record.map(labelOf)).size < record.length))
    return undefined;
  const rows = records.map((record) => {
    const values = new Map(record.map((line) => [labelOf(line), LABELLED.exec(line.text)?.[2]?.trim()]));
    return { at: record[0] as Line, cells: labels.map((label) => values.get(label) ?? '') };
  });
  return { header: { at: lines[0] as Line, cells: labels }, rows, notes: [] };
}

/** A section of nothing but numbers is the end of the record before it. */
function byRules(lines: readonly Line[]): Line[][] {
  const records: Line[][] = [];
  for (const part of splitBefore(lines, ({ text }) => isRule(text))) {
    const section = part.filter(({ text }) => !isRule(text));
    const last = records.at(-1);
    if (last !== undefined && section.every(({ text }) => /^[-\d\s,]+$/.test(text)))
      for (const line of section) last.push(line);
    else if (section.length > 0) records.push(section);
  }
  return records;
}

function byPeriod(lines: readonly Line[], shape: StackedShape): Line[][] | undefined {
  const { isReference = isNumber, mixedFields = 0 } = shape;
  const pattern = lines.map(({ text }) => isReference(text));
  for (let period = 2; period <= Math.min(MAX_PERIOD, lines.length / 2); period++) {
    if (lines.length % period !== 0) continue;
    const mixed = new Set<number>();
    for (let at = period; at < lines.length && mixed.size <= mixedFields; at++) {
      if (pattern[at] !== pattern[at % period]) mixed.add(at % period);
    }
    const steady = pattern.slice(0, period).filter((_, at) => !mixed.has(at));
    if (mixed.size <= mixedFields && steady.includes(true) && steady.includes(false)) {
      return splitBefore(lines, (_, at) => at % period === 0);
    }
  }
  return undefined;
}

function byIds(lines: readonly Line[]): Line[][] {
  let id = Number(lines[0]?.text);
  return splitBefore(lines, ({ text }, at) => {
    const starts = Number(text) === id + 1 && !isNumber(lines[at + 1]?.text ?? '0');
    if (starts) id++;
    return starts;
  });
}
