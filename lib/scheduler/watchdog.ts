import type { Board } from '../players/board.js';
import { Activity, type SeatRecord } from '../players/seat-record.js';

/** The longest time between two looks. */
const TICK_MS = 50;
/** A stall is believed only after this long, however short the move limit: a woken thread may wait for a core. */
const SHORTEST_STALL_MS = 2000;
/** Importing a module may mean compiling it, on many threads at once, so it gets at least this long. */
const SHORTEST_LOAD_MS = 30_000;

/** What the watchdog does about what it sees. */
export interface Alarms {
  /** A seat has run one move of this player's past the limit. */
  overran(seat: number, player: number): void;
  /** Every seat that is still in the game has been blocked for that long. Leave it out where that can't happen. */
  stalled?: ((forMs: number) => void) | undefined;
  /** Whether the seats wait for the main thread to choose a player, which is no stall. */
  isChoosing?(): boolean;
}

interface Watched {
  readonly record: SeatRecord;
  beat: number;
  isLoading: boolean;
  runningMs: number;
  openQuestions: number;
  /** For how long it has not taken the answer to its last question, as when it loops without awaiting it. */
  unheardMs: number;
}

/**
 * Enforces the move time limit by sampling the seats' records, which costs a robot no clock reading. Time counts only
 * between looks that find a seat running the same move, so one that only waits is never ended.
 */
export class Watchdog {
  readonly #board: Board;
  readonly #limitMs: number;
  readonly #alarms: Alarms;
  readonly #watched = new Map<number, Watched>();
  readonly #timer: NodeJS.Timeout | undefined;
  #stalledMs = 0;

  constructor(board: Board, limitMs: number, alarms: Alarms) {
    this.#board = board;
    this.#limitMs = limitMs;
    this.#alarms = alarms;
    // Each look counts as one tick, however late it comes, so a suspended process or a busy main thread ends nobody.
    const tickMs = Math.max(1, Math.min(TICK_MS, Math.floor(limitMs / 10)));
    if (limitMs > 0) this.#timer = setInterval(() => this.#look(tickMs), tickMs);
  }

  watch(seat: number): void {
    const record = this.#board.seat(seat);
    this.#watched.set(seat, { record, beat: -1, isLoading: false, runningMs: 0, openQuestions: 0, unheardMs: 0 });
  }

  /** Excuses a seat's wait until its question has its `answer`. */
  excuse<Answer>(seat: number, answer: Promise<Answer>): Promise<Answer> {
    const watched = this.#watched.get(seat);
    if (watched === undefined) return answer;
    watched.openQuestions++;
    watched.unheardMs = 0;
    return answer.finally(() => watched.openQuestions--);
  }

  unwatch(seat: number): void {
    this.#watched.delete(seat);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #look(tickMs: number): void {
    let isStalled = this.#watched.size > 0 && !this.#alarms.isChoosing?.();
    for (const [seat, watched] of this.#watched) {
      const { player, beat, activity, isLoading } = watched.record;
      if (beat !== watched.beat || activity !== Activity.blocked) isStalled = false;
      if (beat !== watched.beat || isLoading !== watched.isLoading) watched.runningMs = 0;
      else if (activity === Activity.running) watched.runningMs += tickMs;
      if (activity === Activity.asking && watched.openQuestions === 0) watched.unheardMs += tickMs;
      watched.beat = beat;
      watched.isLoading = isLoading;
      const limitMs = isLoading ? Math.max(this.#limitMs, SHORTEST_LOAD_MS) : this.#limitMs;
      if (Math.max(watched.runningMs, watched.unheardMs) > limitMs) this.#alarms.overran(seat, player);
    }
    this.#stalledMs = isStalled ? this.#stalledMs + tickMs : 0;
    if (this.#stalledMs > Math.max(this.#limitMs, SHORTEST_STALL_MS)) this.#alarms.stalled?.(this.#stalledMs);
  }
}
