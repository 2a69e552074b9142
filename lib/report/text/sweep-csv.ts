import type { CellSummary, SweepSummary } from '../../game/index.js';
import { MEASURES } from '../../game/internal.js';
import { asText, csvLine } from '../../text/index.js';

const COLUMNS = [
  ...(['players', 'lock', 'name', 'winRate', 'winLow', 'winHigh', 'meanMoney', 'moneyLow', 'moneyHigh'] as const),
  ...(['seeds', 'games', 'wins', 'ties', 'failures', 'failedAudits', 'meanElapsedMs'] as const),
  ...(['missing', 'sweep', 'format'] as const),
];

/** A contention sweep's further columns, by title. */
function contentionOf(cell: CellSummary): [string, string | number | undefined][] {
  const { holdMs, thinkMs, places, threads, timing, clock, busiestLock, theory } = cell;
  return Object.entries({
    ...{ holdMs, thinkMs, places, threads, timing, clock },
    ...Object.fromEntries(
      MEASURES.flatMap((measure) => {
        const [low, high] = cell[`${measure}Interval`] ?? [];
        return [
          [measure, cell[measure]],
          [`${measure}Low`, low],
          [`${measure}High`, high],
        ];
      }),
    ),
    busiestLock: busiestLock && asText(busiestLock),
    theoryMovesPerSecond: theory?.movesPerSecond,
    theoryMeanWaitMs: theory?.meanWaitMs,
  });
}

/** A row for each strategy in each cell. Every row names its sweep, so that the summaries of several can be joined. */
export function renderSweepCsv({ cells, missing, sweep, format }: SweepSummary): string {
  const isContention = cells.some(({ clock }) => clock !== undefined);
  const moreOf = (cell?: CellSummary): ReturnType<typeof contentionOf> =>
    cell && isContention ? contentionOf(cell) : [];
  const rows = cells.flatMap((cell) =>
    cell.strategies.map((strategy) => {
      const [winLow, winHigh] = strategy.winInterval;
      const [moneyLow, moneyHigh] = strategy.moneyInterval ?? [];
      const names = { lock: asText(cell.lock), name: asText(strategy.name) };
      const row = { ...cell, ...strategy, ...names, winLow, winHigh, moneyLow, moneyHigh, missing, sweep, format };
      return [...COLUMNS.map((column) => row[column] ?? ''), ...moreOf(cell).map(([, value]) => value ?? '')];
    }),
  );
  const titles = [...COLUMNS, ...moreOf(cells[0]).map(([title]) => title)];
  return [titles, ...rows].map((row) => `${csvLine(row)}\r\n`).join('');
}
