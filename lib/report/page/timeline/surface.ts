// The timeline's canvas, with the chart above it and the tip over it. Only the rows in sight are drawn.

import { duration, moment, NS_PER_MS } from '../../duration.js';
import { element } from '../dom.js';
import type { Run } from '../run.js';
import { onThemeChange } from '../theme.js';
import { CROWD_HEIGHT, crowdChart } from './crowd.js';
import { paintBars } from './paint-bars.js';
import { paintDetails } from './paint-details.js';
import { layOutRows, rowOf, rowTop, type Scene, shareAt, visibleRows, xOf } from './scene.js';
import type { Span } from './spans.js';
import { describeSpan } from './tip.js';
import type { Track } from './tracks.js';
import { View } from './view.js';

/** The timeline's parts, and the changes that need it drawn again. */
export interface Surface {
  readonly scene: Scene;
  readonly box: HTMLElement;
  readonly canvas: HTMLCanvasElement;
  /** Scrolls the rows. */
  readonly scroller: HTMLElement;
  showRows(tracks: readonly Track[], lock: number | undefined): void;
  /** Outlines a span and describes it, at `x` or else at its middle, until another is marked. */
  mark(span: Span | undefined, x?: number): void;
  /** The same, for as long as the mouse is on it. */
  hover(span: Span | undefined, x?: number): void;
  /** Scrolls the page until the marked span and its tip are on the screen. */
  revealTip(): void;
  /** Shows a remark above the rows, until the mark or the selection changes. */
  tell(remark: string): void;
}

/** The rows leave this much of the window to what is around them, so that the buttons and a tip fit on one screen. */
const SPARE_HEIGHT = 380;
const ROWS_HEIGHTS = { least: 240, most: 528 };
const TIP_GAP = 2;
const TIP_OFFSET = 12;

function describeView(scene: Scene): string {
  const { fromNs, lengthNs, toNs } = scene.view;
  const rows = visibleRows(scene).map(([row]) => row + 1);
  const some =
    rows.length < scene.tracks.length ? `, and threads ${rows[0]} to ${rows.at(-1)} of ${scene.tracks.length}` : '';
  return `Showing ${duration(lengthNs / NS_PER_MS)}, from ${moment(fromNs, lengthNs / 100, toNs)}${some}`;
}

function isInView(scene: Scene, span: Span): boolean {
  const top = rowTop(scene, rowOf(scene, span.thread));
  const { fromNs, toNs } = scene.view;
  return span.endNs >= fromNs && span.startNs <= toNs && top > -scene.rowHeight && top < scene.height;
}

/** By the pointer if that led to the span. Else beside the span if there is room, so as to hide nothing during it. */
function tipLeft(scene: Scene, span: Span, atNs: number | undefined, width: number): number {
  const [left, right] = [xOf(scene, span.startNs), xOf(scene, span.endNs)];
  if (atNs !== undefined && atNs >= scene.view.fromNs && atNs <= scene.view.toNs) return xOf(scene, atNs) + TIP_OFFSET;
  if (right + width <= scene.width) return right + TIP_OFFSET;
  return left - width - TIP_OFFSET >= scene.gutter ? left - width - TIP_OFFSET : scene.width;
}

/** Below the span's row, or above it if only there it stays within the timeline. */
function placeTip(tip: HTMLElement, scene: Scene, span: Span, atNs: number | undefined): void {
  const top = CROWD_HEIGHT + rowTop(scene, rowOf(scene, span.thread));
  const [below, above] = [top + scene.rowHeight + TIP_GAP, top - tip.offsetHeight - TIP_GAP];
  const isAbove = below + tip.offsetHeight > CROWD_HEIGHT + scene.height && above >= 0;
  tip.style.left = `${Math.max(0, Math.min(tipLeft(scene, span, atNs, tip.offsetWidth), scene.width - tip.offsetWidth))}px`;
  tip.style.top = `${isAbove ? above : below}px`;
  // What scrolls the tip into view then brings its row along.
  tip.style.scrollMargin = isAbove ? `8px 0 ${scene.rowHeight + 8}px` : `${scene.rowHeight + 8}px 0 8px`;
}

