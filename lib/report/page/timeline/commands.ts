// What the timeline's buttons and keys do.
import { duration, NS_PER_MS } from '../../duration.js';
import { selectedLocks } from '../run.js';
import type { Selection } from '../selection.js';
import { rowOf } from './scene.js';
import { lengthOf, type Span } from './spans.js';
import type { Surface } from './surface.js';
import { longestWait, stepFrom } from './tracks.js';

const PAN_STEP = 0.2;

/** The marked span stays in view. */
export function zoom({ scene: { view, marked }, hover }: Surface, factor: number): void {
  view.zoom(factor);
  if (marked) view.centre(marked);
  hover(undefined);
}

function goToRow({ scene, scroller, mark }: Surface, wanted: number): void {
  const row = Math.min(Math.max(wanted, 0), scene.tracks.length - 1);
  const top = row * scene.rowHeight;
  scene.activeRow = row;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, top + scene.rowHeight - scene.height), top);
  mark(undefined);
}

/** Marks a span, and scrolls the rows and the page to it. */
function goToSpan(surface: Surface, span: Span): void {
  goToRow(surface, rowOf(surface.scene, span.thread));
  surface.mark(span);
  surface.revealTip();
}

/** Says so if the timeline lacks the longest wait. */
export function showLongestWait(surface: Surface): void {
  const { tracks, run, lock, view } = surface.scene;
  const longest = longestWait(tracks);
  const longestMs = selectedLocks(run, lock).reduce((most, { longestWaitMs }) => Math.max(most, longestWaitMs), 0);
  if (longest) {
    view.centre(longest, 2.5);
    goToSpan(surface, longest);
  }
  // A span's ends are each rounded to a nanosecond.
  if (longestMs * NS_PER_MS > (longest ? lengthOf(longest) + 2 : 0))
    surface.tell(`The longest wait took ${duration(longestMs)}, and the timeline lacks it.`);
  else if (!longest) surface.tell(lock === undefined ? 'Nobody waited.' : 'Nobody waited for this lock.');
}

function step(surface: Surface, direction: 1 | -1): void {
  const { scene } = surface;
  const { tracks, view, marked, activeRow } = scene;
  const track = tracks[marked ? rowOf(scene, marked.thread) : (activeRow ?? 0)];
  const span = track && stepFrom(track, marked, direction, view.fromNs);
  if (span === undefined) return;
  if (span.startNs < view.fromNs || span.endNs > view.toNs)
    view.centre(span, lengthOf(span) > view.lengthNs ? 2 : undefined);
  goToSpan(surface, span);
}

/** The keys work wherever in `box` the focus is, but for a menu, which has keys of its own. */
export function followKeys(box: HTMLElement, surface: Surface, selection: Selection): void {
  const { scene, mark, hover } = surface;
  const { view } = scene;
  const actions: Record<string, () => void> = {
    '+': () => zoom(surface, 2),
    '=': () => zoom(surface, 2),
    '-': () => zoom(surface, 1 / 2),
    0: () => view.showAll(),
    arrowleft: () => view.pan(-PAN_STEP),
    arrowright: () => view.pan(PAN_STEP),
    arrowup: () => goToRow(surface, (scene.activeRow ?? 0) - 1),
    arrowdown: () => goToRow(surface, (scene.activeRow ?? -1) + 1),
    n: () => step(surface, 1),
    p: () => step(surface, -1),
    l: () => showLongestWait(surface),
    s: () => scene.marked && selection.toggle(scene.marked.lock),
    escape: () => (scene.marked ? mark(undefined) : selection.select(undefined)),
  };
  box.addEventListener('keydown', (event) => {
    const action = actions[event.key.toLowerCase()];
    const isOthers = event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement;
    if (action === undefined || isOthers) return;
    event.preventDefault();
    hover(undefined);
    action();
  });
}
