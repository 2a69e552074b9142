import { once } from 'node:events';
import { InputError } from '../errors.js';
import { renderSweepCsv } from '../report/sweep-csv.js';
import { renderSweepSummary } from '../report/sweep-summary.js';
import type { PlayerOptions } from '../scheduler/options.js';
import { formatFor, LAYOUTS } from '../scheduler/sweep/files/formats.js';
import type { SweepGame } from '../scheduler/sweep/game.js';
import { mergeSweeps } from '../scheduler/sweep/merge.js';
import type { SweepFormat, SweepOptions } from '../scheduler/sweep/options.js';
import type { SweepSummary } from '../scheduler/sweep/summary.js';
import { sweep } from '../scheduler/sweep/sweep.js';
import { counted } from '../text/counts.js';
import { DEFAULT_WORLD_SEED } from '../world-files/generate-world.js';
import { divertLogs } from './divert-logs.js';
import { untilInterrupted } from './interrupt.js';
import { complain, EXIT, outputWidth, printJson, printLines } from './output.js';
import { startProgress } from './progress.js';
import { chooseWorld, type WorldFlags } from './world-flags.js';

export interface SweepFlags extends WorldFlags, Omit<SweepOptions, 'world' | 'rules'> {
  readonly strategy?: string[];
  readonly player?: PlayerOptions[];
  readonly robots?: number[];
  readonly lock?: string[];
  readonly worldSeed?: number;
  readonly json?: boolean;
  readonly summaryCsv?: boolean;
  readonly merge?: string[];
}

async function toOptions(flags: SweepFlags): Promise<SweepOptions> {
  const { strategy = [], player = [], robots, lock, worldSeed = DEFAULT_WORLD_SEED, ...rest } = flags;
  const {
    world: _world,
    places: _places,
    exits: _exits,
    strict: _strict,
    json: _json,
    summaryCsv: _csv,
    ...passedOn
  } = rest;
  const strategies = [...strategy, ...player];
  const world = await chooseWorld(flags, worldSeed);
  return { ...passedOn, ...(strategies.length > 0 && { strategies }), playerCounts: robots, locks: lock, world };
}

/** Prints games to stdout, no faster than they are read. */
function gamePrinter(format: SweepFormat | undefined): (game: SweepGame) => Promise<void> {
  const layout = LAYOUTS[formatFor(format)];
  let { header } = layout;
  let drained: Promise<unknown> | undefined;
  return async (game) => {
    const hasRoom = process.stdout.write(header + layout.encode(game));
    header = '';
    if (hasRoom) return;
    drained ??= once(process.stdout, 'drain');
    await drained;
    drained = undefined;
  };
}

async function play(flags: SweepFlags, printsGames: boolean): Promise<SweepSummary> {
  divertLogs();
  const options = await toOptions(flags);
  const print = printsGames ? gamePrinter(flags.format) : undefined;
  const progress = startProgress('games');
  const onGame: SweepOptions['onGame'] = (game, { done, total }) => {
    progress.update(done, total);
    if (print && process.stdout.isTTY) progress.clear();
    return print?.(game);
  };
  return untilInterrupted((signal) => sweep({ ...options, onGame, signal })).finally(progress.stop);
}

function warn({ missing, duplicates, firstFault }: SweepSummary, { merge, out, summaryCsv }: SweepFlags): void {
  // The other forms of the summary have a place for it.
  if (summaryCsv && firstFault) complain('warning', `in game ${firstFault.game}, ${firstFault.message}`);
  if (duplicates > 0)
    complain('warning', `left out ${counted(duplicates, 'repeat')} of games that were counted already`);
  if (missing === 0) return;
  const games = counted(missing, 'game');
  if (merge) complain('warning', `${games} missing: the sweep is unfinished, or a shard was left out`);
  else complain('warning', `interrupted with ${games} to go${out === undefined ? '' : '; the same command resumes'}`);
}

/** Runs `chestlock sweep`. */
export async function runSweep(flags: SweepFlags): Promise<void> {
  const { merge, out, format, json, summaryCsv } = flags;
  const printsGames = merge === undefined && out === undefined && !json && !summaryCsv;
  if (format !== undefined && out === undefined && !printsGames) {
    throw new InputError(
      'ERR_INVALID_OPTION',
      '--format is that of the games, so here it needs --out; for the summary use --json or --summary-csv',
    );
  }
  const summary = merge ? await mergeSweeps(merge, { out, format }) : await play(flags, printsGames);
  if (json) printJson(summary);
  else if (summaryCsv) process.stdout.write(renderSweepCsv(summary));
  else if (printsGames)
    process.stderr.write(`${renderSweepSummary(summary, process.stderr.columns || undefined).join('\n')}\n`);
  else printLines(renderSweepSummary(summary, outputWidth()));
  warn(summary, flags);
  if (summary.firstFault !== undefined || summary.missing > 0) process.exitCode ??= EXIT.fault;
}