function sceneOf(run: Run, view: View): Scene {
  const room = Math.min(Math.max(innerHeight - SPARE_HEIGHT, ROWS_HEIGHTS.least), ROWS_HEIGHTS.most);
  const layout = layOutRows(run.tracks, room);
  const height = Math.min(run.tracks.length * layout.rowHeight, room);
  const unset = { lock: undefined, marked: undefined, hovered: undefined, activeRow: undefined };
  return { ...layout, ...unset, run, tracks: run.tracks, view, width: 0, height, gutter: 0, scrollTop: 0 };
}

export function makeSurface(run: Run, onDraw: (scene: Scene) => void): Surface {
  const scene = sceneOf(run, new View(run.elapsedNs, redraw));
  const canvas = element('canvas');
  const context = canvas.getContext('2d', { alpha: false }) as CanvasRenderingContext2D;
  const crowd = crowdChart(scene);
  const crowdTitle = element('span', { class: 'note' }, 'Threads waiting');
  const rows = element('div', {}, element('div', { class: 'pinned' }, crowdTitle, crowd.box, canvas));
  const scroller = element(
    'div',
    {
      class: 'rows',
      tabindex: '0',
      role: 'application',
      'aria-label': 'Timeline',
      'aria-describedby': 'timeline-keys',
    },
    rows,
  );
  const tip = element('div', { class: 'tip', role: 'status' });
  const remark = element('p', { class: 'remark', role: 'status' });
  const range = element('p', { class: 'note range' });
  canvas.style.height = `${scene.height}px`;
  rows.style.height = `${CROWD_HEIGHT + run.tracks.length * scene.rowHeight}px`;
  scroller.style.height = `${CROWD_HEIGHT + scene.height}px`;
  let image: ImageData | undefined;
  let described: Span | undefined;
  /** The times at which the marked span was pressed, and at which the mouse is. */
  const pointedNs: Record<'marked' | 'hovered', number | undefined> = { marked: undefined, hovered: undefined };
  let isDue = false;

  function drawTip(): void {
    const role = scene.hovered ? 'hovered' : 'marked';
    const span = scene[role] && isInView(scene, scene[role]) ? scene[role] : undefined;
    if (span !== described) tip.replaceChildren(...(span ? describeSpan(run, span) : []));
    described = span;
    if (span) placeTip(tip, scene, span, pointedNs[role]);
    else tip.style.left = '0';
  }

  function draw(): void {
    isDue = false;
    scene.width = rows.clientWidth;
    if (scene.width === 0) return;
    scene.gutter = Math.round(Math.min(Math.max(scene.width / 8, 84), 140));
    scene.scrollTop = Math.max(0, scroller.scrollTop);
    const [width, height] = [Math.round(scene.width * devicePixelRatio), Math.round(scene.height * devicePixelRatio)];
    if (image?.width !== width || image.height !== height) {
      image = new ImageData(width, height);
      Object.assign(canvas, { width, height });
    }
    paintBars(image, scene);
    context.putImageData(image, 0, 0);
    paintDetails(context, scene);
    crowd.update();
    range.textContent = describeView(scene);
    drawTip();
    onDraw(scene);
  }

  function redraw(): void {
    if (!isDue) requestAnimationFrame(draw);
    isDue = true;
  }

  function point(role: keyof typeof pointedNs, span: Span | undefined, x?: number): void {
    scene[role] = span;
    pointedNs[role] = x === undefined ? undefined : scene.view.timeAt(shareAt(scene, x));
    redraw();
  }

  function mark(span: Span | undefined, x?: number): void {
    if (span) scene.activeRow = rowOf(scene, span.thread);
    remark.textContent = '';
    point('marked', span, x);
  }

  scroller.addEventListener('scroll', redraw);
  new ResizeObserver(redraw).observe(rows);
  onThemeChange(redraw);
  return {
    scene,
    canvas,
    scroller,
    box: element('div', {}, element('div', { class: 'timeline' }, scroller, remark, tip), range),
    mark,
    hover(span, x) {
      if (span || scene.hovered) point('hovered', span, x);
    },
    showRows(tracks, lock) {
      Object.assign(scene, { tracks, lock, hovered: undefined, activeRow: undefined });
      mark(lock === undefined || lock === scene.marked?.lock ? scene.marked : undefined);
      scroller.scrollTop = ((scene.activeRow ?? 0) + 1) * scene.rowHeight - scene.height;
    },
    revealTip() {
      redraw();
      requestAnimationFrame(() => described && tip.scrollIntoView({ block: 'nearest' }));
    },
    tell(words) {
      remark.textContent = words;
    },
  };
}
