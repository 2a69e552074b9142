import { describeValue } from '../../errors.js';
import { compact } from '../compact.js';
import type { Draft } from '../draft.js';
import { isExitLine } from '../exit-line.js';
import type { Reader } from '../reader.js';
import { badFile, type SourceFile } from '../source-file.js';
import { splitDelimited } from '../tables/delimited.js';
import { addExitGrid, headedDirection, roomList, takeExitGrid } from '../tables/exit-columns.js';
import { liftLabelledCells } from '../tables/labelled-cells.js';
import { splitStacked } from '../tables/stacked.js';
import { type Column, Columns, headingKey, isNothing, isText, type Row, type Table } from '../tables/table.js';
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

/** One room on each row. */
export const delimitedRooms: Reader = {
  shape: 'a table with an id, a name and exits on each row',
  read(source, draft) {
    if (hasSections(source)) return false;
    const table = splitDelimited(source);
    if (table === undefined) return false;
    if (table.header === undefined && !table.rows.slice(0, 2).some(({ cells }) => isCode(cells.find(Boolean) ?? '')))
      return false;
    readRooms(table, draft);
    return true;
  },
};

/** The same table with each cell on a line of its own. */
export const stackedRooms: Reader = {
  shape: 'the same with each cell on a line',
  read(source, draft) {
    if (hasSections(source)) return false;
    if (isNumber(source.opening.text) && source.texts.some(isPlainRoomEntry)) return false;
    const table = splitStacked(source, { isReference: isNumber, mixedFields: 0 });
    if (table === undefined) return false;
    const width = table.rows[0]?.cells.length;
    const hasGrid = ({ cells }: Row): boolean =>
      cells.length === width && isNumber(cells[0] ?? '') && (cells.some(roomList) || cells.filter(isNumber).length > 4);
    const isTable =
      table.header?.cells.some((cell) => HEADINGS.id.test(headingKey(cell))) ??
      (table.rows.length > 1 && table.rows.every(hasGrid));
    if (isTable) readRooms(table, draft);
    return isTable;
  },
};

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
  takeId(columns);
  columns.takeHeaded('visited', HEADINGS.visited);
  const kind = columns.takeHeaded('kind', HEADINGS.kind);
  const headedItems = columns.takeHeaded('items', HEADINGS.items);
  const isLabelled = labelled.some(({ exits }) => exits.length > 0);
  const grid =
    isLabelled && !table.header?.cells.some((cell) => headedDirection(cell)) ? undefined : takeExitGrid(table, columns);
  const { name, description } = columns.takeTexts(HEADINGS);
  columns.checkCommas(description);
  const items = headedItems ?? (table.header ? undefined : columns.take('items', columns.free(isText)[0]));

  const places = table.rows.map(({ at }, row) => {
    const cell = (column: Column | undefined): string | undefined => column?.cells[row] || undefined;
    const id = ids[row] as string;
    const place = draft.addPlace(
      compact({ id, name: cell(name), description: cell(description), kind: cell(kind) }),
      at,
    );
    for (const item of [cell(items) ?? '', ...(labelled[row]?.items ?? [])].flatMap((list) => list.split(/[,;]/))) {
      if (!isNothing(item.trim())) draft.placings.push({ record: { item: toId(item.trim()), place: id }, at });
    }
    return place;
  });
  const zeroIsRoom = ids.includes('0');
  places.forEach((place, row) => {
    for (const record of labelled[row]?.exits ?? []) {
      if (!isNothing(record.to) && (zeroIsRoom || record.to !== '0')) place.exits.push({ record, at: place.at });
    }
  });
  if (grid !== undefined) addExitGrid(grid, places, table.rows, draft);
  columns.report(draft, {
    judged: table.header === undefined && (description?.number ?? Infinity) < (name?.number ?? 0),
  });
}

function takeId(columns: Columns): Column | undefined {
  return columns.takeHeaded('id', HEADINGS.id) ?? columns.take('id', columns.free(({ type }) => type !== 'empty')[0]);
}

/** Ids may be words only under a header. Otherwise a line of text that broke off its row would pass for a room. */
function readIds({ header, rows }: Table, columns: Columns): string[] {
  const column = takeId(columns);
  const isValid = header === undefined || column?.cells.some(isNumber) ? isCode : isId;
  return rows.map(({ at, cells }, row) => {
    const id = column?.cells[row] ?? '';
    if (!isValid(id))
      throw badFile(at, `expected a room's id in column ${column?.number ?? 1}, but found ${describeValue(id)}`);
    if (cells.length === 1) throw badFile(at, 'expected a whole room on this line, but found only an id');
    return toId(id);
  });
}
