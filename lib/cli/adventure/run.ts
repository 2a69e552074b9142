import type { Standing } from '../../game/index.js';
import { runAdventure } from '../../game/index.js';
import { listFiles, readSavedGame, worldFilesAmong } from '../../game/internal.js';
import { type Column, renderColumns } from '../../report/internal.js';
import { figure } from '../../text/index.js';
import { chooseWorld } from '../choose-world.js';
import { untilInterrupted } from '../interrupt.js';
import { complain, EXIT, outputWidth, printLines } from '../output.js';
import { quoteForShell } from '../quote.js';
import type { WorldFlags } from '../world-flags.js';

export interface AdventureFlags extends WorldFlags {
  readonly robots?: number;
  readonly list: boolean;
  readonly seed: number;
  readonly restore?: string;
}

const COLUMNS: readonly Column<Standing>[] = [
  { title: 'Player', cell: ({ name }) => name },
  { title: 'Money', cell: ({ money }) => figure(money), isFigure: true },
  { title: 'Carrying', cell: ({ items }) => items.map(({ name }) => name).join(', ') || 'nothing' },
];

/** Somebody who starts the game beside their own rooms file most likely expects to play that. */
async function mentionWorldHere(): Promise<void> {
  const names = await listFiles('.').catch(() => []);
  const name = worldFilesAmong(names).find(({ role }) => role === 'rooms')?.name;
  if (name === undefined) return;
  const command = `chestlock adventure --world ${quoteForShell(name)}`;
  complain('note', `this is the bundled world. To play ${name} in this folder: ${command}`);
}

/** Runs `chestlock adventure`. */
export async function adventure(flags: AdventureFlags, isSeedGiven: boolean): Promise<void> {
  const { robots, rules, restore } = flags;
  // The seed may deal the map, so a saved game's is needed before the world is.
  const seed = restore === undefined || isSeedGiven ? flags.seed : (await readSavedGame(restore)).saved.seed;
  const world = await chooseWorld(flags, seed);
  const list = flags.list && restore === undefined;
  if (flags.world === undefined && flags.places === undefined) await mentionWorldHere();
  await untilInterrupted(async (signal) => {
    const { game } = await runAdventure({ world, robots, list, seed, signal, rules, restore });
    if (game.standings.length > 1) printLines(['', ...renderColumns(COLUMNS, game.standings, outputWidth())]);
    const faults = [
      ...game.standings.flatMap(({ name, error }) => (error === undefined ? [] : `${name} failed: ${error.message}`)),
      ...game.audit.problems.map((problem) => `the audit failed: ${problem}`),
    ];
    for (const fault of faults) complain('error', fault);
    if (faults.length > 0) process.exitCode ??= EXIT.fault;
  });
}
