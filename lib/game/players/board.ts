// The board holds a game's scheduling state: its phase, whose turn it is, and a record for each player and each group.
// A group is the players that one thread runs. All of this is in shared memory, so a player outlives a dead thread.
import { RANDOM_WORDS, SeededRandom } from '../../random.js';
import { clock } from '../../threads/index.js';
import { GroupRecord, GroupWord, NOBODY } from './group-record.js';

const enum GameWord {
  /** A `Phase`. Sleeping threads wait on it, so that a stop wakes them. */
  phase = 0,
  /** f64: when play began, by `clock()`. */
  startMs = 2,
  /** See steady-state.ts. */
  steadyState = 8,
  /** A player's index, or `NOBODY`. Changed by compare-and-swap. */
  turn = 32,
  /** The main thread's wake-up counter: incremented, and notified, to make it read `turn` again. */
  mainWakeCount,
  size = 64,
}

/** Written by the player's thread, and by main only once that has exited. */
const enum PlayerWord {
  status,
  moves,
  /** Fixed. */
  group,
  /** Node's `threadId`. */
  thread,
  /** The four words of the player's random generator. */
  random,
  /** Padded against false sharing: adjacent records are written on every move, by different threads. */
  size = 32,
}

const enum Phase {
  preparing,
  playing,
  stopped,
}

export const enum Status {
  playing,
  finished,
  quit,
  failed,
}

export interface BoardHandle {
  readonly buffer: SharedArrayBuffer;
  readonly groups: number;
  readonly players: number;
  /** The player without whom the game can't go on: in an adventure, the adventurer. */
  readonly mainPlayer?: number | undefined;
}

/** Lets a player make moves back to back, for as long as nothing has to happen between them. */
export class MoveRun {
  /** The run goes on while the player has made fewer moves than this. So 0 ends it with the present move. */
  until = 0;
  private readonly words: Int32Array;
  private readonly movesAt: number;
  private readonly heartbeatAt: number;

  constructor(words: Int32Array, movesAt: number, heartbeatAt: number) {
    this.words = words;
    this.movesAt = movesAt;
    this.heartbeatAt = heartbeatAt;
  }

  /** Counts the move that has ended and notes that the next begins, unless the run is over or the game is stopped. */
  goesOn(): boolean {
    const { words, movesAt } = this;
    const moves = words[movesAt] as number;
    if (moves >= this.until || words[GameWord.phase] === Phase.stopped) return false;
    words[movesAt] = moves + 1;
    (words[this.heartbeatAt] as number)++;
    return true;
  }
}

/** The whole board, as one thread sees it. */
export class Board {
  readonly handle: BoardHandle;
  readonly steadyStateWords: Int32Array;
  private readonly words: Int32Array;
  private readonly numbers: Float64Array;
  private readonly firstPlayer: number;

  static bytesFor(groups: number, players: number): number {
    return (GameWord.size + groups * GroupWord.size + players * PlayerWord.size) * Int32Array.BYTES_PER_ELEMENT;
  }

  constructor(handle: BoardHandle) {
    this.handle = handle;
    const bytes = Board.bytesFor(handle.groups, handle.players);
    this.words = new Int32Array(handle.buffer, 0, bytes / Int32Array.BYTES_PER_ELEMENT);
    this.numbers = new Float64Array(handle.buffer, 0, bytes / Float64Array.BYTES_PER_ELEMENT);
    this.steadyStateWords = this.words.subarray(GameWord.steadyState, GameWord.turn);
    this.firstPlayer = GameWord.size + handle.groups * GroupWord.size;
  }

  /** Sets a new game up. `groupOfPlayer` gives each player's group. */
  reset(groupOfPlayer: readonly number[], seed: number, firstTurn: number): void {
    this.words.fill(0);
    this.words[GameWord.turn] = firstTurn;
    groupOfPlayer.forEach((group, player) => {
      this.words[this.playerAt(player) + PlayerWord.group] = group;
      this.randomOf(player).seed(seed, player);
    });
  }

  group(group: number): GroupRecord {
    return new GroupRecord(this.handle.buffer, this.groupAt(group));
  }

  /** Marks a group ready. The last to arrive gives the start signal, so that no message has to cross threads for it. */
  arrive(group: number): void {
    Atomics.store(this.words, this.groupAt(group) + GroupWord.ready, 1);
    for (let other = 0; other < this.handle.groups; other++) {
      if (Atomics.load(this.words, this.groupAt(other) + GroupWord.ready) === 0) return;
    }
    if (Atomics.load(this.words, GameWord.phase) === Phase.preparing) this.numbers[GameWord.startMs / 2] = clock();
    Atomics.compareExchange(this.words, GameWord.phase, Phase.preparing, Phase.playing);
    Atomics.notify(this.words, GameWord.phase);
  }

