import type { GameResult } from '../scheduler/result.js';
import type { Profile, Usage } from '../sync/profile.js';
import { counted } from '../text/counts.js';
import { plainLine } from '../text/plain-text.js';
import type { BlameMatrix, Excerpt, GameData, ReportData } from './html-data.js';
import { drawMap } from './html-map.js';
import { renderPage } from './html-shell.js';
import { packTimeline } from './html-timeline.js';
import bundle from './page.bundle.js';
import { describeBottleneck } from './profile-table.js';
import { type Names, namesOf, shortName } from './trace-events.js';
import { type ReportSource, readSource } from './trace-source.js';

/** A world can have 100,000 locks. Their rows would outweigh all the rest of the page. */
const MAX_ROWS = 2000;
const MAX_MATRIX_THREADS = 8;

function excerpt<From, Row>(all: readonly From[], toRow: (entry: From) => Row): Excerpt<Row> {
  return { rows: all.slice(0, MAX_ROWS).map(toRow), total: all.length };
}

/** Among the threads that waited, or made others wait, for longest. */
function blameMatrix({ threads, blame }: Profile, names: Names): BlameMatrix {
  const ids = threads
    .toSorted((a, b) => b.waitMs + b.causedWaitMs - (a.waitMs + a.causedWaitMs))
    .slice(0, MAX_MATRIX_THREADS)
    .map(({ threadId }) => threadId)
    .sort((a, b) => a - b);
  const waitMs = ids.map((holder) => {
    const caused = blame.filter((entry) => entry.holder === holder);
    return ids.map((waiter) => caused.reduce((sum, entry) => sum + (entry.waiter === waiter ? entry.waitMs : 0), 0));
  });
  return { threads: { rows: ids.map(names.thread), total: threads.length }, waitMs };
}

/** A bar has little room for a label, so there a chest's lock goes by the bare name of its place. */
function timelineNames(profile: Profile, game: GameResult | undefined): Names {
  const places = new Map<string | undefined, string>(game?.world.places.map(({ id, name }) => [id, name]));
  const locks = profile.locks.map((lock) => ({ ...lock, name: places.get(lock.place) ?? lock.name }));
  return namesOf({ ...profile, locks });
}

function summarise({ standings, totalMoves, settings, cancelled, audit }: GameResult): string {
  // A lock of the user's own is given by its URL, and a page that is passed around should not tell their folders.
  const lock = shortName(settings.lock.split('/').at(-1) as string);
  return [
    `${counted(standings.length, 'player')} made ${counted(totalMoves, 'move')}${cancelled ? ' before the game was cancelled' : ''}.`,
    `Lock: ${lock}. Schedule: ${settings.schedule}. Seed: ${settings.seed}. Audit: ${audit.ok ? 'clean' : 'FAILED'}.`,
  ].join(' ');
}

function gameData(game: GameResult, { locks }: Profile): GameData {
  return {
    summary: summarise(game),
    map: drawMap(game.world.places, locks),
    standings: excerpt(game.standings, ({ rank, name, money, moves, status, error, items }) => ({
      rank,
      name: shortName(name),
      money,
      moves,
      status: error === undefined ? status : plainLine(`${status}: ${error.message}`),
      backpack: shortName(items.map((item) => item.name).join(', ')) || 'empty',
    })),
  };
}

/**
 * One self-contained HTML page that works offline: the bottleneck, a timeline, the locks, who made whom wait and, for a
 * game, the map and the standings. Throws an `InputError` unless `source` is or has a profile.
 */
export function renderReport(source: ReportSource): string {
  const { profile, game } = readSource(source);
  const names = namesOf(profile);
  const total = (field: keyof Usage & keyof ReportData['totals']): number =>
    profile.locks.reduce((sum, lock) => sum + lock[field], 0);
  const data: ReportData = {
    bottleneck: describeBottleneck(profile),
    totals: { acquisitions: total('acquisitions'), contended: total('contended'), waitMs: total('waitMs') },
    timeline: packTimeline(profile, timelineNames(profile, game)),
    locks: excerpt(profile.locks, (lock) => ({ ...lock, name: names.lock(lock.id) })),
    threads: excerpt(profile.threads, (thread) => ({ ...thread, name: names.thread(thread.threadId) })),
    blame: excerpt(profile.blame, ({ holder, waiter, lock, waits, waitMs }) => ({
      holder: names.thread(holder),
      waiter: names.thread(waiter),
      lock: names.lock(lock),
      waits,
      waitMs,
    })),
    matrix: blameMatrix(profile, names),
    waits: profile.waits,
    ...(game && { game: gameData(game, profile) }),
  };
  return renderPage({ title: 'Lock contention report', bundle, data });
}
