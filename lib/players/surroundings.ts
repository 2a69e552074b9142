import type { Board } from './board.js';
import type { SeatRecord } from './seat-record.js';
import type { PlaySettings } from './seat-task.js';
import type { SharedTerminal } from './shared-terminal.js';

/** What the players of one seat share. */
export interface Surroundings {
  readonly settings: PlaySettings;
  readonly board: Board;
  readonly seat: SeatRecord;
  readonly terminal: SharedTerminal;
}
