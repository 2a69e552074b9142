import { type Column, renderColumns } from '../report/columns.js';
import type { Standing } from '../scheduler/result.js';
import { runAdventure } from '../scheduler/run-adventure.js';
import { figure } from '../text/counts.js';
import { untilInterrupted } from './interrupt.js';
import { complain, EXIT, outputWidth, printLines } from './output.js';
import { chooseWorld, type WorldFlags } from './world-flags.js';

export interface AdventureFlags extends WorldFlags {
  readonly robots?: number;
  readonly list: boolean;
  readonly seed: number;
}

const COLUMNS: readonly Column<Standing>[] = [
  { title: 'Player', cell: ({ name }) => name },
  { title: 'Money', cell: ({ money }) => figure(money), isFigure: true },
  { title: 'Carrying', cell: ({ items }) => items.map(({ name }) => name).join(', ') || 'nothing' },
];

/** Runs `chestlock adventure`. */
export async function adventure(flags: AdventureFlags): Promise<void> {
  const { robots = 0, list, seed, rules } = flags;
  const world = await chooseWorld(flags, seed);
  await untilInterrupted(async (signal) => {
    const { game } = await runAdventure({ world, robots, list, seed, signal, ...(rules !== undefined && { rules }) });
    if (robots > 0) printLines(['', ...renderColumns(COLUMNS, game.standings, outputWidth())]);
    const faults = [
      ...game.standings.flatMap(({ name, error }) => (error === undefined ? [] : `${name} failed: ${error.message}`)),
      ...game.audit.problems.map((problem) => `the audit failed: ${problem}`),
    ];
    for (const fault of faults) complain('error', fault);
    if (faults.length > 0) process.exitCode ??= EXIT.fault;
  });
}
