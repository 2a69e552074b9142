import type { Span } from './spans.js';
import type { Located, Track } from './tracks.js';
import type { View } from './view.js';

/** All that decides what the timeline's canvas shows. Sizes are in CSS pixels. */
export interface Scene {
  tracks: readonly Track[];
  readonly lockNames: readonly string[];
  readonly view: View;
  /** The span under the pointer, or the one that the keyboard has reached. */
  marked: Located | undefined;
  /** The row that the keyboard is on. */
  activeRow: number | undefined;
  width: number;
  readonly height: number;
  /** The width of the threads' names, left of the plot. */
  gutter: number;
  readonly rowHeight: number;
  scrollTop: number;
}

/** A row has a line along its middle. Waits stand on it and holds hang from it, since a thread can do both at once. */
export const LINE_HALF = 1;
const ROW_PADDING = 3;

export function laneHeight({ rowHeight }: Scene): number {
  return rowHeight / 2 - LINE_HALF - ROW_PADDING;
}

export function middleOf({ rowHeight, scrollTop }: Scene, row: number): number {
  return (row + 0.5) * rowHeight - scrollTop;
}

export function laneTop(scene: Scene, row: number, kind: Span['kind']): number {
  return middleOf(scene, row) + (kind === 'wait' ? -LINE_HALF - laneHeight(scene) : LINE_HALF);
}

/** Times out of view come to lie just outside the plot, as a canvas loses precision far from its edges. */
export function xOf({ view, width, gutter }: Scene, timeNs: number): number {
  return Math.min(
    Math.max(gutter + ((timeNs - view.fromNs) / view.lengthNs) * (width - gutter), gutter - 4),
    width + 4,
  );
}

/** How far across the plot `x` is: below 0 among the names. */
export function shareAt({ width, gutter }: Scene, x: number): number {
  return (x - gutter) / (width - gutter);
}

export function visibleRows({ tracks, scrollTop, height, rowHeight }: Scene): [row: number, track: Track][] {
  return [...tracks.entries()].slice(Math.floor(scrollTop / rowHeight), Math.ceil((scrollTop + height) / rowHeight));
}
