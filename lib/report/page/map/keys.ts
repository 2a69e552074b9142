// Where a key leads on the map. Places are given by position.
import type { Cell, MapData, MapPlace } from '../../html/data.js';

const HEADINGS: Record<string, Cell> = {
  arrowup: { x: 0, y: -1 },
  arrowdown: { x: 0, y: 1 },
  arrowleft: { x: -1, y: 0 },
  arrowright: { x: 1, y: 0 },
};
const STEPS: Record<string, number> = { n: 1, p: -1 };
/** A cell to the side counts as this many ahead, so that a place straight ahead is preferred. */
const SIDEWAYS_COST = 3;

/** Through the exit in that direction. If there is none, to the nearest place that is drawn that way. */
function toward({ places: { rows: places }, exits }: MapData, from: number, { x, y }: Cell): number {
  const exit = exits.rows.find((each) => each.from === from && each.heading?.x === x && each.heading.y === y);
  if (exit) return exit.to;
  const here = places[from] as MapPlace;
  const costs = places.map((place) => {
    const [east, south] = [place.x - here.x, place.y - here.y];
    const ahead = east * x + south * y;
    return ahead > 0 ? ahead + SIDEWAYS_COST * Math.abs(east * y - south * x) : Number.POSITIVE_INFINITY;
  });
  const least = Math.min(...costs);
  return Number.isFinite(least) ? costs.indexOf(least) : from;
}

/** In the order of most waiting first. Unlike the compass, this is sure to reach every place. */
function byWaiting(places: readonly MapPlace[], from: number, step: number): number {
  const order = [...places.entries()].sort(([, a], [, b]) => b.waitMs - a.waitMs).map(([at]) => at);
  return order[order.indexOf(from) + step] ?? from;
}

/** `undefined` for a key that doesn't move, and `from` at the edge of the map. */
export function destination(map: MapData, from: number, key: string): number | undefined {
  const [heading, step] = [HEADINGS[key.toLowerCase()], STEPS[key.toLowerCase()]];
  if (heading) return toward(map, from, heading);
  return step && byWaiting(map.places.rows, from, step);
}
