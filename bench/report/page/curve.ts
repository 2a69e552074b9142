// Throughput against threads, a line for each entrant.
import type uPlot from 'uplot';
import { axis, chart, seriesColour } from '../../../lib/report/page/internal.js';
import type { CaseResult, Row } from '../../result.js';
import { rate } from '../format.js';
import { boundsOf } from './fastest.js';

const DASHES = [[], [8, 4], [2, 3], [10, 3, 2, 3]];
const HEIGHT = 340;
const LOGARITHMIC = 3;
/** In pixels, half the width of the ends of a margin's bar. */
const CAP = 3;
/** The entrants' points stand this many pixels apart, so that their bars don't hide one another. */
const SPACING = 4;
/** A margin can be many times its mean. The axis makes room for it up to this multiple of the highest mean. */
const HEADROOM = 1.5;

/** A line's points, each with a bar over its margin of error. An end that is beyond the axis has no cap. */
function drawPoints(
  plot: uPlot,
  threads: readonly number[],
  line: readonly (Row | undefined)[],
  stroke: string,
  offset: number,
): void {
  const { min = 0, max = 0 } = plot.scales.y as uPlot.Scale;
  const { ctx } = plot;
  const cap = CAP * devicePixelRatio;
  const yOf = (value: number): number => plot.valToPos(Math.min(Math.max(value, min), max), 'y', true);
  ctx.save();
  ctx.strokeStyle = stroke;
  ctx.fillStyle = stroke;
  ctx.lineWidth = 1.5 * devicePixelRatio;
  ctx.setLineDash([]);
  ctx.beginPath();
  for (const [at, row] of line.entries()) {
    if (row === undefined) continue;
    const x = plot.valToPos(threads[at] as number, 'x', true) + offset * devicePixelRatio;
    ctx.fillRect(x - cap, yOf(row.perSecond) - cap, 2 * cap, 2 * cap);
    const bounds = boundsOf(row);
    ctx.moveTo(x, yOf(bounds[0]));
    ctx.lineTo(x, yOf(bounds[1]));
    for (const bound of bounds.filter((each) => each >= min && each <= max)) {
      ctx.moveTo(x - cap, yOf(bound));
      ctx.lineTo(x + cap, yOf(bound));
    }
  }
  ctx.stroke();
  ctx.restore();
}

/** `everyone` lists the entrants of all charts, so that each keeps its look from one to the next. */
export function curve(title: string, cases: readonly CaseResult[], everyone: readonly string[]): HTMLElement {
  const threads = cases.map((each) => each.curve?.threads ?? 0);
  const unit = `${cases[0]?.unit}/s`;
  const names = everyone.filter((name) => cases.some(({ rows }) => rows.some((row) => row.name === name)));
  const lines = names.map((name) => cases.map(({ rows }) => rows.find((row) => row.name === name)));
  const points = lines.flat().filter((row) => row !== undefined);
  const rates = points.map(({ perSecond }) => perSecond);
  const top = 1.05 * Math.min(Math.max(...points.map((row) => boundsOf(row)[1])), HEADROOM * Math.max(...rates));
  // Slow peers would lie flat on a linear axis.
  const isWide = Math.max(...rates) > 30 * Math.min(...rates);
  const label = (value: number | null): string =>
    value === null ? '' : rate(value).replace(/\.0+\b|(?<=\.\d)0\b/, '');
  const series = names.map((name, at): uPlot.Series => {
    const line = lines[at] as (Row | undefined)[];
    const index = everyone.indexOf(name);
    const stroke = (): string => seriesColour(index);
    return {
      label: line.some((row) => row?.fault) ? `${name} (failed its check)` : name,
      stroke,
      width: 2,
      dash: DASHES[(index + Math.floor(index / 8)) % DASHES.length] as number[],
      points: { show: false },
      value: (_plot, value, _series, point) =>
        value === null ? '' : `${label(value)} ±${line[point ?? 0]?.marginPercent.toFixed(0)}%`,
    };
  });
  function drawAllPoints(plot: uPlot): void {
    for (const [at, name] of names.entries()) {
      // A press on the legend hides a line.
      if (!plot.series[at + 1]?.show) continue;
      const offset = SPACING * (at - (names.length - 1) / 2);
      drawPoints(plot, threads, lines[at] ?? [], seriesColour(everyone.indexOf(name)), offset);
    }
  }
  const options: Parameters<typeof chart>[1] = {
    height: HEIGHT,
    cursor: { drag: { x: false }, y: false },
    hooks: { draw: [drawAllPoints] },
    scales: {
      x: { time: false, distr: LOGARITHMIC, log: 2, range: [Math.min(...threads) / 1.25, Math.max(...threads) * 1.25] },
      y: isWide ? { distr: LOGARITHMIC } : { range: [0, top] },
    },
    axes: [
      axis({ label: 'threads', splits: () => threads, filter: (_, splits) => splits }),
      axis({
        label: `${unit}${isWide ? ', logarithmic' : ''} (higher is better)`,
        size: 60,
        values: (_, splits) => splits.map(label),
      }),
    ],
    series: [{ label: 'threads' }, ...series],
  };
  const values = lines.map((line) => line.map((row) => row?.perSecond ?? null));
  return chart(`${title}: ${unit} against threads`, options, [threads, ...values]).box;
}
