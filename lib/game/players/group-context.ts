import type { Board } from './board.js';
import type { GameTime } from './game-time.js';
import type { GroupRecord } from './group-record.js';
import type { PlaySettings } from './group-task.js';
import type { OpeningLog } from './opening-log.js';
import type { SharedTerminal } from './shared-terminal.js';

/** What the players of one group share. */
export interface GroupContext {
  readonly settings: PlaySettings;
  readonly board: Board;
  readonly group: GroupRecord;
  readonly time: GameTime;
  readonly terminal: SharedTerminal;
  /** If waits for chests are told. */
  readonly openings: OpeningLog | undefined;
}
