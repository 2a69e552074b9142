import type { Run } from '../run.js';
import type { Lane, Span } from './spans.js';
import type { Track } from './tracks.js';
import type { View } from './view.js';

/**
 * The heights within a row, which has a line across it. Waits stand on the line and holds hang from it, since a thread
 * can do both at once. A hold that is taken during another hangs below that.
 */
export interface RowLayout {
  readonly rowHeight: number;
  /** Of a wait, and of a hold of level 0. */
  readonly barHeight: number;
  readonly nestedHeight: number;
}

/** All that decides what the timeline's canvas shows. Sizes are in CSS pixels. */
export interface Scene extends RowLayout {
  readonly run: Run;
  /** The selected lock. */
  lock: number | undefined;
  /** From the top row down, with only the selected lock's events. */
  tracks: readonly Track[];
  readonly view: View;
  /** The span that was pressed, or that a key or a button has led to. */
  marked: Span | undefined;
  /** The span under the mouse. Its tip shows in place of the marked one's. */
  hovered: Span | undefined;
  /** The row that the keyboard is on. */
  activeRow: number | undefined;
  width: number;
  readonly height: number;
  /** The width of the threads' names, left of the plot. */
  gutter: number;
  scrollTop: number;
}

export const LINE_HEIGHT = 2;
const ROW_PADDING = 3;
const LEVEL_GAP = 1;
/** A bar of this height has room for a label. */
export const LABEL_HEIGHT = 13;
const BAR_HEIGHTS = [20, 16, LABEL_HEIGHT, 10, 7];

/** The tallest rows with which the tracks fit in `room`, or else the lowest. */
export function layOutRows(tracks: readonly Track[], room: number): RowLayout {
  const nestedLevels = Math.max(1, ...tracks.map(({ levels }) => levels.length)) - 1;
  const layouts = BAR_HEIGHTS.map((barHeight) => {
    const nestedHeight = barHeight > LABEL_HEIGHT ? LABEL_HEIGHT : Math.ceil(barHeight / 2);
    const rowHeight = 2 * (barHeight + ROW_PADDING) + LINE_HEIGHT + nestedLevels * (nestedHeight + LEVEL_GAP);
    return { rowHeight, barHeight, nestedHeight };
  });
  return layouts.find(({ rowHeight }) => rowHeight * tracks.length <= room) ?? (layouts.at(-1) as RowLayout);
}

export function rowOf({ tracks }: Scene, thread: number): number {
  return tracks.findIndex((track) => track.thread === thread);
}

export function rowTop({ rowHeight, scrollTop }: Scene, row: number): number {
  return row * rowHeight - scrollTop;
}

export function lineTop(scene: Scene, row: number): number {
  return rowTop(scene, row) + ROW_PADDING + scene.barHeight;
}

/** Where a row's bars of one kind and level lie. */
export function bandOf(
  scene: Scene,
  row: number,
  { kind, level }: Pick<Span, 'kind' | 'level'>,
): { top: number; height: number } {
  const { barHeight, nestedHeight } = scene;
  const line = lineTop(scene, row);
  if (kind === 'wait') return { top: line - barHeight, height: barHeight };
  if (level === 0) return { top: line + LINE_HEIGHT, height: barHeight };
  const top = line + LINE_HEIGHT + barHeight + level * (nestedHeight + LEVEL_GAP) - nestedHeight;
  return { top, height: nestedHeight };
}

/** A row's bars of one kind and level, and where they lie. */
export interface Band {
  readonly kind: Span['kind'];
  readonly lane: Lane;
  /** Those that are no estimates. */
  readonly timed: Lane;
  readonly top: number;
  readonly height: number;
}

/** From the top down. */
export function bandsOf(scene: Scene, row: number): Band[] {
  const { waits, levels } = scene.tracks[row] as Track;
  const lanes = [
    { kind: 'wait' as const, level: 0, lane: waits, timed: waits },
    ...levels.map(({ all, timed }, level) => ({ kind: 'hold' as const, level, lane: all, timed })),
  ];
  return lanes.map((each) => ({ ...each, ...bandOf(scene, row, each) }));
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
