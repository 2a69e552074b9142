import type { GameResult, Standing } from '../../game/index.js';
import { counted, figure, plainLine, wrap } from '../../text/index.js';
import { type Column, renderColumns } from './columns.js';

/** More of the audit's problems than this are left to `--json`. */
const PROBLEMS_SHOWN = 5;

/** On a narrower terminal the backpacks are listed below the table, where they can wrap. */
const NARROWEST_WITH_BACKPACKS = 60;

const COLUMNS: readonly Column<Standing>[] = [
  { title: 'Rank', cell: ({ rank }) => rank, isFigure: true },
  { title: 'Player', cell: ({ name }) => name },
  { title: 'Money', cell: ({ money }) => figure(money), isFigure: true },
  { title: 'Moves', cell: ({ moves }) => figure(moves), isFigure: true },
];
const STATUS: Column<Standing> = { title: 'Status', cell: ({ status }) => status };
const BACKPACK: Column<Standing> = {
  title: 'Backpack',
  cell: ({ items }) => items.map(({ name, value }) => `${name} (${figure(value)})`).join(', ') || 'empty',
};

function summary({ totalMoves, elapsedMs, standings, settings, cancelled }: GameResult): string {
  const threads = new Set(standings.map(({ threadId }) => threadId).filter((id) => id !== 0)).size;
  const time = elapsedMs < 1000 ? `${elapsedMs.toFixed(1)} ms` : `${(elapsedMs / 1000).toFixed(1)} s`;
  const moves = counted(totalMoves, 'move');
  return `${cancelled ? `Cancelled after ${moves}` : moves} on ${counted(threads, 'thread')} in ${time}${settings.clock === 'virtual' ? ' of virtual time' : ''}, seed ${settings.seed}.`;
}

function verdict({ audit }: GameResult): string[] {
  if (audit.ok) return ['Audit: clean. Every item and coin is accounted for.'];
  const shown = audit.problems.slice(0, PROBLEMS_SHOWN).map((problem) => `  ${plainLine(problem)}`);
  return [
    'Audit: FAILED.',
    ...shown,
    ...(audit.problems.length > PROBLEMS_SHOWN ? ['  and more, which --json lists'] : []),
  ];
}

/** The result list, winner first, then what went wrong, if anything did. */
export function renderStandings(result: GameResult, maxWidth?: number): string[] {
  const { standings } = result;
  const allFinished = standings.every(({ status }) => status === 'finished');
  const isNarrow = maxWidth !== undefined && maxWidth < NARROWEST_WITH_BACKPACKS;
  const columns = [...COLUMNS, ...(allFinished ? [] : [STATUS]), ...(isNarrow ? [] : [BACKPACK])];
  const carriers = isNarrow ? standings.filter(({ items }) => items.length > 0) : [];
  const notes = [
    ...carriers.map((standing) => plainLine(`${standing.name} carries ${BACKPACK.cell(standing)}.`)),
    ...standings.flatMap(({ name, error }) =>
      error === undefined ? [] : plainLine(`${name} failed: ${error.message}`),
    ),
    summary(result),
    ...verdict(result),
  ];
  return [...renderColumns(columns, standings, maxWidth), '', ...notes.map((note) => wrap(note, maxWidth))];
}
