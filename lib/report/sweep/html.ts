// The page of a contention sweep.
import { InputError } from '../../errors.js';
import type { SweepSummary } from '../../game/index.js';
import { type Measure, predict } from '../../game/internal.js';
import { counted, figure, plainLine } from '../../text/index.js';
import { renderPage } from '../html/shell.js';
import { columnsOf } from './columns.js';
import { AXIS_TITLES, type Axis, type Curves, curvesOf, type MeasuredCell, measuredCells } from './curves.js';
import type { Plot, Point, SweepPageData } from './data.js';
import bundle from './page/main.ts?page';
import { verdictOf } from './verdict.js';

/** On the real clock, a shorter game is mostly its threads' waking up. */
const SHORTEST_GAME_MS = 20;

const PLOTS: readonly (Pick<Plot, 'id' | 'title' | 'yTitle' | 'caption'> & { measure: Measure })[] = [
  {
    id: 'throughput',
    measure: 'movesPerSecond',
    title: 'Throughput',
    yTitle: 'Moves a second',
    caption: 'Of all players together.',
  },
  {
    id: 'wait',
    measure: 'meanWaitMs',
    title: 'Waiting',
    yTitle: 'Mean wait for locks (ms a move)',
    caption: 'A move that finds its locks free counts as 0.',
  },
  {
    id: 'utilisation',
    measure: 'utilisation',
    title: 'The busiest lock',
    yTitle: 'Share of the time held',
    caption: 'The lock that is waited for longest.',
  },
  {
    id: 'fairness',
    measure: 'fairness',
    title: 'Fairness',
    yTitle: "Jain's index of moves",
    caption: '1 if all have made as many moves when the first player finishes.',
  },
];

/** The theory has a value for every number of players, and is drawn through them all. */
function theoryOf(cells: readonly MeasuredCell[], axis: Axis, measure: Measure): Point[] {
  if (measure !== 'movesPerSecond' && measure !== 'meanWaitMs') return [];
  const covered = cells.filter(({ theory }) => theory !== undefined);
  const [first, last] = [covered[0], covered.at(-1)];
  if (first === undefined || last === undefined) return [];
  if (axis !== 'players') return covered.map((cell) => ({ x: cell[axis], y: predict(cell.players, cell)[measure] }));
  const counts = Array.from({ length: last.players - first.players + 1 }, (_, step) => first.players + step);
  return counts.map((x) => ({ x, y: predict(x, first)[measure] }));
}

function plotsOf({ axis, curves }: Curves, { timing }: MeasuredCell): Plot[] {
  const plots = PLOTS.map(({ measure, ...texts }): Plot => {
    const series = curves.map(({ label, cells }) => ({
      label,
      points: cells.flatMap((cell) => {
        const y = cell[measure];
        return y === undefined ? [] : { x: cell[axis], y, interval: cell[`${measure}Interval`] };
      }),
      theory: theoryOf(cells, axis, measure),
    }));
    const isShare = measure === 'utilisation' || measure === 'fairness';
    const theoryName = timing === 'fixed' ? 'fixed-time formula' : 'mean value analysis';
    return { ...texts, xTitle: AXIS_TITLES[axis], isShare, theoryName, series };
  });
  return plots.filter(({ series }) => series.some(({ points }) => points.length > 0));
}

function describeMethod(cells: readonly MeasuredCell[], { shared }: Curves): string {
  const { clock, timing } = cells[0] as MeasuredCell;
  const seeds = cells.map((cell) => cell.seeds);
  const [fewest, most] = [Math.min(...seeds), Math.max(...seeds)];
  const strategies = new Set(cells.flatMap((cell) => cell.strategies.map(({ name }) => plainLine(name))));
  const isProfiled = cells.some(({ meanWaitMs }) => meanWaitMs !== undefined);
  return [
    clock === 'virtual'
      ? 'Virtual clock: each thread has a core, and caches, preemption and wake-ups cost nothing.'
      : `Real clock, after a warm-up${isProfiled ? ', with the profiler on' : ''}.`,
    `Setup: ${[...shared, `${timing} times`, `played by ${[...strategies].sort().join(', ')}`].join(', ')}.`,
    most === 1
      ? 'Each point is one seed, so it has no interval.'
      : `Each point is the mean of ${fewest < most ? `${figure(fewest)} to ` : ''}${counted(most, 'seed')}, with a bar for its 95% interval.`,
    'Figures are measured from when the first player has made a tenth of their moves until the first finishes.',
  ].join(' ');
}

function warningsOf({ missing, failedPlayers, failedAudits }: SweepSummary, cells: readonly MeasuredCell[]): string[] {
  const isBrief = cells.some(({ clock, meanElapsedMs = 0 }) => clock === 'real' && meanElapsedMs < SHORTEST_GAME_MS);
  return [
    missing > 0 && `The sweep lacks ${counted(missing, 'game')}.`,
    failedPlayers + failedAudits > 0 &&
      `${counted(failedPlayers, 'player')} and ${counted(failedAudits, 'audit')} failed, and their games are in these figures.`,
    isBrief &&
      `Some games took under ${SHORTEST_GAME_MS} ms, which is too short for threads to contend: give them more moves.`,
  ].filter((warning) => warning !== false);
}

/** One page that works offline: the curves, a sentence on each, and the table. Throws unless the games were timed. */
export function renderSweepPage(summary: SweepSummary): string {
  const cells = measuredCells(summary.cells);
  if (cells[0] === undefined) {
    const advice = 'play it under the schedule free, or on the virtual clock with a hold or think time';
    throw new InputError('ERR_INVALID_RESULTS', `this sweep has no throughput to draw: ${advice}`);
  }
  const curves = curvesOf(cells);
  const columns = columnsOf(cells);
  const data: SweepPageData = {
    verdicts: curves.curves.map((curve) => verdictOf(curve, curves.axis)),
    warnings: warningsOf(summary, cells),
    method: describeMethod(cells, curves),
    plots: plotsOf(curves, cells[0]),
    titles: columns.map(({ title }) => title),
    rows: [...new Set(curves.curves.flatMap((curve) => curve.cells))].map((cell) =>
      columns.map(({ value, text }) => [value(cell) ?? -1, plainLine(text(cell))] as const),
    ),
  };
  return renderPage({ title: 'Contention sweep', bundle, data });
}
