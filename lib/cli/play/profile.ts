// The flags of `play` that profile the game.
import { InputError } from '../../errors.js';
import type { GameResult } from '../../game/index.js';
import { profileTable } from '../../report/internal.js';
import { outputWidth } from '../output.js';
import { checkReportFiles, type ReportFiles } from '../report-files.js';

export interface ProfileFlags extends ReportFiles {
  readonly profile?: boolean;
  readonly events?: boolean;
  readonly json?: boolean;
}

/** Checks the flags, so that no game is played for a file that can't be written, and tells whether to profile. */
export function checkProfileFlags(flags: ProfileFlags): boolean {
  const { profile, trace, report, events, json } = flags;
  if (events && !json) throw new InputError('ERR_INVALID_OPTION', '--events needs --json');
  checkReportFiles(flags);
  return Boolean(profile || events || trace || report);
}

/** What follows the standings. */
export function profileLines({ profile }: GameResult): string[] {
  return profile === undefined ? [] : ['', ...profileTable(profile, outputWidth())];
}

/** The result without its events, which count as dropped. */
export function trimEvents(result: GameResult): GameResult {
  const { profile } = result;
  if (profile === undefined) return result;
  const droppedEvents = profile.droppedEvents + profile.events.length;
  const unrecorded = profile.threads.map(({ threadId }) => ({ threadId, startMs: 0, endMs: profile.elapsedMs }));
  return { ...result, profile: { ...profile, events: [], droppedEvents, unrecorded } };
}
