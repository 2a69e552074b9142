import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../errors.js';
import type { PlayerOptions, SweepFormat, SweepGame, SweepOptions, SweepSummary } from '../../game/index.js';
import { mergeSweeps, sweep } from '../../game/index.js';
import { DEFAULT_WORLD_SEED, formatFor, LAYOUTS } from '../../game/internal.js';
import { renderSweepCsv, renderSweepPage, renderSweepSummary } from '../../report/internal.js';
import { counted } from '../../text/index.js';
import { chooseWorld } from '../choose-world.js';
import { divertLogs } from '../divert-logs.js';
import { untilInterrupted } from '../interrupt.js';
import { complain, EXIT, finishBeforeExit, outputWidth, printJson, printLines } from '../output.js';
import { startProgress } from '../progress.js';
import { checkWritable, writeFlagFile } from '../report-files.js';
import type { WorldFlags } from '../world-flags.js';

export interface SweepFlags extends Omit<WorldFlags, 'places'>, Omit<SweepOptions, 'world' | 'rules'> {
  readonly places?: number[];
  readonly holdMs?: number[];
  readonly thinkMs?: number[];
  readonly html?: string;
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
  const { strategy = [], player = [], robots, lock, worldSeed = DEFAULT_WORLD_SEED, html, ...rest } = flags;
  const {
    world: _world,
    places: sizes = [undefined],
    exits: _exits,
    strict: _strict,
    json: _json,
    summaryCsv: _csv,
    ...passedOn
  } = rest;
  const strategies = [...strategy, ...player];
  const world = await Promise.all(sizes.map((places) => chooseWorld({ ...flags, places }, worldSeed)));
  // A page is about contention, and names the lock that is to blame.
  const forPage = html === undefined ? {} : ({ schedule: 'free', profile: true } as const);
  return {
    ...forPage,
    ...passedOn,
    ...(strategies.length > 0 && { strategies }),
    playerCounts: robots,
    locks: lock,
    world,
  };
}

/** Prints games to stdout, no faster than they are read. */
function gamePrinter(format: SweepFormat | undefined): (game: SweepGame) => Promise<void> {
  const layout = LAYOUTS[formatFor(format)];
  let isFirst = true;
  let drained: Promise<unknown> | undefined;
  return async (game) => {
    const hasRoom = process.stdout.write((isFirst ? layout.header(game) : '') + layout.encode(game));
    isFirst = false;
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

function warn(
  { missing, duplicates, firstFault, cells }: SweepSummary,
  { merge, out, summaryCsv, profile }: SweepFlags,
): void {
  if (
    profile &&
    cells.some(({ movesPerSecond, meanWaitMs }) => movesPerSecond !== undefined && meanWaitMs === undefined)
  ) {
    complain('warning', 'the stored games were not profiled: for their waits, raise --seeds or choose another file');
  }
  // The other forms of the summary have a place for it.
  if (summaryCsv && firstFault) complain('warning', `in game ${firstFault.game}, ${firstFault.message}`);
  if (duplicates > 0)
    complain('warning', `left out ${counted(duplicates, 'repeat')} of games that were counted already`);
  if (missing === 0) return;
  const games = counted(missing, 'game');
  if (merge) complain('warning', `${games} missing: the sweep is unfinished, or a shard was left out`);
  else complain('warning', `interrupted with ${games} to go${out === undefined ? '' : '; the same command resumes'}`);
}

/** Sees that nothing is played for a page that can't be drawn or written, and that no results are written over. */
function checkPage(html: string, { out, merge = [], clock, holdMs = [], thinkMs = [] }: SweepFlags): void {
  if (clock === 'virtual' && ![...holdMs, ...thinkMs].some((ms) => ms > 0)) {
    const cause = 'on the virtual clock a game takes no time without --hold-ms or --think-ms';
    throw new InputError('ERR_INVALID_OPTION', `--html would have no throughput to draw: ${cause}`);
  }
  const path = checkWritable('html', html);
  for (const file of [...merge, ...(out === undefined ? [] : [String(out)])]) {
    if (existsSync(file) ? realpathSync(file) !== path : resolve(file) !== resolve(html)) continue;
    throw new InputError('ERR_INVALID_OPTION', `--html needs a file of its own, and "${html}" is that of the games`);
  }
}

async function writePage(file: string, summary: SweepSummary): Promise<void> {
  // It was interrupted before any cell had a whole seed, and has said so.
  if (summary.cells.length === 0) return;
  await writeFlagFile('html', file, renderSweepPage(summary));
}

/** Runs `chestlock sweep`. */
export async function runSweep(flags: SweepFlags): Promise<void> {
  const { merge, out, format, json, summaryCsv, html } = flags;
  const printsGames = merge === undefined && out === undefined && html === undefined && !json && !summaryCsv;
  if (format !== undefined && out === undefined && !printsGames) {
    throw new InputError(
      'ERR_INVALID_OPTION',
      '--format is that of the games, so here it needs --out; for the summary use --json or --summary-csv',
    );
  }
  if (html !== undefined) checkPage(html, flags);
  const summary = merge ? await mergeSweeps(merge, { out, format }) : await play(flags, printsGames);
  if (json) printJson(summary);
  else if (summaryCsv) process.stdout.write(renderSweepCsv(summary));
  else if (printsGames)
    process.stderr.write(`${renderSweepSummary(summary, process.stderr.columns || undefined).join('\n')}\n`);
  else printLines(renderSweepSummary(summary, outputWidth()));
  warn(summary, flags);
  if (summary.firstFault !== undefined || summary.missing > 0) process.exitCode ??= EXIT.fault;
  if (html !== undefined) await finishBeforeExit(writePage(html, summary));
}
