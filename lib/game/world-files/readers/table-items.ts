import { PLAYER_OWNER } from '../../world/definition/definition.js';
import type { Draft } from '../draft.js';
import type { Line, SourceFile } from '../source-file.js';
import { isPlainRow } from '../tables/delimited.js';
import { splitTable } from '../tables/header.js';
import { namesRooms, ROOM_HEADING, roomIn } from '../tables/room-column.js';
import { splitStacked } from '../tables/stacked.js';
import type { Column, Row, Table } from '../tables/table.js';
import { Columns, cellOf, endsSentence, isHeading, isNumeric, isText, wholeIn } from '../tables/table.js';
import { isId, isNumber, toId } from '../tokens.js';

const HEADINGS = {
  id: /^(?:item)?(?:id|number|num|no|nr)$/,
  name: /^(?:item|(?:item)?(?:name|title))$/,
  description: /^(?:item)?(?:desc|description|text)$/,
  value: /^(?:item)?(?:value|price|worth|cost)$/,
  kind: /^kind$/,
  room: ROOM_HEADING,
};

/** Items with a cell for each field, across a row or down the lines. Stanford objects are such a file. */
export function tableItems(source: SourceFile, draft: Draft): boolean {
  const guess = () => (draft.layout === 'stanford' ? stanfordObjects(source) : undefined) ?? stackedItems(source);
  const table = splitTable(source, HEADINGS, guess);
  if (table === undefined) return false;
  const columns = new Columns(table);
  const headed = columns.takeHeaded(HEADINGS);
  const id = table.header ? headed.id : columns.takeLeadingId();
  const isStanford = draft.layout === 'stanford' && table.header === undefined && id === undefined;
  const room = table.header ? headed.room : takeRoom(columns, isStanford, draft);
  const { name, description } = columns.takeTexts(headed);
  if (name === undefined || (table.header === undefined && !isRegular(table, name, description))) return false;
  columns.checkCommas(description);

  for (const [row, { at }] of table.rows.entries()) {
    const [itemName, where = ''] = [cellOf(name, row), cellOf(room, row)];
    if (itemName === undefined) {
      draft.warn(at, 'this item has no name; it is left out');
      continue;
    }
    const item = {
      id: toId(cellOf(id, row) ?? String(row + 1)),
      name: itemName,
      description: cellOf(description, row),
      value: wholeIn(cellOf(headed.value, row), 'a value in plain digits', at),
      kind: cellOf(headed.kind, row),
      ...(isPlayer(where) ? { owner: PLAYER_OWNER } : { place: roomIn(where, draft) }),
    };
    draft.add('items', item, at);
  }
  columns.report(draft, { judged: table.header === undefined && room !== undefined && !isStanford });
  return true;
}

const isPlayer = (text: string): boolean => text.toUpperCase() === PLAYER_OWNER;

/** Without a header, a row with no delimiter, or a number among the names, shows that the columns have slipped. */
function isRegular({ rows }: Table, name: Column, description: Column | undefined): boolean {
  return name.type === 'text' && description?.type !== 'mixed' && rows.every(({ cells }) => cells.length > 1);
}

/** A number may as well be a weight or a price, so it is a room only if it always is one, and nothing else could be. */
function takeRoom(columns: Columns, isStanford: boolean, draft: Draft): Column | undefined {
  const [, , third, fourth] = columns.free(() => true);
  if (isStanford && third !== undefined && fourth === undefined) return columns.take('room', third);
  if (draft.placings.length > 0) return undefined;
  const [name] = columns.free(isText);
  const placed = ({ cells }: Column): string[] => cells.filter((cell) => !isPlayer(cell));
  const [room, rival] = columns.free((column) => column !== name && namesRooms(placed(column), draft));
  return rival === undefined && columns.free(isNumeric).length <= 1 ? columns.take('room', room) : undefined;
}

/** A word, a phrase and a room, which may be a word too, so that no pattern of numbers would show. */
function stanfordObjects(source: SourceFile): Table | undefined {
  const lines = [...source.lines()];
  const rows: Row[] = [];
  for (let index = 0; index < lines.length; index += 3) {
    const [word = '', phrase = '', room = ''] = lines.slice(index, index + 3).map(({ text }) => text);
    if (isNumber(word) || !isId(word) || !isId(room)) return undefined;
    rows.push({ at: lines[index] as Line, cells: [word, phrase, room] });
  }
  return { rows, notes: [] };
}

/** Where an id shows where each record starts, a description may run over any number of lines. */
function stackedItems(source: SourceFile): Table | undefined {
  const table = splitStacked(source, { isReference: (text) => isNumber(text) || isPlayer(text) });
  // Where no label comes twice, they may be the items' names, as in `Lamp: it is bright`.
  if (table?.rows.length === 1 && table.header?.cells.every((label) => !isHeading(label, HEADINGS))) return undefined;
  if (table === undefined || table.header !== undefined) return table;
  const rows = table.rows.map(({ at, cells }) => {
    const start = cells.findIndex((cell) => !isNumber(cell)) + 1;
    const number = cells.findIndex((cell, index) => index >= start && (isNumber(cell) || isPlayer(cell)));
    const end = number < 0 ? cells.length : number;
    return { at, cells: [...cells.slice(0, start), cells.slice(start, end).join('\n'), ...cells.slice(end)] };
  });
  const [{ at, cells: first }, ...rest] = table.rows as [Row, ...Row[]];
  // A title makes the first record longer than all others, and puts its name where a sentence is due.
  const isLongest = rest.length > 0 && rest.every(({ cells }) => cells.length < first.length);
  if (isLongest && !isNumber(first[0] ?? '') && !endsSentence(first[1] ?? ''))
    table.notes.push({ at, cause: "this line is read as an item's name; if it is a title, put # before it" });
  const isSound = rest.length > 0 || isOneItem(first);
  return isSound && table.rows.every(({ cells }) => cells.length > 1) ? { ...table, rows } : undefined;
}

/** Lines that showed no pattern are one item only if they can't be a list of several. */
function isOneItem(cells: readonly string[]): boolean {
  const texts = cells.filter((cell) => !isNumber(cell) && !isPlayer(cell));
  if (isPlainRow(texts[0] ?? '')) return false;
  return texts.length <= 2 && (texts.length < cells.length || endsSentence(texts[1] ?? ''));
}
