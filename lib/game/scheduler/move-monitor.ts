import type { Board } from '../players/board.js';
import { Activity, type GroupRecord } from '../players/group-record.js';

/** The longest time between two samples. */
const TICK_MS = 50;
/** A stall is reported only after this long, however short the move limit: a woken thread may wait for a core. */
const SHORTEST_STALL_MS = 2000;
/** Importing a module may mean compiling it, on many threads at once, so it gets at least this long. */
const SHORTEST_LOAD_MS = 30_000;

/** What the move monitor does about what it sees. */
export interface MonitorCallbacks {
  /** A group has run one move of this player's past the limit. */
  overran(group: number, player: number): void;
  /** Every group that is still in the game has been blocked for that long. Leave it out where that can't happen. */
  stalled?: ((forMs: number) => void) | undefined;
  /** Whether the groups wait for the main thread to choose a player, which is no stall. */
  isChoosing?(): boolean;
}

interface Watched {
  readonly record: GroupRecord;
  heartbeat: number;
  isLoading: boolean;
  runningMs: number;
  openQuestions: number;
  /** For how long it has not taken the answer to its last question, as when it loops without awaiting it. */
  unreadAnswerMs: number;
}

/**
 * Enforces the move time limit by sampling the groups' records, which costs a robot no clock reading. Time counts only
 * between samples that find a group running the same move, so one that only waits is never ended.
 */
export class MoveMonitor {
  readonly #board: Board;
  readonly #limitMs: number;
  readonly #callbacks: MonitorCallbacks;
  readonly #watched = new Map<number, Watched>();
  readonly #timer: NodeJS.Timeout | undefined;
  #stalledMs = 0;

  constructor(board: Board, limitMs: number, callbacks: MonitorCallbacks) {
    this.#board = board;
    this.#limitMs = limitMs;
    this.#callbacks = callbacks;
    // Each sample counts as one tick, however late it comes, so a suspended process or a busy main thread ends nobody.
    const tickMs = Math.max(1, Math.min(TICK_MS, Math.floor(limitMs / 10)));
    if (limitMs > 0) this.#timer = setInterval(() => this.#sample(tickMs), tickMs);
  }

  watch(group: number): void {
    const record = this.#board.group(group);
    this.#watched.set(group, {
      record,
      heartbeat: -1,
      isLoading: false,
      runningMs: 0,
      openQuestions: 0,
      unreadAnswerMs: 0,
    });
  }

  /** Stops timing a group until its question has its `answer`. */
  pauseUntil<Answer>(group: number, answer: Promise<Answer>): Promise<Answer> {
    const watched = this.#watched.get(group);
    if (watched === undefined) return answer;
    watched.openQuestions++;
    watched.unreadAnswerMs = 0;
    return answer.finally(() => watched.openQuestions--);
  }

  unwatch(group: number): void {
    this.#watched.delete(group);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #sample(tickMs: number): void {
    let isStalled = this.#watched.size > 0 && !this.#callbacks.isChoosing?.();
    for (const [group, watched] of this.#watched) {
      const { player, heartbeat, activity, isLoading } = watched.record;
      if (heartbeat !== watched.heartbeat || activity !== Activity.blocked) isStalled = false;
      if (heartbeat !== watched.heartbeat || isLoading !== watched.isLoading) watched.runningMs = 0;
      else if (activity === Activity.running) watched.runningMs += tickMs;
      if (activity === Activity.asking && watched.openQuestions === 0) watched.unreadAnswerMs += tickMs;
      watched.heartbeat = heartbeat;
      watched.isLoading = isLoading;
      const limitMs = isLoading ? Math.max(this.#limitMs, SHORTEST_LOAD_MS) : this.#limitMs;
      if (Math.max(watched.runningMs, watched.unreadAnswerMs) > limitMs) this.#callbacks.overran(group, player);
    }
    this.#stalledMs = isStalled ? this.#stalledMs + tickMs : 0;
    if (this.#stalledMs > Math.max(this.#limitMs, SHORTEST_STALL_MS)) this.#callbacks.stalled?.(this.#stalledMs);
  }
}
