import { describeValue } from '../../errors.js';
import { PLAYER_OWNER } from '../../world/definition.js';
import { compact } from '../compact.js';
import type { Draft, DraftItem } from '../draft.js';
import type { Reader } from '../reader.js';
import { badFile, type Line, type SourceFile } from '../source-file.js';
import { splitDelimited } from '../tables/delimited.js';
import { namesRooms, ROOM_HEADING, roomIn } from '../tables/room-column.js';
import { splitStacked } from '../tables/stacked.js';
import { type Column, Columns, endsSentence, isNumeric, isText, type Row, type Table } from '../tables/table.js';
import { isId, isNumber, toId, toWhole } from '../tokens.js';

const HEADINGS = {
  id: /^(?:item)?(?:id|number|num|no|nr)$/,
  name: /^(?:item|(?:item)?(?:name|title))$/,
  description: /^(?:item)?(?:desc|description|text)$/,
  value: /^(?:item)?(?:value|price|worth|cost)$/,
  kind: /^kind$/,
};

/** Items with a cell for each field, across a row or down the lines. Stanford objects are such a file. */
export const tableItems: Reader = {
  shape: 'a name, with an id before it or a description and a room after it',
  read(source, draft) {
    const table =
      splitDelimited(source) ??
      (draft.layout === 'stanford' ? stanfordObjects(source) : undefined) ??
      stackedItems(source);
    if (table === undefined) return false;
    const columns = new Columns(table);
    const id = columns.takeHeaded('id', HEADINGS.id) ?? (table.header ? undefined : columns.takeLeadingId());
    const value = columns.takeHeaded('value', HEADINGS.value);
    const kind = columns.takeHeaded('kind', HEADINGS.kind);
    const isStanford = draft.layout === 'stanford' && table.header === undefined && id === undefined;
    const room = table.header ? columns.takeHeaded('room', ROOM_HEADING) : takeRoom(columns, isStanford, draft);
    const { name, description } = columns.takeTexts(HEADINGS);
    if (name === undefined || (table.header === undefined && !isRegular(table, name, description))) return false;
    columns.checkCommas(description);

    for (const [row, { at }] of table.rows.entries()) {
      const cell = (column: Column | undefined): string | undefined => column?.cells[row] || undefined;
      const [itemName, worth] = [cell(name), cell(value)];
      if (itemName === undefined) {
        draft.warn(at, 'this item has no name; it is left out');
        continue;
      }
      if (worth !== undefined && toWhole(worth) === undefined) {
        throw badFile(at, `expected a value in plain digits, but found ${describeValue(worth)}`);
      }
      const isCarried = isPlayer(cell(room) ?? '');
      const item: DraftItem = {
        id: toId(cell(id) ?? String(row + 1)),
        name: itemName,
        description: cell(description),
        value: worth === undefined ? undefined : Number(worth),
        kind: cell(kind),
        place: isCarried ? undefined : roomIn(cell(room), draft),
        owner: isCarried ? PLAYER_OWNER : undefined,
      };
      draft.addItem(compact(item), at);
    }
    columns.report(draft, { judged: table.header === undefined && room !== undefined && !isStanford });
    return true;
  },
};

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
  const candidates = columns.free(
    (column) =>
      column !== name && namesRooms({ ...column, cells: column.cells.filter((cell) => !isPlayer(cell)) }, draft),
  );
  return candidates.length === 1 && columns.free(isNumeric).length <= 1
    ? columns.take('room', candidates[0])
    : undefined;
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
  return { header: undefined, rows, titles: [] };
}

/** Where an id shows where each record starts, a description may run over any number of lines. */
function stackedItems(source: SourceFile): Table | undefined {
  const table = splitStacked(source, { isReference: (text) => isNumber(text) || isPlayer(text), mixedFields: 0 });
  if (table === undefined || table.header !== undefined) return table;
  const rows = table.rows.map(({ at, cells }) => {
    const start = cells.findIndex((cell) => !isNumber(cell)) + 1;
    const number = cells.findIndex((cell, index) => index >= start && (isNumber(cell) || isPlayer(cell)));
    const end = number < 0 ? cells.length : number;
    return { at, cells: [...cells.slice(0, start), cells.slice(start, end).join('\n'), ...cells.slice(end)] };
  });
  return table.rows.every(({ cells }) => cells.length > 1) && (rows.length > 1 || isOneItem(table.rows[0]?.cells ?? []))
    ? { ...table, rows }
    : undefined;
}

/** Lines that showed no pattern are one item only if they can't be a list of several. */
function isOneItem(cells: readonly string[]): boolean {
  const texts = cells.filter((cell) => !isNumber(cell) && !isPlayer(cell));
  return texts.length <= 2 && (texts.length < cells.length || endsSentence(texts[1] ?? ''));
}
