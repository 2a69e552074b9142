import { button, type Child, element, note } from '../dom.js';
import type { Run } from '../run.js';
import type { Selection } from '../selection.js';
import { followKeys, showLongestWait, zoom } from './commands.js';
import { followPointer } from './pointer.js';
import { ORDERS, type Order, rowsOf } from './rows.js';
import { makeSurface } from './surface.js';

const KEYS = [
  ['+ -', 'zoom'],
  ['← →', 'move'],
  ['↑ ↓', 'thread'],
  ['N P', 'next or previous event'],
  ['S', 'select its lock'],
  ['L', 'longest wait'],
  ['0', 'whole run'],
] as const;

function legend({ tracks }: Run): HTMLElement {
  const labels = {
    wait: 'waiting',
    hold: 'holding',
    estimate: tracks.some(({ levels }) => levels.some(({ all, timed }) => all !== timed)) && 'holding, partly timed',
    running: 'running',
    unrecorded: tracks.some(({ unrecorded }) => unrecorded.spans.length > 0) && 'no record',
    'hand-over': 'hand-over',
  };
  const keys = Object.entries(labels).map(([kind, label]) =>
    label ? element('span', { class: `key ${kind}` }, label) : '',
  );
  return element('span', { class: 'legend' }, ...keys);
}

function help(): HTMLElement {
  const keys = KEYS.flatMap(([names, action]): Child[] => [
    ...names.split(' ').map((name) => element('kbd', {}, name)),
    `\u00a0${action} `,
  ]);
  return element(
    'p',
    { class: 'note', id: 'timeline-keys' },
    'Press an event to mark it, and drag to move. ',
    element('span', { class: 'needs-keys' }, 'Ctrl or ⌘ with the wheel zooms. Keys: ', ...keys),
  );
}

/** A row for each thread, with the waits and holds of the selected lock. It can select the marked event's lock. */
export function timelineView(run: Run, selection: Selection): HTMLElement {
  const gaps = run.gaps.map((gap) => element('p', { class: 'gap' }, gap));
  const startNs = Math.min(...run.tracks.map((track) => track.startNs));
  if (!Number.isFinite(startNs)) return element('div', {}, ...gaps, note('No wait or hold was recorded.'));

  const selectLock = button('Select its lock', () => scene.marked && selection.select(scene.marked.lock));
  // Not `disabled`, which would take the focus, and so the keys, away from the timeline.
  const surface = makeSurface(run, ({ marked, lock }) => {
    selectLock.ariaDisabled = String(marked === undefined || marked.lock === lock);
  });
  const { scene } = surface;
  const order = element('select', {}, ...Object.keys(ORDERS).map((name) => new Option(name)));
  const arrange = (): void => surface.showRows(rowsOf(run, selection.lock, order.value as Order), selection.lock);
  order.addEventListener('change', arrange);
  selection.follow(arrange);
  // The events may fill only a part of the run: threads take time to start, and buffers fill up.
  scene.view.centre({ startNs, endNs: Math.max(...run.tracks.map((track) => track.endNs)) }, 1.02);

  const controls = element(
    'div',
    { class: 'controls' },
    button('Zoom in', () => zoom(surface, 2)),
    button('Zoom out', () => zoom(surface, 1 / 2)),
    button('Whole run', () => scene.view.showAll()),
    button('Longest wait', () => showLongestWait(surface)),
    selectLock,
    element('label', {}, 'Order ', order),
    legend(run),
  );
  const reading = note(
    "A row for each thread. A hold taken during another hangs below it. Where events are finer than a pixel, a bar's height is their share of the time.",
  );
  // Safari gives a pressed button no focus. Then this box takes it.
  const box = element(
    'div',
    { class: 'timeline-view', tabindex: '-1' },
    reading,
    ...gaps,
    controls,
    surface.box,
    help(),
  );
  followPointer(surface);
  followKeys(box, surface, selection);
  return box;
}
