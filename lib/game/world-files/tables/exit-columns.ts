import type { FileLocation } from '../../../errors.js';
import { COMPASS, isDirection, toVerb } from '../directions.js';
import type { Draft, DraftPlace } from '../draft.js';
import { badFile, UnclearCells } from '../source-file.js';
import { toId } from '../tokens.js';
import { roomIn } from './room-column.js';
import { type Column, type Columns, filledWidth, headingKey, isNothing, type Row, type Table } from './table.js';

const PAIRED = ['NORTH', 'SOUTH', 'EAST', 'WEST'];
/** Which position is the way back from each of four, in the two orders that we read and in the only other pairing. */
const WAYS_BACK = { clockwise: [2, 3, 0, 1], paired: [1, 0, 3, 2], other: [3, 2, 1, 0] };

/** The rooms in a cell such as `2,0,0,5`. */
export function roomList(cell: string): string[] | undefined {
  if (!/^[-\d[({]/.test(cell)) return undefined;
  const rooms = cell.split(/[\s,;:/|~]+|^[[({]|[\])}]$/).filter((room) => room !== '');
  return rooms.length >= COMPASS.length && rooms.every((room) => /^-?\d+$/.test(room)) ? rooms : undefined;
}

/** The direction that a heading such as `N`, `North exit` or `roomToNorth` names. */
export function headedDirection(heading = ''): string | undefined {
  const key = headingKey(heading);
  if (/^(?:exits|rooms|doors|ids)$/.test(key)) return undefined;
  const word = key.replace(/^(?:exit|room|door|go|to)+|(?:exit|room|door|id|number){1,3}$/g, '');
  return isDirection(word) ? toVerb(word) : undefined;
}

/** The directions that a heading such as `Exits (N, S, E, W)` or `NESW` lists. */
export function headedOrder(heading = ''): string[] | undefined {
  const words = heading.split(/\P{L}+/u).flatMap((word) => (/^[nsewud]{4,6}$/i.test(word) ? [...word] : word));
  const start = words.findIndex(isDirection);
  const end = words.findIndex((word, at) => at > start && !isDirection(word));
  const order = words.slice(start, end < 0 ? undefined : end).map(toVerb);
  return COMPASS.every((verb) => order.includes(verb)) ? order : undefined;
}

/** For each row, where each of some directions leads. The directions are unknown where no heading names them. */
export interface ExitGrid {
  readonly verbs: readonly string[] | undefined;
  readonly rooms: readonly (readonly string[])[];
  readonly rows: readonly Row[];
}

/** Takes the columns that give exits by position, if there are any. */
export function takeExitGrid(table: Table, columns: Columns): ExitGrid | undefined {
  const { rows } = table;
  const across = (verbs: ExitGrid['verbs'], taken: readonly Column[]): ExitGrid => {
    checkWidths(table);
    for (const column of taken) columns.take('exit', column);
    return { verbs, rooms: rows.map((_, row) => taken.map(({ cells }) => cells[row] as string)), rows };
  };
  const headed = columns.free(({ heading }) => headedDirection(heading) !== undefined);
  const named = headed.flatMap(({ heading }) => headedDirection(heading) ?? []);
  if (named.length > 0) return across(named, headed);
  const [listed] = columns.free(({ cells, heading = '' }) => !/item/i.test(heading) && cells.some(roomList));
  if (listed !== undefined) {
    columns.take('exits', listed);
    const verbs = headedOrder(listed.heading);
    const count = (verbs ?? COMPASS).length;
    const rooms = table.rows.map(({ at }, row) => {
      const list = roomList(listed.cells[row] as string);
      if (list?.length === count) return list;
      throw new UnclearCells({ at, cause: `expected ${count} room numbers in column ${listed.number}` });
    });
    return { verbs, rooms, rows };
  }
  const numbers = columns.free(({ type }) => type === 'number' || type === 'mixed');
  if (numbers.length < COMPASS.length) return undefined;
  const first = numbers[0] as Column;
  const grid = across(headedOrder(first.heading), numbers);
  if (numbers.length === COMPASS.length && numbers.at(-1)?.number === first.number + COMPASS.length - 1) return grid;
  throw new UnclearCells({ at: (rows[0] as Row).at, cause: "can't tell which numbers are exits" });
}

/** Where position gives meaning, one delimiter too many or too few would move every exit after it. */
function checkWidths({ header, rows }: Table): void {
  const model = header?.cells.some((cell) => headedDirection(cell)) ? header : (rows[0] as Row);
  for (const row of rows) {
    if (filledWidth(row) <= model.cells.length && row.cells.length >= filledWidth(model)) continue;
    const cause = `this row has ${row.cells.length} columns, and line ${model.at.line} has ${model.cells.length}`;
    throw badFile(row.at, `${cause}; fill in each one, and put quotes around text that holds the delimiter`);
  }
}

/** Adds a grid's exits to `places`, which has the place of each row. */
export function addExitGrid({ verbs, rooms, rows }: ExitGrid, places: readonly DraftPlace[], draft: Draft): void {
  const { at } = rows[0] as Row;
  // If no room but room 0 has another mark for "no exit", then 0 is that mark.
  const zero = draft.findPlace('0');
  const zeroRows = zero === undefined ? [] : rooms.filter((_, row) => places[row] === zero);
  if (zero !== undefined && !rooms.some((cells, row) => places[row] !== zero && cells.some(isNothing))) {
    const hasExit = zero.exits.length > 0 || zeroRows.flat().some((cell) => !isNothing(cell) && toId(cell) !== '0');
    if (!hasExit && draft.places.length > 1) draft.dropPlaceholder(zero);
    else if (!zeroRows.flat().some(isNothing))
      throw badFile(at, 'there is a room 0, so 0 cannot also mean "no exit"; write -1 for that');
  }
  const targets = rooms.map((cells) => cells.map((cell) => roomIn(cell, draft)));
  const order = verbs ?? chooseOrder(targets, places, at, draft);
  rows.forEach(({ at }, row) => {
    targets[row]?.forEach((to, index) => {
      if (to !== undefined) places[row]?.exits.push({ record: { verb: order[index] as string, to }, at });
    });
  });
}

function chooseOrder(targets: (string | undefined)[][], places: readonly DraftPlace[], at: FileLocation, draft: Draft) {
  // Where each exit leads, by the index of its place and then its position; -1 for nowhere.
  const map = new Int32Array(draft.places.length * COMPASS.length).fill(-1);
  places.forEach(({ record }, row) => {
    const index = draft.findIndex(record.id) as number;
    targets[row]?.forEach((to, position) => {
      if (to !== undefined) map[index * COMPASS.length + position] = draft.findIndex(to) ?? -1;
    });
  });
  const countReturns = (waysBack: readonly number[]): number =>
    map.reduce((sum, to, exit) => {
      const back = to * COMPASS.length + (waysBack[exit % COMPASS.length] as number);
      return to >= 0 && map[back] === Math.floor(exit / COMPASS.length) ? sum + 1 : sum;
    }, 0);
  const [clockwise, paired] = [countReturns(WAYS_BACK.clockwise), countReturns(WAYS_BACK.paired)];
  // On a map of one-way exits a few come back by chance, in any order.
  if (countReturns(WAYS_BACK.other) > Math.max(clockwise, paired, places.length / 4)) {
    throw new UnclearCells({ at, cause: 'the exits are in neither the order N,E,S,W nor N,S,E,W' });
  }
  const [order, other] = paired > clockwise ? [PAIRED, COMPASS] : [COMPASS, PAIRED];
  const [name, otherName] = [order, other].map((verbs) => verbs.map(([initial]) => initial).join());
  const evidence = `${Math.max(clockwise, paired)} exits then have a way back, against ${Math.min(clockwise, paired)} for ${otherName}`;
  draft.warn(at, `no header names the directions, so they are read as ${name}: ${evidence}`);
  return order;
}
