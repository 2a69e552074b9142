// Gives each place a cell of a grid. A walk along the exits puts each place where its compass direction says, or as
// near as there is room. Then places move or swap for as long as that shortens exits or mends directions.
import type { Cell, MapExit } from './data.js';

/** One step in each direction, by the verbs for it. */
export const COMPASS = new Map<string, Cell>(
  (
    [
      ['NORTH', 'N', 0, -1],
      ['SOUTH', 'S', 0, 1],
      ['EAST', 'E', 1, 0],
      ['WEST', 'W', -1, 0],
      ['NORTHEAST', 'NE', 1, -1],
      ['NORTHWEST', 'NW', -1, -1],
      ['SOUTHEAST', 'SE', 1, 1],
      ['SOUTHWEST', 'SW', -1, 1],
    ] as const
  ).flatMap(([long, short, x, y]) => [long, short].map((verb) => [verb, { x, y }] as const)),
);
/** What an exit that points the wrong way costs, in cells of length. */
const WRONG_WAY = 3;
const MAX_ROUNDS = 20;

/** An exit as seen from one of its ends. `heading` is absent unless it has a compass direction. */
interface Link {
  readonly other: number;
  readonly heading: Cell | undefined;
}

function linksOf(count: number, exits: readonly MapExit[]): Link[][] {
  const links = Array.from({ length: count }, (): Link[] => []);
  for (const { from, to, heading } of exits) {
    links[from]?.push({ other: to, heading });
    links[to]?.push({ other: from, heading: heading && { x: -heading.x, y: -heading.y } });
  }
  return links;
}

function occupant(cells: readonly (Cell | undefined)[], { x, y }: Cell): number {
  return cells.findIndex((cell) => cell?.x === x && cell.y === y);
}

/** The cells within `reach` of `centre`, nearest first. */
function around(centre: Cell, reach: number): Cell[] {
  const side = 2 * reach + 1;
  return Array.from({ length: side * side }, (_, at) => ({ x: (at % side) - reach, y: Math.floor(at / side) - reach }))
    .sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y))
    .map(({ x, y }) => ({ x: centre.x + x, y: centre.y + y }));
}

function walk(links: readonly Link[][]): Cell[] {
  const cells: (Cell | undefined)[] = links.map(() => undefined);
  const reach = Math.ceil(Math.sqrt(links.length) / 2);
  // Compass exits go first, so that a stair or a door takes no cell that one of them needs.
  const byCompass: [number, Cell][] = [];
  const byOthers: [number, Cell][] = [];
  while (cells.includes(undefined)) {
    const [place, wanted] = byCompass.shift() ?? byOthers.shift() ?? [cells.indexOf(undefined), { x: 0, y: 0 }];
    if (cells[place] !== undefined) continue;
    const cell = around(wanted, reach).find((near) => occupant(cells, near) < 0) as Cell;
    cells[place] = cell;
    for (const { other, heading } of links[place] as Link[]) {
      if (heading) byCompass.push([other, { x: cell.x + heading.x, y: cell.y + heading.y }]);
      else byOthers.push([other, cell]);
    }
  }
  return cells as Cell[];
}

function improve(cells: Cell[], links: readonly Link[][]): boolean {
  const strain = (place: number): number =>
    (links[place] ?? []).reduce((sum, { other, heading }) => {
      const x = (cells[other] as Cell).x - (cells[place] as Cell).x;
      const y = (cells[other] as Cell).y - (cells[place] as Cell).y;
      const isWrong = heading !== undefined && (Math.sign(x) !== heading.x || Math.sign(y) !== heading.y);
      return sum + Math.hypot(x, y) + (isWrong ? WRONG_WAY : 0);
    }, 0);
  let hasImproved = false;
  for (const place of cells.keys()) {
    for (const target of around(cells[place] as Cell, 3)) {
      const home = cells[place] as Cell;
      const other = occupant(cells, target);
      const before = strain(place) + strain(other);
      const put = (mine: Cell, theirs: Cell): void => {
        cells[place] = mine;
        if (other >= 0) cells[other] = theirs;
      };
      put(target, home);
      if (strain(place) + strain(other) < before - 1e-9) hasImproved = true;
      else put(home, target);
    }
  }
  return hasImproved;
}

/** A cell for each of `count` places, no two the same, with no empty row or column. Meant for up to about a hundred. */
export function layOut(count: number, exits: readonly MapExit[]): Cell[] {
  const links = linksOf(count, exits);
  const cells = walk(links);
  for (let round = 0; round < MAX_ROUNDS && improve(cells, links); round++);
  const used = (axis: keyof Cell): number[] => [...new Set(cells.map((cell) => cell[axis]))].sort((a, b) => a - b);
  const [columns, rows] = [used('x'), used('y')];
  return cells.map(({ x, y }) => ({ x: columns.indexOf(x), y: rows.indexOf(y) }));
}
