import { figure } from '../../text/counts.js';
import { duration } from '../duration.js';
import type { MapData, MapExit, MapPlace } from '../html-data.js';
import { type Child, element, note, section } from './dom.js';

const CELL = { width: 120, height: 80 };
const BOX = { width: 100, height: 58 };
const LETTERS_PER_LINE = 14;
/** Below this share of its size the map scrolls instead of shrinking. */
const SMALLEST_SCALE = 0.7;

function shape(tag: string, attributes: Record<string, string | number>, ...children: Child[]): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

function centreOf({ x, y }: MapPlace): [x: number, y: number] {
  return [(x + 0.5) * CELL.width, (y + 0.5) * CELL.height];
}

function isBetween(place: MapPlace, a: MapPlace, b: MapPlace): boolean {
  const [x, y] = [b.x - a.x, b.y - a.y];
  const along = ((place.x - a.x) * x + (place.y - a.y) * y) / (x * x + y * y);
  const aside = Math.abs((place.x - a.x) * y - (place.y - a.y) * x) / Math.hypot(x, y);
  return along > 0 && along < 1 && aside < 0.5;
}

/** An exit that passes other places bends and is dashed, so as not to seem to end at them. The way back lies on it. */
function drawExit({ from, to }: MapExit, places: readonly MapPlace[]): SVGElement {
  const [a, b] = [places[Math.min(from, to)], places[Math.max(from, to)]] as [MapPlace, MapPlace];
  const [[ax, ay], [bx, by]] = [centreOf(a), centreOf(b)];
  const passes = places.some((place) => isBetween(place, a, b));
  const bend = passes ? 0.98 / Math.hypot(a.x - b.x, a.y - b.y) : 0;
  const [x, y] = [(ax + bx) / 2 + bend * (b.y - a.y) * CELL.width, (ay + by) / 2 - bend * (b.x - a.x) * CELL.height];
  return shape('path', { class: passes ? 'exit passing' : 'exit', d: `M${ax} ${ay}Q${x} ${y} ${bx} ${by}` });
}

/** One line or two, broken at a space if there is one. */
function linesOf(name: string): string[] {
  const letters = [...name];
  if (letters.length <= LETTERS_PER_LINE) return [name];
  const cut = letters.lastIndexOf(' ', LETTERS_PER_LINE) + 1 || LETTERS_PER_LINE;
  const rest = letters.slice(cut);
  if (rest.length > LETTERS_PER_LINE) rest.splice(LETTERS_PER_LINE - 1, rest.length, '…');
  return [letters.slice(0, cut).join(''), rest.join('')];
}

function drawPlace(place: MapPlace, mostWaitMs: number, description: string): SVGElement {
  const [x, y] = centreOf(place);
  const heat = mostWaitMs === 0 ? 0 : place.waitMs / mostWaitMs;
  const lines = linesOf(place.name);
  const group = shape(
    'g',
    {
      class: 'place',
      role: 'img',
      'aria-label': description,
      transform: `translate(${x - BOX.width / 2} ${y - BOX.height / 2})`,
    },
    shape('rect', { ...BOX, rx: 5 }),
    shape('rect', { class: 'heat', x: 4, y: BOX.height - 7, width: heat * (BOX.width - 8), height: 3 }),
    ...lines.map((line, at) => shape('text', { x: BOX.width / 2, y: 28 - 6.5 * lines.length + 13 * at }, line)),
    shape('text', { x: BOX.width / 2, y: 45, class: 'waited' }, place.waitMs === 0 ? '–' : duration(place.waitMs)),
  );
  // The root keeps lesser waits visible beside one hot spot. The bar is true to scale.
  group.style.setProperty('--heat', String(Math.sqrt(heat)));
  return group;
}

function describePlace({ name, waitMs, contended, acquisitions }: MapPlace, ways: readonly string[]): string {
  const waiting = `${figure(contended)} of ${figure(acquisitions)} acquisitions waited${contended > 0 ? `, for ${duration(waitMs)} in all` : ''}`;
  return `${name}: ${waiting}.${ways.length > 0 ? ` Exits: ${ways.join(', ')}.` : ''}`;
}

function explain({ places, exits }: MapData): string {
  return [
    'How long players waited at each chest. North is up, as far as the exits allow.',
    places.rows.length < places.total &&
      `These are the ${places.rows.length} places with the most waiting, of ${figure(places.total)}.`,
    exits.rows.length < exits.total &&
      `Of the ${figure(exits.total)} exits between them, ${exits.rows.length} are drawn.`,
    places.rows.every(({ acquisitions }) => acquisitions === 0) &&
      "No chest's own lock was taken in this game, so all the waiting is in the table of locks.",
  ]
    .filter(Boolean)
    .join(' ');
}

export function mapSection(map: MapData): HTMLElement {
  const [places, exits] = [map.places.rows, map.exits.rows];
  const mostWaitMs = Math.max(0, ...places.map(({ waitMs }) => waitMs));
  const lines = exits.map((exit) => drawExit(exit, places));
  const details = element(
    'p',
    { class: 'note details' },
    'Point at a place, or use the arrow keys, for its figures and exits.',
  );
  const boxes = places.map((place, at) => {
    const ways = exits
      .filter(({ from }) => from === at)
      .map(({ verb, to }) => `${verb.toLowerCase()} to ${places[to]?.name}`);
    const description = describePlace(place, ways);
    const box = drawPlace(place, mostWaitMs, description);
    // One stop for the Tab key. The arrow keys lead on from it.
    box.tabIndex = at === 0 ? 0 : -1;
    for (const type of ['pointerenter', 'focus']) {
      box.addEventListener(type, () => {
        details.textContent = description;
        for (const [index, { from, to }] of exits.entries())
          lines[index]?.classList.toggle('lit', from === at || to === at);
      });
    }
    return box;
  });

  const width = (Math.max(0, ...places.map(({ x }) => x)) + 1) * CELL.width;
  const height = (Math.max(0, ...places.map(({ y }) => y)) + 1) * CELL.height;
  const drawing = shape(
    'svg',
    { viewBox: `0 0 ${width} ${height}`, role: 'group', 'aria-label': 'Map' },
    ...lines,
    ...boxes,
  );
  drawing.style.minWidth = `${SMALLEST_SCALE * width}px`;
  drawing.style.maxWidth = `${1.15 * width}px`;
  const inReadingOrder = [...places.entries()].sort(([, a], [, b]) => a.y - b.y || a.x - b.x).map(([at]) => boxes[at]);
  drawing.addEventListener('keydown', (event) => {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    inReadingOrder.at((inReadingOrder.indexOf(event.target as SVGElement) + step) % boxes.length)?.focus();
  });
  const scroller = element('div', { class: 'scroller' }, drawing);
  // Where the map is too wide for the screen, it opens on the hottest place.
  const hottest = places.find(({ waitMs }) => waitMs === mostWaitMs);
  requestAnimationFrame(() => {
    if (hottest) scroller.scrollLeft = (centreOf(hottest)[0] / width) * scroller.scrollWidth - scroller.clientWidth / 2;
  });
  return section('map', 'Map', note(explain(map)), scroller, details);
}
