// The map's places and exits, as SVG.

import type { Cell, MapExit, MapPlace } from '../../html/data.js';
import type { Child } from '../dom.js';
import { durationOrDash } from '../format.js';

export const CELL = { width: 120, height: 80 };
export const BOX = { width: 100, height: 58 };
const LETTERS_PER_LINE = 14;

export function shape(tag: string, attributes: Record<string, string | number>, ...children: Child[]): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

export function centreOf({ x, y }: Cell): [x: number, y: number] {
  return [(x + 0.5) * CELL.width, (y + 0.5) * CELL.height];
}

function isBetween(place: Cell, a: Cell, b: Cell): boolean {
  const [x, y] = [b.x - a.x, b.y - a.y];
  const along = ((place.x - a.x) * x + (place.y - a.y) * y) / (x * x + y * y);
  const aside = Math.abs((place.x - a.x) * y - (place.y - a.y) * x) / Math.hypot(x, y);
  return along > 0 && along < 1 && aside < 0.5;
}

/** An exit that passes other places bends and is dashed, so as not to seem to end at them. The way back lies on it. */
export function exitPath({ from, to }: MapExit, places: readonly Cell[]): { class: string; d: string } {
  const [a, b] = [places[Math.min(from, to)], places[Math.max(from, to)]] as [Cell, Cell];
  const [[ax, ay], [bx, by]] = [centreOf(a), centreOf(b)];
  const passes = places.some((place) => isBetween(place, a, b));
  const bend = passes ? 0.98 / Math.hypot(a.x - b.x, a.y - b.y) : 0;
  const [x, y] = [(ax + bx) / 2 + bend * (b.y - a.y) * CELL.width, (ay + by) / 2 - bend * (b.x - a.x) * CELL.height];
  return { class: passes ? 'exit passing' : 'exit', d: `M${ax} ${ay}Q${x} ${y} ${bx} ${by}` };
}

export function drawExit(exit: MapExit, places: readonly Cell[]): SVGElement {
  return shape('path', exitPath(exit, places));
}

/** One line or two, broken at a space if there is one. */
export function linesOf(name: string): string[] {
  const letters = [...name];
  if (letters.length <= LETTERS_PER_LINE) return [name];
  const cut = letters.lastIndexOf(' ', LETTERS_PER_LINE) + 1 || LETTERS_PER_LINE;
  const rest = letters.slice(cut);
  if (rest.length > LETTERS_PER_LINE) rest.splice(LETTERS_PER_LINE - 1, rest.length, '…');
  return [letters.slice(0, cut).join(''), rest.join('')];
}

export function drawPlace(place: MapPlace, mostWaitMs: number, description: string): SVGElement {
  const [x, y] = centreOf(place);
  const heat = mostWaitMs === 0 ? 0 : place.waitMs / mostWaitMs;
  const lines = linesOf(place.name);
  const group = shape(
    'g',
    {
      class: 'place',
      role: 'button',
      'aria-label': description,
      transform: `translate(${x - BOX.width / 2} ${y - BOX.height / 2})`,
    },
    shape('rect', { ...BOX, rx: 5 }),
    shape('rect', { class: 'heat', x: 4, y: BOX.height - 7, width: heat * (BOX.width - 8), height: 3 }),
    ...lines.map((line, at) => shape('text', { x: BOX.width / 2, y: 28 - 6.5 * lines.length + 13 * at }, line)),
    shape('text', { x: BOX.width / 2, y: 45, class: 'waited' }, durationOrDash(place.waitMs)),
  );
  // The root keeps lesser waits visible beside one hot spot. The bar is true to scale.
  group.style.setProperty('--heat', String(Math.sqrt(heat)));
  return group;
}
