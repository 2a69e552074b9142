import { describeValue } from '../../../errors.js';
import { compact, type Draft } from '../draft.js';
import { isExitLine } from '../exit-line.js';
import { badFile, type SourceFile, UnclearCells } from '../source-file.js';
import { addExitGrid, headedDirection, roomList, takeExitGrid } from '../tables/exit-columns.js';
import { isBindingLine, splitTable } from '../tables/header.js';
import { liftLabelledCells } from '../tables/labelled-cells.js';
import { splitStacked } from '../tables/stacked.js';
import { Columns, cellOf, headingKey, isNothing, isText, type Row, type Table } from '../tables/table.js';
import { isCode, isId, isNumber, isRule, toId } from '../tokens.js';
import { isPlainRoomEntry } from './block-rooms.js';

const HEADINGS = {
  id: /^(?:room)?(?:id|number|num|no|nr)$/,
  name: /^(?:room)?(?:name|title)$/,
  description: /^(?:room|long)?(?:desc|description|text)$/,
  items: /^(?:room)?items?(?:ids?|names?)?$/,
  kind: /^kind$/,
  visited: /visit/,
};

/** One room on each row, or the same table with each cell on a line of its own. */
export function tableRooms(source: SourceFile, draft: Draft): boolean {
  const isBlocks = hasSections(source);
  if (isBlocks && !source.texts.some(isBindingLine)) return false;
  const stacked = () => splitStacked(source);
  const fits = (table?: Table) =>
    table?.header?.isBinding || (table && !isBlocks && holdsRooms(table, source)) ? table : undefined;
  const split = splitTable(source, { ...HEADINGS, exits: /^exits?$/ }, stacked);
  const table = fits(split) ?? fits(split?.delimiter || split?.header ? stacked() : undefined);
  if (table !== undefined) readRooms(table, draft);
  return table !== undefined;
}

function holdsRooms({ header, rows, delimiter }: Table, { opening, texts }: SourceFile): boolean {
  if (delimiter) return header !== undefined || rows.slice(0, 2).some(({ cells }) => isCode(cells.find(Boolean) ?? ''));
  if (isNumber(opening.text) && texts.some(isPlainRoomEntry)) return false;
  const hasGrid = ({ cells }: Row): boolean =>
    cells.length === rows[0]?.cells.length &&
    isNumber(cells[0] ?? '') &&
    (cells.some(roomList) || cells.filter(isNumber).length > 4);
  return header?.cells.some((cell) => HEADINGS.id.test(headingKey(cell))) ?? (rows.length > 1 && rows.every(hasGrid));
}

/** Whether the file has a ruled section of exits, however much its text may look like a table. */
function hasSections({ texts }: SourceFile): boolean {
  const startsSection = (text = ''): boolean =>
    isRule(text) || /^kind:/i.test(text) || (!/^(?:\d|(?:room ?)?id\b)/i.test(text) && isExitLine(text));
  return texts.some((text, at) => isRule(text) && startsSection(texts[at + 1]));
}

function readRooms(table: Table, draft: Draft): void {
  const ids = readIds(table, new Columns(table));
  const labelled = liftLabelledCells(table, new Set(ids.map((id) => id.toLowerCase())));
  const columns = new Columns(table);
  takeId(table, columns);
  const headed = columns.takeHeaded({ items: HEADINGS.items, kind: HEADINGS.kind, visited: HEADINGS.visited });
  const isLabelled = labelled.some(({ exits }) => exits.length > 0);
  const grid =
    isLabelled && !table.header?.cells.some((cell) => headedDirection(cell)) ? undefined : takeExitGrid(table, columns);
  const { name, description } = columns.takeTexts(
    columns.takeHeaded({ name: HEADINGS.name, description: HEADINGS.description }),
  );
  columns.checkCommas(description);
  const items = table.header ? headed.items : columns.take('items', columns.free(isText)[0]);

  const zeroIsRoom = ids.includes('0');
  const places = table.rows.map(({ at }, row) => {
    const id = ids[row] as string;
    const texts = { name: cellOf(name, row), description: cellOf(description, row), kind: cellOf(headed.kind, row) };
    const place = draft.addPlace(compact({ id, ...texts }), at);
    for (const item of [cellOf(items, row), ...(labelled[row]?.items ?? [])].join().split(/[,;]/))
      if (!isNothing(item.trim())) draft.placings.push({ record: { item: toId(item.trim()), place: id }, at });
    for (const record of labelled[row]?.exits ?? [])
      if (!isNothing(record.to) && (zeroIsRoom || record.to !== '0')) place.exits.push({ record, at });
    return place;
  });
  if (grid !== undefined) addExitGrid(grid, places, draft);
  columns.report(draft, { judged: !table.header && (description?.number ?? Infinity) < (name?.number ?? 0) });
}

/** With no heading for the ids they are the first column, unless a binding header has named every column. */
function takeId({ header }: Table, columns: Columns) {
  const { id } = columns.takeHeaded({ id: HEADINGS.id });
  return id ?? (header?.isBinding ? undefined : columns.take('id', columns.free(({ type }) => type !== 'empty')[0]));
}

/** Ids may be words only under a header. Otherwise a line of text that broke off its row would pass for a room. */
function readIds(table: Table, columns: Columns): string[] {
  const column = takeId(table, columns);
  const isValid = table.header === undefined || column?.cells.some(isNumber) ? isCode : isId;
  const expected = `expected a room's id in column ${column?.number ?? 1}`;
  return table.rows.map(({ at, cells }, row) => {
    const id = column?.cells[row] ?? (table.header?.isBinding ? String(row + 1) : '');
    if (!isValid(id)) throw new UnclearCells({ at, cause: `${expected}, but found ${describeValue(id)}` });
    if (cells.length === 1) throw badFile(at, 'expected a whole room on this line, but found only an id');
    return toId(id);
  });
}
