import type { GameResult } from '../../game/index.js';
import type { Profile } from '../../sync/index.js';
import { counted, figure, plainLine } from '../../text/index.js';
import bundle from '../page/main.ts?page';
import { bottleneckOf } from '../text/bottleneck.js';
import { clockNotes, isHoldEstimated, totalOf } from '../text/findings.js';
import { namesOf, shortName } from '../trace/events.js';
import { type ReportSource, readSource } from '../trace/source.js';
import type { Excerpt, GameData, ReportData } from './data.js';
import { drawMap } from './map.js';
import { type LockNumbering, Numbering } from './numbering.js';
import { packRun } from './run.js';
import { renderPage } from './shell.js';

/** A world can have 100,000 locks. Their rows would outweigh all the rest of the page. */
const MAX_ROWS = 2000;
const MAX_ITEMS = 20;

function excerpt<From, Row>(all: readonly From[], toRow: (entry: From) => Row): Excerpt<Row> {
  return { rows: all.slice(0, MAX_ROWS).map(toRow), total: all.length };
}

function describeBackpack(items: readonly { readonly name: string }[]): string {
  const named = items.slice(0, MAX_ITEMS).map(({ name }) => shortName(name));
  const rest = items.length > MAX_ITEMS ? ` and ${figure(items.length - MAX_ITEMS)} more` : '';
  return named.join(', ') + rest || 'empty';
}

function summarise({ standings, totalMoves, settings, cancelled, audit }: GameResult): string {
  // A lock of the user's own is given by its URL, and a page that is passed around should not tell their folders.
  const lock = shortName(settings.lock.split('/').at(-1) as string);
  return [
    `${counted(standings.length, 'player')} made ${counted(totalMoves, 'move')}${cancelled ? ' before the game was cancelled' : ''}.`,
    `Lock: ${lock}. Schedule: ${settings.schedule}. Clock: ${settings.clock === 'virtual' ? 'virtual' : 'real'}. Seed: ${settings.seed}. Audit: ${audit.ok ? 'clean' : 'FAILED'}.`,
  ].join(' ');
}

function gameData(game: GameResult, { locks }: Profile, numbering: LockNumbering): GameData {
  return {
    summary: summarise(game),
    map: drawMap(game.world.places, locks, numbering),
    standings: excerpt(game.standings, ({ rank, name, money, moves, status, error, items }) => ({
      rank,
      name: shortName(name),
      money,
      moves,
      status: error === undefined ? status : plainLine(`${status}: ${error.message}`),
      backpack: describeBackpack(items),
    })),
  };
}

/**
 * One self-contained HTML page that works offline: the bottleneck, a timeline, the locks, who made whom wait and, for a
 * game, the map and the standings. Throws an `InputError` unless `source` is or has a profile.
 *
 * @example
 * const profiler = startProfile();
 * await work();
 * writeFileSync('report.html', renderReport(profiler.stop()));
 */
export function renderReport(source: ReportSource): string {
  const { profile, game } = readSource(source);
  const names = namesOf(profile);
  const numbering: LockNumbering = new Numbering();
  const threads = profile.threads.toSorted((a, b) => b.causedWaitMs - a.causedWaitMs || b.waitMs - a.waitMs);
  const data: ReportData = {
    bottleneck: bottleneckOf(profile),
    notes: clockNotes(profile),
    totals: {
      acquisitions: totalOf(profile.locks, 'acquisitions'),
      contended: totalOf(profile.locks, 'contended'),
      waitMs: totalOf(profile.locks, 'waitMs'),
    },
    hasCauses: profile.sites !== undefined,
    locks: excerpt(profile.locks, (lock) => ({
      ...lock,
      isHoldEstimated: isHoldEstimated(profile, lock),
      name: names.lock(lock.id),
      lock: numbering.positionOf(lock.id),
    })),
    threads: excerpt(threads, (thread) => ({
      ...thread,
      isHoldEstimated: isHoldEstimated(profile, thread),
      name: names.thread(thread.threadId),
    })),
    ...(game && { game: gameData(game, profile, numbering) }),
    // Last, since it lists the locks that the other parts have numbered.
    run: packRun(profile, game?.world.places ?? [], numbering),
  };
  return renderPage({ title: 'Lock contention report', bundle, data });
}