  waitForStart(): void {
    while (Atomics.load(this.words, GameWord.phase) === Phase.preparing) {
      Atomics.wait(this.words, GameWord.phase, Phase.preparing);
    }
  }

  /** When play began, or 0 if it hasn't. */
  get startMs(): number {
    return this.numbers[GameWord.startMs / 2] as number;
  }

  /** Tells every thread to stop after its current move, and wakes those that sleep. */
  stop(): void {
    Atomics.store(this.words, GameWord.phase, Phase.stopped);
    Atomics.notify(this.words, GameWord.phase);
    this.wakeAll();
  }

  /** A plain read, as it is made for every move. Should a thread miss the change, main terminates it soon after. */
  get isStopped(): boolean {
    return this.words[GameWord.phase] === Phase.stopped;
  }

  /** Blocks until `clock()` reaches `untilMs`, or the game is stopped. */
  sleepUntil(untilMs: number): void {
    for (let leftMs = untilMs - clock(); leftMs > 0 && !this.isStopped; leftMs = untilMs - clock()) {
      Atomics.wait(this.words, GameWord.phase, Phase.playing, leftMs);
    }
  }

  get turn(): number {
    return Atomics.load(this.words, GameWord.turn);
  }

  /** Moves the turn on, unless somebody else just has. */
  passTurn(from: number, to: number): boolean {
    return Atomics.compareExchange(this.words, GameWord.turn, from, to) === from;
  }

  /**
   * A group's wake-up counter, or for `NOBODY` the main thread's. Read it before the turn and pass it to the wait, so
   * that a change of turn in between makes the wait return at once.
   */
  wakeCount(group: number): number {
    return Atomics.load(this.words, this.wakeCountAt(group));
  }

  wake(group: number): void {
    Atomics.add(this.words, this.wakeCountAt(group), 1);
    Atomics.notify(this.words, this.wakeCountAt(group));
  }

  waitForWakeUp(group: number, count: number): void {
    Atomics.wait(this.words, this.wakeCountAt(group), count);
  }

  async waitForMainWakeUp(count: number): Promise<void> {
    await Atomics.waitAsync(this.words, GameWord.mainWakeCount, count).value;
  }

  /** Makes every thread look at the turn again, in case the one that should have told it has died. */
  wakeAll(): void {
    for (let group = NOBODY; group < this.handle.groups; group++) this.wake(group);
  }

  statusOf(player: number): Status {
    return Atomics.load(this.words, this.playerAt(player) + PlayerWord.status);
  }

  /**
   * Takes a player out of the game. If that is the main player, the game stops first, so nobody else moves after them.
   */
  retire(player: number, status: Status): void {
    if (player === this.handle.mainPlayer) this.stop();
    Atomics.store(this.words, this.playerAt(player) + PlayerWord.status, status);
  }

  movesOf(player: number): number {
    return this.words[this.playerAt(player) + PlayerWord.moves] as number;
  }

  setMoves(player: number, moves: number): void {
    this.words[this.playerAt(player) + PlayerWord.moves] = moves;
  }

  /** Counts a move, and gives how many the player has made. */
  countMove(player: number): number {
    return ++(this.words[this.firstPlayer + player * PlayerWord.size + PlayerWord.moves] as number);
  }

  runOf(player: number): MoveRun {
    const heartbeatAt = this.groupAt(this.groupOf(player)) + GroupWord.heartbeat;
    return new MoveRun(this.words, this.playerAt(player) + PlayerWord.moves, heartbeatAt);
  }

  groupOf(player: number): number {
    return this.words[this.playerAt(player) + PlayerWord.group] as number;
  }

  threadOf(player: number): number {
    return this.words[this.playerAt(player) + PlayerWord.thread] as number;
  }

  setThread(player: number, threadId: number): void {
    this.words[this.playerAt(player) + PlayerWord.thread] = threadId;
  }

  /** The very words that a player's generator runs on, for saving and restoring a game. */
  randomStateOf(player: number): Int32Array {
    return this.words.subarray(this.playerAt(player) + PlayerWord.random).subarray(0, RANDOM_WORDS);
  }

  randomOf(player: number): SeededRandom {
    return new SeededRandom(this.words, this.playerAt(player) + PlayerWord.random);
  }

  private groupAt(group: number): number {
    return GameWord.size + group * GroupWord.size;
  }

  private wakeCountAt(group: number): number {
    return group === NOBODY ? GameWord.mainWakeCount : this.groupAt(group) + GroupWord.wakeCount;
  }

  private playerAt(player: number): number {
    return this.firstPlayer + player * PlayerWord.size;
  }
}
