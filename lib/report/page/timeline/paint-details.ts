// What is drawn over the bars: names, the running lines and, when there is room, labels and hand-overs.
import type { Stretch } from '../../html/data.js';
import { colour, FONT } from '../theme.js';
import {
  bandOf,
  bandsOf,
  LABEL_HEIGHT,
  LINE_HEIGHT,
  lineTop,
  rowOf,
  rowTop,
  type Scene,
  visibleRows,
  xOf,
} from './scene.js';
import { lengthOf, type Span } from './spans.js';
import type { View } from './view.js';

type Context = CanvasRenderingContext2D;

/** A span of this many pixels is marked off from its neighbours. */
const NARROWEST_EDGED = 5;
/** Async waits overlap, so any number can be wide. Only the latest are marked off. */
const MOST_EDGED = 300;
const MOST_ARROWS = 50;
const NARROWEST_LABEL = 44;

function fitted(context: Context, text: string, room: number): string {
  const { width } = context.measureText(text);
  if (width <= room) return text;
  const letters = [...text];
  return `${letters.slice(0, Math.max(0, Math.floor((letters.length * room) / width) - 2)).join('')}…`;
}

function paintRows(context: Context, scene: Scene): void {
  const [ink, muted, grid, running] = [colour('ink'), colour('muted'), colour('grid'), colour('running')];
  for (const [row, { name, startNs, endNs, unrecorded }] of visibleRows(scene)) {
    const [top, line] = [rowTop(scene, row), lineTop(scene, row)];
    context.fillStyle = grid;
    context.fillRect(0, top + scene.rowHeight - 0.5, scene.width, 0.5);
    if (row === scene.activeRow) context.fillRect(0, top, scene.gutter - 4, scene.rowHeight);
    context.fillStyle = ink;
    context.fillText(fitted(context, name, scene.gutter - 12), 4, line + LINE_HEIGHT / 2, scene.gutter - 10);
    let left = Math.max(xOf(scene, startNs), scene.gutter);
    const lineTo = (x: number): void =>
      context.fillRect(left, line, Math.max(0, Math.min(x, xOf(scene, endNs)) - left), LINE_HEIGHT);
    // The line says that the thread ran, so it leaves out the times of which nothing is known.
    for (const stretch of unrecorded.within(scene.view.fromNs, scene.view.toNs)) {
      const [from, to] = [Math.max(xOf(scene, stretch.startNs), scene.gutter), xOf(scene, stretch.endNs)];
      context.fillStyle = running;
      lineTo(from);
      left = Math.max(left, to);
      context.fillStyle = muted;
      if (to - from > 2 * NARROWEST_LABEL) context.fillText('no record', (from + to) / 2 - 28, line + LINE_HEIGHT / 2);
    }
    context.fillStyle = running;
    lineTo(scene.width);
  }
}

/** The longest stretch in view of the span at `at` that none of the later spans lies over. */
function longestFree(spans: readonly Span[], at: number, { fromNs, toNs }: View): Stretch {
  const span = spans[at] as Span;
  const lastNs = Math.min(span.endNs, toNs);
  let startNs = Math.max(span.startNs, fromNs);
  let longest = { startNs, endNs: startNs };
  for (let next = at + 1; startNs < lastNs; next++) {
    const over = spans[next] ?? { startNs: lastNs, endNs: lastNs };
    const free = { startNs, endNs: Math.min(over.startNs, lastNs) };
    if (lengthOf(free) > lengthOf(longest)) longest = free;
    startNs = Math.max(startNs, over.endNs);
  }
  return longest;
}

