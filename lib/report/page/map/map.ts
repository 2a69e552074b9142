import { figure } from '../../../text/index.js';
import { duration } from '../../duration.js';
import type { MapData, MapPlace } from '../../html/data.js';
import { element, note, scroller } from '../dom.js';
import type { Selection } from '../selection.js';
import { destination } from './keys.js';
import { CELL, centreOf, drawExit, drawPlace, shape } from './shapes.js';

/** Below this share of its size the map scrolls instead of shrinking. */
const SMALLEST_SCALE = 0.8;
const HELP =
  'Press a place to narrow the page to its chest. Keys: the arrows go north, south, east and west, N and P to the next and previous by waiting, and Enter selects.';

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

function describePlaces({ places: { rows: places }, exits }: MapData): string[] {
  return places.map((place, at) => {
    const own = exits.rows.filter(({ from }) => from === at);
    return describePlace(
      place,
      own.map(({ verb, to }) => `${verb.toLowerCase()} to ${places[to]?.name}`),
    );
  });
}

/** A world's map. Pressing a place selects the lock of its chest, and the selected lock's place is outlined. */
export function mapView(map: MapData, selection: Selection): HTMLElement {
  const [places, exits] = [map.places.rows, map.exits.rows];
  const mostWaitMs = Math.max(0, ...places.map(({ waitMs }) => waitMs));
  const hottest = places.findIndex(({ waitMs }) => waitMs === mostWaitMs);
  const descriptions = describePlaces(map);
  const lines = exits.map((exit) => drawExit(exit, places));
  const boxes = places.map((place, at) => drawPlace(place, mostWaitMs, descriptions[at] as string));
  const width = (Math.max(0, ...places.map(({ x }) => x)) + 1) * CELL.width;
  const height = (Math.max(0, ...places.map(({ y }) => y)) + 1) * CELL.height;
  const attributes = { class: 'map', viewBox: `0 0 ${width} ${height}`, role: 'group', 'aria-label': 'Map' };
  const drawing = shape('svg', attributes, ...lines, ...boxes);
  drawing.style.minWidth = `${SMALLEST_SCALE * width}px`;
  drawing.style.maxWidth = `${1.15 * width}px`;
  const frame = scroller(drawing);
  const details = element('p', { class: 'note details' });
  const selected = (): number => places.findIndex(({ lock }) => lock === selection.lock);

  /** Tells of a place and lights its exits. With -1, of none. */
  function describe(at: number): void {
    details.textContent = descriptions[at] ?? HELP;
    for (const [index, { from, to }] of exits.entries())
      lines[index]?.classList.toggle('lit', from === at || to === at);
  }

  /** The map is one stop for the Tab key. The other keys lead on from it. */
  function setTabStop(at: number): void {
    for (const [index, box] of boxes.entries()) box.tabIndex = index === at ? 0 : -1;
  }

  /** Where the map is too wide for the screen. The page itself stays where it is. */
  function scrollTo(at: number): void {
    const place = places[at];
    if (place) frame.scrollLeft = (centreOf(place)[0] / width) * frame.scrollWidth - frame.clientWidth / 2;
  }

  for (const [at, box] of boxes.entries()) {
    const { lock } = places[at] as MapPlace;
    box.addEventListener('pointerenter', () => describe(at));
    box.addEventListener('pointerleave', () => describe(selected()));
    box.addEventListener('click', () => selection.toggle(lock));
    box.addEventListener('focus', () => {
      describe(at);
      setTabStop(at);
    });
    box.addEventListener('keydown', (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const to = destination(map, at, event.key);
      if (to !== undefined) boxes[to]?.focus();
      else if (event.key === 'Enter' || event.key === ' ') selection.toggle(lock);
      else if (event.key === 'Escape') selection.select(undefined);
      else return;
      event.preventDefault();
    });
  }
  setTabStop(hottest);
  requestAnimationFrame(() => scrollTo(selected() < 0 ? hottest : selected()));
  selection.follow(() => {
    const at = selected();
    for (const [index, box] of boxes.entries()) box.ariaPressed = String(index === at);
    describe(at);
    if (at < 0 || document.activeElement === boxes[at]) return;
    setTabStop(at);
    scrollTo(at);
  });
  return element('div', {}, note(explain(map)), frame, details);
}
