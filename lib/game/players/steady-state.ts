// The part of a game in which all its players are under way: from when the first has made a tenth of their moves, until
// the first leaves. Before it they all arrive at once, and after it there are fewer of them, so only this part tells how
// that many players contend.
import type { Board } from './board.js';
import type { GameTime } from './game-time.js';
import type { GroupRecord } from './group-record.js';

/** The two ends of the steady state. */
export const enum Edge {
  start,
  end,
}

/** The totals at one edge, as doubles. */
const enum Total {
  timeMs,
  moves,
  /** Of each player's moves. */
  squares,
  waitedMs,
  size,
}

/** A group's `waitTimes`. */
const enum WaitTime {
  /** Of its finished waits. */
  totalMs,
  /** Minus 1 minus the start of the wait that it is in, or else 0. */
  since,
  /** Of those that began in the steady state. */
  longestMs,
}

export interface SteadyState {
  readonly elapsedMs: number;
  readonly moves: number;
  /** For the world's locks, by all players. Only a profiled game times waits. */
  readonly waitedMs: number;
  readonly longestWaitMs: number;
  /** Jain's index of the moves that the players had made by its end. */
  readonly fairness: number;
}

/** Call it before play. Other games are spared the branch in mid-game, which makes V8 compile the move afresh. */
export function askForSteadyState({ steadyStateWords }: Board): void {
  steadyStateWords.set([1, 1]);
}

/** A player who has made this many of their `moves` starts the steady state. It is -1 if there is none to note. */
export function warmUpMoves({ steadyStateWords }: Board, moves: number): number {
  // Everybody's first move is part of the rush.
  return steadyStateWords[Edge.start] === 1 ? Math.max(2, Math.ceil(moves / 10)) : -1;
}

/** The board's words for this: one for each edge, 1 while it is yet to be noted, and then the totals at each. */
function recordOf({ steadyStateWords: words }: Board): { isDue: Int32Array; totals: Float64Array } {
  return { isDue: words, totals: new Float64Array(words.buffer, words.byteOffset + 8, 2 * Total.size) };
}

function waitTimesOf(board: Board): Float64Array[] {
  return Array.from({ length: board.handle.groups }, (_, group) => board.group(group).waitTimes);
}

/** Times one thread's waits for the world's locks. */
export class WaitTimer {
  readonly #isDue: Int32Array;
  readonly #times: Float64Array;
  readonly #time: GameTime;
  #isSteady = false;

  constructor(board: Board, record: GroupRecord, time: GameTime) {
    this.#isDue = board.steadyStateWords;
    this.#times = record.waitTimes;
    this.#time = time;
    // A dead thread may have left its wait open.
    this.#times[WaitTime.since] = 0;
  }

  begin(): void {
    this.#isSteady = this.#isDue[Edge.start] === 0 && this.#isDue[Edge.end] === 1;
    this.#times[WaitTime.since] = -1 - this.#time.now();
  }

  end(): void {
    const times = this.#times;
    const waitMs = this.#time.now() + (times[WaitTime.since] as number) + 1;
    // In this order, and read in the other, a wait is never counted twice.
    times[WaitTime.since] = 0;
    (times[WaitTime.totalMs] as number) += waitMs;
    if (this.#isSteady) times[WaitTime.longestMs] = Math.max(times[WaitTime.longestMs] as number, waitMs);
  }
}

/** Notes the totals at an edge, unless another player has. */
export function noteEdge(board: Board, edge: Edge, time: GameTime): void {
  if (board.steadyStateWords[edge] === 0) return;
  const { isDue, totals } = recordOf(board);
  if (Atomics.exchange(isDue, edge, 0) === 0) return;
  const timeMs = time.now();
  let [moves, squares, waitedMs] = [0, 0, 0];
  for (let player = 0; player < board.handle.players; player++) {
    const made = board.movesOf(player);
    moves += made;
    squares += made * made;
  }
  for (const times of waitTimesOf(board)) {
    // A starving player's wait must count, though it has not ended.
    waitedMs += times[WaitTime.totalMs] as number;
    const since = times[WaitTime.since] as number;
    if (since !== 0) waitedMs += Math.max(0, timeMs + since + 1);
  }
  totals.set([timeMs, moves, squares, waitedMs], edge * Total.size);
}

/** Of a game that is at rest. There is none if a player left too soon, or no time passed. */
export function steadyStateOf(board: Board): SteadyState | undefined {
  const { totals } = recordOf(board);
  const at = (edge: Edge, total: Total): number => totals[edge * Total.size + total] as number;
  const gain = (total: Total): number => at(Edge.end, total) - at(Edge.start, total);
  if (at(Edge.start, Total.moves) === 0 || gain(Total.moves) <= 0 || gain(Total.timeMs) <= 0) return undefined;
  return {
    elapsedMs: gain(Total.timeMs),
    moves: gain(Total.moves),
    waitedMs: Math.max(0, gain(Total.waitedMs)),
    longestWaitMs: Math.max(...waitTimesOf(board).map((times) => times[WaitTime.longestMs] as number)),
    fairness: at(Edge.end, Total.moves) ** 2 / (board.handle.players * at(Edge.end, Total.squares)),
  };
}
