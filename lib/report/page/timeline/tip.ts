// What the pointer is on, and the words for it.

import { duration, moment, NS_PER_MS } from '../../duration.js';
import { element } from '../dom.js';
import { middleOf, type Scene, shareAt } from './scene.js';
import type { Lane, Span } from './spans.js';
import { type Located, lengthOf } from './tracks.js';

/** A span that is thinner than a pixel can be pointed at from this far. */
const REACH = 3;
const MOST_LISTED = 3;

/** The span at a point of the canvas: the innermost one there, or else the longest one near. */
export function spanAt(scene: Scene, x: number, y: number): Located | undefined {
  const row = Math.floor((y + scene.scrollTop) / scene.rowHeight);
  const track = scene.tracks[row];
  if (track === undefined || x < scene.gutter) return undefined;
  const timeAt = (offset: number): number => scene.view.timeAt(shareAt(scene, x + offset));
  const find = (lane: Lane): Span | undefined =>
    lane.within(timeAt(0), timeAt(0)).at(-1) ??
    lane.within(timeAt(-REACH), timeAt(REACH)).sort((a, b) => lengthOf(b) - lengthOf(a))[0];
  const [near, far] = y < middleOf(scene, row) ? [track.waits, track.holds] : [track.holds, track.waits];
  const span = find(near) ?? find(far);
  return span && { row, span };
}

function listed(names: readonly (string | undefined)[]): string {
  const distinct = [...new Set(names)];
  const more = distinct.length - MOST_LISTED;
  return `${distinct.slice(0, MOST_LISTED).join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

export function describeSpan({ tracks, lockNames }: Scene, { row, span }: Located): HTMLElement[] {
  const { kind, lock, startNs, endNs, delayNs } = span;
  const length = duration(lengthOf(span) / NS_PER_MS);
  const other = tracks[span.other]?.name;
  const during = (lane: Lane | undefined): Span[] => lane?.within(startNs + 1, endNs - 1) ?? [];
  const held = during(tracks[row]?.holds).filter((hold) => hold !== span && hold.startNs <= startNs);
  const rivals = tracks
    .filter((track) => during(kind === 'hold' ? track.waits : track.holds).some((rival) => rival.lock === lock))
    .map(({ name }) => name);
  // The profile names the thread that held the lock for most of a wait. The timeline may show more.
  const holders = listed(other === undefined ? rivals : [other, ...rivals]);
  const lines = [
    kind === 'wait' && (holders === '' ? 'Its holder is not known' : `Held by ${holders}`),
    kind === 'hold' && other !== undefined && `Handed over by ${other} in ${duration(delayNs / NS_PER_MS)}`,
    kind === 'hold' && rivals.length > 0 && `Kept waiting: ${listed(rivals)}`,
    held.length > 0 && `While holding ${listed(held.map((hold) => lockNames[hold.lock]))}`,
    `From ${moment(startNs, Math.min(lengthOf(span), startNs || 1) / 10)}`,
  ];
  const action = kind === 'wait' ? `waited ${length} for ${lockNames[lock]}` : `held ${lockNames[lock]} for ${length}`;
  return [
    element('strong', {}, `${tracks[row]?.name} ${action}`),
    ...lines.flatMap((line) => (line ? element('div', {}, line) : [])),
  ];
}
