import type { TimelineData } from '../../html-data.js';
import { button, type Child, element, note, section } from '../dom.js';
import { lockPicker } from '../lock-picker.js';
import { followKeys, followPointer, showLongestWait, ZOOM_STEP } from './input.js';
import { makeSurface } from './surface.js';
import { onlyLock, type Track } from './tracks.js';

const LEGEND = { wait: 'waiting', hold: 'holding', running: 'running', 'hand-over': 'hand-over' };
const KEYS = [
  ['+ -', 'zoom'],
  ['← →', 'move'],
  ['↑ ↓', 'thread'],
  ['N P', 'next or previous event'],
  ['L', 'longest wait'],
  ['0', 'whole run'],
] as const;

function legend(): HTMLElement {
  const keys = Object.entries(LEGEND).map(([kind, label]) => element('span', { class: `key ${kind}` }, label));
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
    'Turn the wheel to zoom, drag to move, point for details. Keys: ',
    ...keys,
  );
}

export function timelineSection(data: TimelineData, tracks: readonly Track[]): HTMLElement {
  const gaps = data.gaps.map((gap) => element('p', { class: 'gap' }, gap));
  if (data.lockNames.length === 0)
    return section('timeline', 'Timeline', ...gaps, note('No wait or hold was recorded.'));
  const surface = makeSurface(data, tracks);
  const { scene } = surface;
  const { view } = scene;
  followPointer(surface);
  followKeys(surface);
  // The events may fill only a part of the run: threads take time to start, and buffers fill up.
  const startNs = Math.min(...tracks.map((track) => track.startNs));
  view.centre({ startNs, endNs: Math.max(...tracks.map((track) => track.endNs)) }, 1.02);

  const controls = element(
    'div',
    { class: 'controls' },
    button('Zoom in', () => view.zoom(ZOOM_STEP)),
    button('Zoom out', () => view.zoom(1 / ZOOM_STEP)),
    button('Whole run', () => view.showAll()),
    button('Longest wait', () => showLongestWait(surface)),
    lockPicker(data.lockNames, (lock) => {
      scene.tracks = lock === undefined ? tracks : onlyLock(tracks, lock);
      surface.mark(undefined);
    }),
    legend(),
  );
  const reading = note(
    "A row for each thread. Where events are finer than a pixel, a bar's height is their share of the time. Zoom in for hand-overs.",
  );
  return section('timeline', 'Timeline', reading, ...gaps, controls, surface.box, surface.range, help());
}