function paintLabels(context: Context, scene: Scene, row: number, spans: readonly Span[], fill: string): void {
  const [card, onBar, ink, estimate] = [colour('card'), colour('on-bar'), colour('ink'), colour('estimate')];
  // The edges of many overlapping spans would rub out their bar, so each stretch of it gets one at most.
  const edged = new Set<number>();
  for (const [at, span] of spans.entries()) {
    const { top, height } = bandOf(scene, row, span);
    const [left, right] = [xOf(scene, span.startNs), xOf(scene, span.endNs)];
    context.fillStyle = card;
    for (const x of [left, right]) {
      const stretch = Math.floor(x / NARROWEST_EDGED);
      if (!edged.has(stretch)) context.fillRect(x - 0.5, top, 1, height);
      edged.add(stretch);
    }
    const free = longestFree(spans, at, scene.view);
    const start = xOf(scene, free.startNs) + 4;
    const room = xOf(scene, free.endNs) - start - 4;
    if (room < NARROWEST_LABEL || height < LABEL_HEIGHT) continue;
    const label = fitted(context, scene.run.locks[span.lock]?.name as string, room);
    context.fillStyle = span.isEstimate ? estimate : fill;
    context.fillRect(start - 2, top, Math.min(context.measureText(label).width, room) + 4, height);
    context.fillStyle = span.isEstimate ? ink : onBar;
    context.fillText(label, start, top + height / 2 + 0.5, room);
  }
}

function paintHandOvers(context: Context, scene: Scene): void {
  const { view, tracks } = scene;
  if (tracks.reduce((sum, { handOvers }) => sum + handOvers.countWithin(view.fromNs, view.toNs), 0) > MOST_ARROWS)
    return;
  const arrows = tracks.flatMap(({ handOvers }) =>
    handOvers.within(view.fromNs, view.toNs).filter(({ startNs, delayNs }) => startNs - delayNs >= view.fromNs),
  );
  const yOf = (span: Span): number => {
    const { top, height } = bandOf(scene, rowOf(scene, span.thread), span);
    return top + height / 2;
  };
  context.strokeStyle = colour('ink');
  context.lineWidth = 1;
  context.beginPath();
  for (const span of arrows) {
    const releasedNs = span.startNs - span.delayNs;
    const released = scene.run.tracks[span.other]?.holds
      .within(releasedNs, releasedNs)
      .find(({ lock }) => lock === span.lock);
    if (released === undefined) continue;
    const [fromX, fromY] = [xOf(scene, releasedNs), yOf(released)];
    const [x, y] = [xOf(scene, span.startNs), yOf(span)];
    const angle = Math.atan2(y - fromY, x - fromX);
    context.moveTo(fromX, fromY);
    context.lineTo(x, y);
    for (const barb of [angle - 0.45, angle + 0.45]) {
      context.moveTo(x, y);
      context.lineTo(x - 7 * Math.cos(barb), y - 7 * Math.sin(barb));
    }
  }
  context.stroke();
}

function paintOutline(context: Context, scene: Scene, span: Span, lineWidth: number): void {
  const { top, height } = bandOf(scene, rowOf(scene, span.thread), span);
  const left = xOf(scene, span.startNs);
  context.strokeStyle = colour('ink');
  context.lineWidth = lineWidth;
  context.strokeRect(left - 1, top, xOf(scene, span.endNs) - left + 2, height);
}

export function paintDetails(context: Context, scene: Scene): void {
  const { view, width, gutter, height } = scene;
  context.save();
  context.scale(context.canvas.height / height, context.canvas.height / height);
  context.font = FONT;
  context.textBaseline = 'middle';
  paintRows(context, scene);
  context.beginPath();
  context.rect(gutter, 0, width - gutter, height);
  context.clip();
  const leastNs = (NARROWEST_EDGED * view.lengthNs) / (width - gutter);
  const fills = { wait: colour('wait'), hold: colour('hold') };
  for (const [row] of visibleRows(scene)) {
    for (const { lane, kind } of bandsOf(scene, row))
      paintLabels(context, scene, row, lane.within(view.fromNs, view.toNs, leastNs).slice(-MOST_EDGED), fills[kind]);
  }
  paintHandOvers(context, scene);
  if (scene.hovered) paintOutline(context, scene, scene.hovered, 1);
  if (scene.marked) paintOutline(context, scene, scene.marked, 2.5);
  context.restore();
}
