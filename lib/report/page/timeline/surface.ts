// The timeline's canvas, with the chart above it and the tip over it. Only the rows in sight are drawn.

import { duration, moment, NS_PER_MS } from '../../duration.js';
import type { TimelineData } from '../../html-data.js';
import { element } from '../dom.js';
import { onThemeChange } from '../theme.js';
import { CROWD_HEIGHT, crowdChart } from './crowd.js';
import type { Surface } from './input.js';
import { paintBars } from './paint-bars.js';
import { paintDetails } from './paint-details.js';
import { middleOf, type Scene, visibleRows, xOf } from './scene.js';
import { describeSpan } from './tip.js';
import type { Located, Track } from './tracks.js';
import { View } from './view.js';

const TALLEST = 528;
const ROW_HEIGHTS = { least: 22, most: 48 };

function describeView(scene: Scene): string {
  const { fromNs, lengthNs, toNs } = scene.view;
  const rows = visibleRows(scene).map(([row]) => row + 1);
  const some =
    rows.length < scene.tracks.length ? `, and threads ${rows[0]} to ${rows.at(-1)} of ${scene.tracks.length}` : '';
  return `Showing ${duration(lengthNs / NS_PER_MS)}, from ${moment(fromNs, lengthNs / 100, toNs)}${some}`;
}

/** `range` says in words what is in view. */
export function makeSurface(
  { elapsedNs, lockNames }: TimelineData,
  tracks: readonly Track[],
): Surface & { box: HTMLElement; range: HTMLElement } {
  const fitting = 2 * Math.floor(TALLEST / tracks.length / 2);
  const rowHeight = Math.min(Math.max(fitting, ROW_HEIGHTS.least), ROW_HEIGHTS.most);
  const scene: Scene = {
    tracks,
    lockNames,
    view: new View(elapsedNs, redraw),
    marked: undefined,
    activeRow: undefined,
    width: 0,
    height: Math.min(tracks.length * rowHeight, TALLEST),
    gutter: 0,
    rowHeight,
    scrollTop: 0,
  };
  const canvas = element('canvas');
  const context = canvas.getContext('2d', { alpha: false }) as CanvasRenderingContext2D;
  const crowd = crowdChart(scene);
  const pinned = element(
    'div',
    { class: 'pinned' },
    element('span', { class: 'note' }, 'Threads waiting'),
    crowd.box,
    canvas,
  );
  const rows = element('div', {}, pinned);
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
  const range = element('p', { class: 'note range' });
  canvas.style.height = `${scene.height}px`;
  rows.style.height = `${CROWD_HEIGHT + tracks.length * rowHeight}px`;
  scroller.style.height = `${CROWD_HEIGHT + scene.height}px`;
  let image: ImageData | undefined;
  let tipX: number | undefined;
  let isDue = false;

  function placeTip({ row, span }: Located): void {
    const x = tipX ?? xOf(scene, (span.startNs + span.endNs) / 2);
    tip.style.left = '0';
    tip.style.left = `${Math.max(0, Math.min(x + 12, scene.width - tip.offsetWidth))}px`;
    tip.style.top = `${CROWD_HEIGHT + middleOf(scene, row) + rowHeight / 2 + 2}px`;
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
    if (scene.marked) placeTip(scene.marked);
  }

  function redraw(): void {
    if (!isDue) requestAnimationFrame(draw);
    isDue = true;
  }

  function mark(located: Located | undefined, x?: number): void {
    if (located?.span !== scene.marked?.span) tip.replaceChildren(...(located ? describeSpan(scene, located) : []));
    scene.marked = located;
    tipX = x;
    redraw();
  }

  scroller.addEventListener('scroll', redraw);
  new ResizeObserver(redraw).observe(rows);
  onThemeChange(redraw);
  return { scene, canvas, scroller, mark, range, box: element('div', { class: 'timeline' }, scroller, tip) };
}
