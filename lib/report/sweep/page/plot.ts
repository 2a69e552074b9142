// Draws a plot as SVG that stands alone, with its legend and no style sheet, so that it can be saved for a paper.
import type { Plot, Point, Series } from '../data.js';
import { amount, given } from '../format.js';
import { type Scale, shareScale, sweptScale, valueScale } from './scale.js';

export interface Palette {
  readonly ink: string;
  readonly grid: string;
  readonly series: readonly string[];
}

const MARGIN = { left: 68, right: 12, bottom: 46 };
/** Keeps markers at the ends of an axis off the frame. */
const INSET = 14;
const FONT_SIZE = 13;
const FONT = 'Helvetica, Arial, sans-serif';
const LEGEND = { row: 19, marker: 14, line: 26, gap: 14, longestLabel: 60 };
const THEORY_DASHES = '5 3';

/** Around the origin. There are five, and eight colours, so forty series differ in one or the other. */
const MARKERS = [
  'M-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0 -7.2 0',
  'M-3.2-3.2h6.4v6.4h-6.4z',
  'M0-4.5L4.2 3.2H-4.2z',
  'M0-4.6L4.6 0L0 4.6L-4.6 0z',
  'M0 4.5L4.2-3.2H-4.2z',
];

type Attributes = Readonly<Record<string, string | number>>;

function shape(tag: string, attributes: Attributes, ...children: (Node | string)[]): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, String(typeof value === 'number' ? Number(value.toFixed(2)) : value));
  }
  made.append(...children);
  return made;
}

function widthOf(text: string): number {
  const context = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;
  context.font = `${FONT_SIZE}px ${FONT}`;
  return context.measureText(text).width;
}

function marker(index: number, x: number, y: number, colour: string): SVGElement {
  const d = MARKERS[index % MARKERS.length] as string;
  return shape('path', { d, transform: `translate(${x.toFixed(2)} ${y.toFixed(2)})`, fill: colour });
}

const colourOf = ({ series }: Palette, index: number): string => series[index % series.length] as string;

/** The legend, in rows above the frame, and the height that it takes. */
function drawLegend({ series, theoryName }: Plot, palette: Palette, width: number): [SVGElement, number] {
  const entries = series.map(({ label }, index) => ({
    text: label || 'measured',
    keyWidth: LEGEND.marker,
    key: (x: number, y: number) => marker(index, x + 4, y, colourOf(palette, index)),
  }));
  if (series.some(({ theory }) => theory.length > 1)) {
    const line = { stroke: palette.ink, 'stroke-width': 1.3, 'stroke-dasharray': THEORY_DASHES };
    entries.push({
      text: theoryName,
      keyWidth: LEGEND.line,
      key: (x, y) => shape('path', { d: `M${x} ${y}h${LEGEND.line - 5}`, ...line }),
    });
  }
  const legend = shape('g', { class: 'legend' });
  const left = MARGIN.left;
  let [x, y] = [left, LEGEND.row / 2];
  for (const { text, keyWidth, key } of entries) {
    const label = text.length > LEGEND.longestLabel ? `${text.slice(0, LEGEND.longestLabel - 1)}…` : text;
    const length = keyWidth + widthOf(label);
    if (x > left && x + length > width) [x, y] = [left, y + LEGEND.row];
    legend.append(key(Math.round(x), y), shape('text', { x: x + keyWidth, y, dy: '0.35em' }, label));
    x += length + LEGEND.gap;
  }
  return [legend, y + LEGEND.row];
}

/** The rectangle in which the data is drawn. */
class Frame {
  readonly left = MARGIN.left;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
  readonly xScale: Scale;
  readonly yScale: Scale;

  constructor({ series, isShare }: Plot, width: number, top: number) {
    const points = series.flatMap((each) => each.points);
    const swept = new Set(points.map(({ x }) => x));
    const theory = series.flatMap((each) => each.theory).filter(({ x }) => swept.has(x));
    this.right = width - MARGIN.right;
    this.top = top;
    this.bottom = top + Math.max(220, Math.round(width * 0.54));
    this.xScale = sweptScale([...swept]);
    const ends = points.flatMap(({ interval }) => interval ?? []);
    this.yScale = isShare
      ? shareScale()
      : valueScale(
          [...points, ...theory].map(({ y }) => y),
          ends,
          this.xScale,
        );
  }

  x(value: number): number {
    return this.left + INSET + this.xScale.share(value) * (this.right - this.left - 2 * INSET);
  }

  /** What lies below the axis is drawn at the frame. */
  y(value: number): number {
    return Math.min(this.bottom, this.bottom - INSET - this.yScale.share(value) * (this.bottom - this.top - 2 * INSET));
  }

  /** A log scale has no place for 0. */
  canShow({ y }: Point): boolean {
    return y > 0 || !this.yScale.isLog;
  }

