// Throughput against threads, a line for each entrant.
import { axis, chart } from '../../../lib/report/page/chart.js';
import { seriesColour } from '../../../lib/report/page/theme.js';
import type { CaseResult } from '../../result.js';
import { rate } from '../format.js';

const DASHES = [[], [8, 4], [2, 3], [10, 3, 2, 3]];
const HEIGHT = 340;
const LOGARITHMIC = 3;

/** `everyone` lists the entrants of all charts, so that each keeps its look from one to the next. */
export function curve(title: string, cases: readonly CaseResult[], everyone: readonly string[]): HTMLElement {
  const threads = cases.map((each) => each.curve?.threads ?? 0);
  const unit = `${cases[0]?.unit}/s`;
  const names = everyone.filter((name) => cases.some(({ rows }) => rows.some((row) => row.name === name)));
  const lines = names.map((name) => cases.map(({ rows }) => rows.find((row) => row.name === name)?.perSecond ?? null));
  const rates = lines.flat().filter((value) => value !== null);
  // Slow peers would lie flat on a linear axis.
  const isWide = Math.max(...rates) > 30 * Math.min(...rates);
  const label = (value: number | null): string =>
    value === null ? '' : rate(value).replace(/\.0+\b|(?<=\.\d)0\b/, '');
  const series = names.map((name) => {
    const index = everyone.indexOf(name);
    const stroke = (): string => seriesColour(index);
    return {
      label: name,
      stroke,
      width: 2,
      dash: DASHES[(index + Math.floor(index / 8)) % DASHES.length],
      points: { show: true, size: 7, fill: stroke },
      value: (_: unknown, value: number | null) => label(value),
    };
  });
  const options: Parameters<typeof chart>[1] = {
    height: HEIGHT,
    scales: {
      x: { time: false, distr: LOGARITHMIC, log: 2, range: [Math.min(...threads) / 1.1, Math.max(...threads) * 1.1] },
      y: isWide ? { distr: LOGARITHMIC } : { range: [0, Math.max(...rates) * 1.1] },
    },
    axes: [
      axis({ label: 'threads', splits: () => threads, filter: (_, splits) => splits }),
      axis({ label: isWide ? `${unit}, logarithmic` : unit, size: 60, values: (_, splits) => splits.map(label) }),
    ],
    series: [{ label: 'threads' }, ...series],
  };
  return chart(`${title}: ${unit} against threads`, options, [threads, ...lines]).box;
}
