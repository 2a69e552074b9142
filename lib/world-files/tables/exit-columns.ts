import type { FileLocation } from '../../errors.js';
import { COMPASS, isDirection, toVerb } from '../directions.js';
import type { Draft, DraftPlace } from '../draft.js';
import { badFile } from '../source-file.js';
import { toId } from '../tokens.js';
import { type Column, type Columns, headingKey, isNothing, type Row, type Table } from './table.js';

const PAIRED = ['NORTH', 'SOUTH', 'EAST', 'WEST'];
/** Which position is the way back from each of four, in the two orders that we read and in the only other pairing. */
const WAYS_BACK = { clockwise: [2, 3, 0, 1], paired: [1, 0, 3, 2], other: [3, 2, 1, 0] };
const EXPECTED = 'exits such as "NORTH 2", four room numbers, or a header with a column for each direction';

/** The rooms in a cell such as `2,0,0,5`. */
export function roomList(cell: string): string[] | undefined {
  if (!/^[-\d[({]/.test(cell)) return undefined;
  const rooms = cell
    .replace(/^[[({]|[\])}]$/g, '')
    .trim()
    .split(/[\s,;:/|]+/);
  return rooms.length >= COMPASS.length && rooms.every((room) => /^-?\d+$/.test(room)) ? rooms : undefined;
}

/** The direction that a heading such as `N`, `North exit` or `roomToNorth` names. */
export function headedDirection(heading = ''): string | undefined {
  const key = headingKey(heading);
  const word = /^(?:exits|rooms|doors|ids)$/.test(key)
    ? key
    : key.replace(/^(?:exit|room|door|go|to)+|(?:exit|room|door|id|number){1,3}$/g, '');
  return isDirection(word) ? toVerb(word) : undefined;
}

/** The directions that a heading such as `Exits (N, S, E, W)` or `NESW` lists. */
function headedOrder(heading = ''): string[] | undefined {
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
}

/** Takes the columns that give exits by position, if there are any. */
export function takeExitGrid(table: Table, columns: Columns): ExitGrid | undefined {
  const across = (taken: readonly Column[]): string[][] => {
    for (const column of taken) columns.take('exit', column);
    return table.rows.map((_, row) => taken.map(({ cells }) => cells[row] as string));
  };
  const headed = columns.free(({ heading }) => headedDirection(heading) !== undefined);
  if (headed.length > 0) {
    checkWidths(table);
    return { verbs: headed.map(({ heading }) => headedDirection(heading) as string), rooms: across(headed) };
  }
  const [listed] = columns.free(
    ({ cells, heading }) => !/item/i.test(heading ?? '') && cells.some((cell) => roomList(cell) !== undefined),
  );
  if (listed !== undefined) {
    columns.take('exits', listed);
    const verbs = headedOrder(listed.heading);
    const count = (verbs ?? COMPASS).length;
    const rooms = table.rows.map(({ at }, row) => {
      const list = roomList(listed.cells[row] as string);
      if (list?.length !== count)
        throw badFile(
          at,
          `expected ${count} room numbers in column ${listed.number}, or a header that lists the directions`,
        );
      return list;
    });
    return { verbs, rooms };
  }
  const numbers = columns.free(({ type }) => type === 'number' || type === 'mixed');
  if (numbers.length < COMPASS.length) return undefined;
  checkWidths(table);
  const first = numbers[0] as Column;
  const { at } = table.rows[0] as Row;
  if (numbers.length > COMPASS.length || numbers.some(({ number }, index) => number !== first.number + index)) {
    throw badFile(
      at,
      `can't tell which of columns ${numbers.map(({ number }) => number).join(', ')} are exits; expected ${EXPECTED}`,
    );
  }
  return { verbs: headedOrder(first.heading), rooms: across(numbers) };
}

/** Where position gives meaning, one delimiter too many or too few would move every exit after it. */
function checkWidths({ header, rows }: Table): void {
  const filledWidth = ({ cells }: Row): number => cells.findLastIndex((cell) => cell !== '') + 1;
  const model = header?.cells.some((cell) => headedDirection(cell)) ? header : (rows[0] as Row);
  for (const row of rows) {
    if (filledWidth(row) <= model.cells.length && row.cells.length >= filledWidth(model)) continue;
    const cause = `this row has ${row.cells.length} columns, and line ${model.at.line} has ${model.cells.length}`;
    throw badFile(row.at, `${cause}; fill in each one, and put quotes around text that holds the delimiter`);
  }
}

/** Adds a grid's exits to `places`, which has the place of each row. */
export function addExitGrid(
  { verbs, rooms }: ExitGrid,
  places: readonly DraftPlace[],
  rows: readonly Row[],
  draft: Draft,
): void {
  const { at } = rows[0] as Row;
  const zeroIsRoom = draft.findPlace('0') !== undefined;
  if (zeroIsRoom && !rooms.some((row) => row.some(isNothing))) {
    throw badFile(at, 'there is a room 0, so 0 cannot also mean "no exit"; write -1 for that');
  }
  const targets = rooms.map((row) =>
    row.map((cell) => (isNothing(cell) || (!zeroIsRoom && toId(cell) === '0') ? undefined : toId(cell))),
  );
  const order = verbs ?? chooseOrder(targets, places, at, draft);
  places.forEach((place, row) => {
    targets[row]?.forEach((to, index) => {
      if (to !== undefined)
        place.exits.push({ record: { verb: order[index] as string, to }, at: (rows[row] as Row).at });
    });
  });
}

function chooseOrder(
  targets: readonly (string | undefined)[][],
  places: readonly DraftPlace[],
  at: FileLocation,
  draft: Draft,
): readonly string[] {
  // Where each exit leads, by the index of its place and then its position; -1 for nowhere.
  const map = new Int32Array(draft.places.length * COMPASS.length).fill(-1);
  places.forEach(({ index }, row) => {
    targets[row]?.forEach((to, position) => {
      if (to !== undefined) map[index * COMPASS.length + position] = draft.findPlace(to)?.index ?? -1;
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
    throw badFile(at, 'the exits are in neither the order N,E,S,W nor N,S,E,W; add a header that names the directions');
  }
  const [order, name, otherName] =
    paired > clockwise ? [PAIRED, 'N,S,E,W', 'N,E,S,W'] : [COMPASS, 'N,E,S,W', 'N,S,E,W'];
  const evidence = `${Math.max(clockwise, paired)} exits then have a way back, against ${Math.min(clockwise, paired)} for ${otherName}`;
  draft.warn(at, `no header names the directions, so they are read as ${name}: ${evidence}`);
  return order;
}