  pathThrough(points: readonly Point[]): string {
    const steps = points
      .filter((point) => this.canShow(point))
      .map(({ x, y }) => `${this.x(x).toFixed(2)} ${this.y(y).toFixed(2)}`);
    return steps.length > 1 ? `M${steps.join('L')}` : '';
  }
}

function tickLabel(value: number, { ticks }: Scale): string {
  if (value >= 1e6) return `${given(value / 1e6)} M`;
  if (value >= 1e3 && (ticks.at(-1) as number) >= 1e5) return `${given(value / 1e3)} k`;
  return value > 0 && value < 1e-3 ? value.toExponential() : given(value);
}

function drawAxes(frame: Frame, { xTitle, yTitle }: Plot, { ink, grid }: Palette): SVGElement {
  const { left, right, top, bottom, xScale, yScale } = frame;
  const across = (values: readonly number[], length: number): string =>
    values.map((value) => `M${left} ${frame.y(value).toFixed(2)}h${length}`).join('');
  const up = (length: number): string =>
    xScale.ticks.map((value) => `M${frame.x(value).toFixed(2)} ${bottom}v${-length}`).join('');
  const middle = { 'text-anchor': 'middle' };
  return shape(
    'g',
    { class: 'axes' },
    shape('path', { d: across(yScale.ticks, right - left) + up(bottom - top), stroke: grid, 'stroke-width': 0.8 }),
    shape('path', {
      d: across(yScale.ticks, 6) + across(yScale.minorTicks, 3) + up(6),
      stroke: ink,
      'stroke-width': 0.8,
    }),
    shape('rect', {
      x: left,
      y: top,
      width: right - left,
      height: bottom - top,
      fill: 'none',
      stroke: ink,
      'stroke-width': 0.8,
    }),
    ...xScale.ticks.map((value) => shape('text', { x: frame.x(value), y: bottom + 17, ...middle }, given(value))),
    ...yScale.ticks.map((value) =>
      shape('text', { x: left - 6, y: frame.y(value), dy: '0.35em', 'text-anchor': 'end' }, tickLabel(value, yScale)),
    ),
    shape('text', { x: (left + right) / 2, y: bottom + 38, ...middle }, xTitle),
    shape('text', { transform: `translate(13 ${(top + bottom) / 2}) rotate(-90)`, ...middle }, yTitle),
  );
}

function drawSeries(frame: Frame, { label, points, theory }: Series, index: number, colour: string): SVGElement {
  const stroke = { fill: 'none', stroke: colour, 'stroke-width': 1.3 };
  const marks = points
    .filter((point) => frame.canShow(point))
    .map(({ x, y, interval }) => {
      const [at, low, high] = [frame.x(x), frame.y(interval?.[0] ?? y), frame.y(interval?.[1] ?? y)].map((each) =>
        Number(each.toFixed(2)),
      ) as [number, number, number];
      const range = interval ? ` (${interval.map(amount).join(' to ')})` : '';
      return shape(
        'g',
        { class: 'point' },
        shape('title', {}, `${label && `${label}, `}at ${given(x)}: ${amount(y)}${range}`),
        interval
          ? shape('path', {
              class: 'interval',
              d: `M${at} ${low}V${high}m-5 0h10M${at - 5} ${low}h10`,
              ...stroke,
              'stroke-width': 1,
            })
          : '',
        marker(index, at, frame.y(y), colour),
      );
    });
  // A line through the points would hide the theory that they lie on.
  const hasTheory = (theory.at(-1)?.x ?? -1) >= (points.at(-1)?.x ?? 0) && theory.length > 1;
  return shape(
    'g',
    { class: 'series' },
    shape('path', { class: 'theory', d: frame.pathThrough(theory), ...stroke, 'stroke-dasharray': THEORY_DASHES }),
    hasTheory ? '' : shape('path', { d: frame.pathThrough(points), ...stroke }),
    ...marks,
  );
}

/** `hidesZeros` tells whether some points are left out, as 0 on a log scale. */
export function drawPlot(plot: Plot, palette: Palette, width: number): { svg: SVGElement; hidesZeros: boolean } {
  const [legend, top] = drawLegend(plot, palette, width);
  const frame = new Frame(plot, width, top);
  const height = frame.bottom + MARGIN.bottom;
  const text = { 'font-family': FONT, 'font-size': FONT_SIZE, fill: palette.ink };
  const svg = shape(
    'svg',
    {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      role: 'img',
      'aria-label': `${plot.yTitle} against ${plot.xTitle}`,
      ...text,
    },
    legend,
    drawAxes(frame, plot, palette),
    ...plot.series.map((series, index) => drawSeries(frame, series, index, colourOf(palette, index))),
  );
  return { svg, hidesZeros: plot.series.some(({ points }) => !points.every((point) => frame.canShow(point))) };
}
