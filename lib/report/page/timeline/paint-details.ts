// What is drawn over the bars: names, the running lines and, when there is room, labels and hand-overs.
import { colour, FONT } from '../theme.js';
import { LINE_HALF, laneHeight, laneTop, middleOf, type Scene, visibleRows, xOf } from './scene.js';
import type { Lane, Span } from './spans.js';
import { lengthOf } from './tracks.js';
import type { View } from './view.js';

type Context = CanvasRenderingContext2D;

/** A span of this many pixels is marked off from its neighbours. */
const NARROWEST_EDGED = 5;
/** Async waits overlap, so any number can be wide. Only the latest are marked off. */
const MOST_EDGED = 300;
const MOST_ARROWS = 50;
const NARROWEST_LABEL = 44;
const LOWEST_LABEL = 13;

function fitted(context: Context, text: string, room: number): string {
  const { width } = context.measureText(text);
  if (width <= room) return text;
  const letters = [...text];
  return `${letters.slice(0, Math.max(0, Math.floor((letters.length * room) / width) - 2)).join('')}…`;
}

function paintRows(context: Context, scene: Scene): void {
  const [ink, grid, running] = [colour('ink'), colour('grid'), colour('running')];
  for (const [row, { name, startNs, endNs }] of visibleRows(scene)) {
    const middle = middleOf(scene, row);
    context.fillStyle = grid;
    context.fillRect(0, middle + scene.rowHeight / 2 - 0.5, scene.width, 0.5);
    if (row === scene.activeRow) context.fillRect(0, middle - scene.rowHeight / 2, scene.gutter - 4, scene.rowHeight);
    context.fillStyle = ink;
    context.fillText(fitted(context, name, scene.gutter - 12), 4, middle, scene.gutter - 10);
    const left = Math.max(xOf(scene, startNs), scene.gutter);
    context.fillStyle = running;
    context.fillRect(left, middle - LINE_HALF, Math.max(0, xOf(scene, endNs) - left), 2 * LINE_HALF);
  }
}

/** The longest stretch in view of the span at `at` that none of the later spans lies over. */
function longestFree(spans: readonly Span[], at: number, { fromNs, toNs }: View): Pick<Span, 'startNs' | 'endNs'> {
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
  const height = laneHeight(scene);
  const [card, ink] = [colour('card'), colour('on-bar')];
  // The edges of many overlapping spans would rub out their bar, so each stretch of it gets one at most.
  const edged = new Set<number>();
  for (const [at, span] of spans.entries()) {
    const top = laneTop(scene, row, span.kind);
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
    if (room < NARROWEST_LABEL || height < LOWEST_LABEL) continue;
    const label = fitted(context, scene.lockNames[span.lock] as string, room);
    context.fillStyle = fill;
    context.fillRect(start - 2, top, Math.min(context.measureText(label).width, room) + 4, height);
    context.fillStyle = ink;
    context.fillText(label, start, top + height / 2 + 0.5, room);
  }
}

function paintHandOvers(context: Context, scene: Scene): void {
  const { view, tracks } = scene;
  if (tracks.reduce((sum, { handOvers }) => sum + handOvers.countWithin(view.fromNs, view.toNs), 0) > MOST_ARROWS)
    return;
  const arrows = tracks.flatMap(({ handOvers }, row) =>
    handOvers
      .within(view.fromNs, view.toNs)
      .filter(({ startNs, delayNs }) => startNs - delayNs >= view.fromNs)
      .map((span) => ({ row, span })),
  );
  const yOf = (row: number): number => laneTop(scene, row, 'hold') + laneHeight(scene) / 2;
  context.strokeStyle = colour('ink');
  context.lineWidth = 1;
  context.beginPath();
  for (const { row, span } of arrows) {
    const [fromX, fromY] = [xOf(scene, span.startNs - span.delayNs), yOf(span.other)];
    const [x, y] = [xOf(scene, span.startNs), yOf(row)];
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

function paintMark(context: Context, scene: Scene): void {
  if (scene.marked === undefined) return;
  const { row, span } = scene.marked;
  const left = xOf(scene, span.startNs);
  context.strokeStyle = colour('ink');
  context.lineWidth = 2;
  context.strokeRect(left - 1, laneTop(scene, row, span.kind), xOf(scene, span.endNs) - left + 2, laneHeight(scene));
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
  const edged = (lane: Lane): Span[] => lane.within(view.fromNs, view.toNs, leastNs).slice(-MOST_EDGED);
  const [wait, hold] = [colour('wait'), colour('hold')];
  for (const [row, { waits, holds }] of visibleRows(scene)) {
    paintLabels(context, scene, row, edged(waits), wait);
    paintLabels(context, scene, row, edged(holds), hold);
  }
  paintHandOvers(context, scene);
  paintMark(context, scene);
  context.restore();
}
