// The header line by which the owner of a file says what its cells are.
import { describeValue } from '../../../errors.js';
import type { Line, SourceFile } from '../source-file.js';
import { isComment, isFlag, isNumber, isRule, matcher } from '../tokens.js';
import { delimiterOfRows, HEADER_LABEL, MAX_TITLE_LINES, rejoinProse, splitAt, splitDelimited } from './delimited.js';
import { headedDirection, headedOrder, roomList } from './exit-columns.js';
import type { Header, Headings, Row, Table } from './table.js';
import { endsSentence, hasWidth, headingKey, isHeading, isSkipped } from './table.js';

/** A header with this label is surely meant for us, so it outranks every guess, and a fault in it is reported. */
export const isBindingLine = matcher(/^"?#+\s*columns\s*[:=]/i);

/** Signs that could stand between cells. */
export const SEPARATOR = / - |[^\p{L}\p{N}\s.?_()"-]+/u;

/** Reads a file as a table: as its header describes it, or else by its delimiter, or else by `guess`. */
export function splitTable(source: SourceFile, headings: Headings, guess?: () => Table | undefined): Table | undefined {
  const header = findHeader(source, headings);
  const isBinding = header?.isBinding;
  const delimiter = header && delimiterOfRows(source, header);
  const table = splitDelimited(source, header, delimiter) ?? guess?.();
  if (header === undefined || (table?.header && !isBinding)) return table && rejoinProse(table, source);
  // Prose can hold enough commas to look like rows, but then some line is a lone number.
  const mayBeStacked = !delimiter && (!table?.delimiter || source.texts.some(isNumber));
  const rows = mayBeStacked && stackedRows(source, header, headings);
  if (rows) return { header, rows, notes: [] };
  if (!table?.delimiter) return table;
  const width = header.cells.length;
  const notes = table.notes.filter(({ at }) => at.line !== header.at.line);
  const isFollowed = isBinding || hasWidth(table.rows[0]?.cells ?? [], width);
  const headed = rejoinProse(isFollowed ? { ...table, header, notes } : table, source);
  // Labelled exits may take any number of cells at the end of a row.
  for (const { at, cells } of isBinding && !/^exits?$/i.test(header.cells.at(-1) ?? '') ? table.rows : [])
    if (!hasWidth(cells, width))
      notes.push({ at, cause: `this row has ${cells.length} cells, and the header has ${width}` });
  return headed;
}

/** A list of nothing but known headings, in an opening comment or on the first line. */
function findHeader(source: SourceFile, headings: Headings): Header | undefined {
  const isUnknown = (cell: string): boolean =>
    cell.includes('"') || !(isSkipped(cell) || headedDirection(cell) || headedOrder(cell) || isHeading(cell, headings));
  const opening = source.texts.findIndex((text) => !isComment(text));
  // A spreadsheet may have put a title above a binding header, quotes around its cells, and empty cells after them.
  const last = Math.max(opening, source.texts.slice(0, opening + MAX_TITLE_LINES + 1).findIndex(isBindingLine));
  const lists = source.texts.slice(0, last + 1).map((text, index) => {
    const isBinding = isBindingLine(text);
    const list = (isBinding ? text.replace(/"|[\s",;|~]+$/g, '') : text).replace(HEADER_LABEL, '');
    const unusual = isBinding ? (SEPARATOR.exec(list)?.[0] ?? ' ') : ',';
    const separator = /([~|\t;,])\1*/.exec(list)?.[0] ?? unusual;
    return { at: source.line(index), cells: splitAt(separator, list), separator, isBinding };
  });
  const binding = lists.find(({ isBinding }) => isBinding);
  const ways = binding?.cells.map((cell) => headedDirection(cell)) ?? [];
  const bad = binding?.cells.find(
    (cell, index) => isUnknown(cell) || (ways[index] && ways.indexOf(ways[index]) < index),
  );
  if (binding && bad === undefined) return binding;
  const cause = `the heading ${describeValue(bad)} is ${isUnknown(bad ?? '') ? 'not known' : 'given twice'}`;
  if (binding) source.headerFault = { at: binding.at, cause };
  return lists.findLast(({ cells }) => cells.length > 1 && !cells.some(isUnknown));
}

/** Each record of a file with one cell on each line, or `undefined` if the header doesn't fit them all. */
function stackedRows(source: SourceFile, header: Header, headings: Headings): Row[] | undefined {
  const lines = [...source.lines()].filter(({ text, line }) => !isRule(text) && line !== header.at.line);
  const columns = header.cells.map((heading) => {
    const is = (role: string): boolean => headings[role]?.test(headingKey(heading)) ?? false;
    const isProse = is('description') || is('question');
    return { heading, isId: is('id'), isProse, isRoom: is('room') || !!headedDirection(heading) };
  });
  const continues = (at: number, text = lines[at]?.text ?? ''): boolean =>
    lines[at]?.line === (lines[at - 1] as Line).line + 1 && !isNumber(text) && !isFlag(text) && !roomList(text);
  const rows: Row[] = [];
  for (let next = 0; next < lines.length; ) {
    const { at, cells }: Row = { at: lines[next] as Line, cells: [] };
    rows.push({ at, cells });
    for (const [index, { heading, isId, isProse, isRoom }] of columns.entries()) {
      const line = lines[next++];
      cells.push(line?.text ?? '');
      // A line too many or too few shows as a number among the texts, or as a text among the ids and rooms.
      const refusesText = isId ? isNumber(rows[0]?.cells[index] ?? '') : isRoom && endsSentence(line?.text ?? '');
      if (!line || (isNumber(line.text) ? isProse : refusesText)) {
        const cause = `the header doesn't fit: this record's ${heading} would be ${describeValue(line?.text ?? '')}`;
        if (header.isBinding) source.headerFault = { at, cause };
        return undefined;
      }
      while (heading.endsWith('...') && continues(next)) cells[index] += `\n${lines[next++]?.text}`;
    }
  }
  return rows.length > 0 ? rows : undefined;
}
