// The state of a game that isn't the world's: its phase, whose turn it is, and a record for each seat and player.
// A seat is one thread's share of the players. All of this is in shared memory, so a player outlives a thread.
import { SeededRandom } from '../random.js';
import { clock } from '../threads/clock.js';
import { NOBODY, SeatRecord, SeatWord } from './seat-record.js';

const enum GameWord {
  /** A `Phase`. Sleeping threads wait on it, so that a stop wakes them. */
  phase = 0,
  /** f64: when play began, by `clock()`. */
  startMs = 2,
  /** A player's index, or `NOBODY`. Changed by compare-and-swap. */
  turn = 32,
  /** Raised, and notified, to make the main thread look at `turn`. */
  mainBell,
  size = 64,
}

/** Written by the player's thread, and by main only once that has exited. */
const enum PlayerWord {
  status,
  moves,
  /** Fixed. */
  seat,
  /** Node's `threadId`. */
  thread,
  /** The four words of its generator. */
  random,
  /** Room to spare: neighbours are written on every move, by different threads. */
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
  readonly seats: number;
  readonly players: number;
}

/** The whole board, as one thread sees it. */
export class Board {
  readonly handle: BoardHandle;
  private readonly words: Int32Array;
  private readonly numbers: Float64Array;
  private readonly firstPlayer: number;

  static bytesFor(seats: number, players: number): number {
    return (GameWord.size + seats * SeatWord.size + players * PlayerWord.size) * Int32Array.BYTES_PER_ELEMENT;
  }

  constructor(handle: BoardHandle) {
    this.handle = handle;
    const bytes = Board.bytesFor(handle.seats, handle.players);
    this.words = new Int32Array(handle.buffer, 0, bytes / Int32Array.BYTES_PER_ELEMENT);
    this.numbers = new Float64Array(handle.buffer, 0, bytes / Float64Array.BYTES_PER_ELEMENT);
    this.firstPlayer = GameWord.size + handle.seats * SeatWord.size;
  }

  /** Sets a new game up. `seating` gives each player's seat. */
  reset(seating: readonly number[], seed: number, firstTurn: number): void {
    this.words.fill(0);
    this.words[GameWord.turn] = firstTurn;
    seating.forEach((seat, player) => {
      this.words[this.playerAt(player) + PlayerWord.seat] = seat;
      this.randomOf(player).seed(seed, player);
    });
  }

  seat(seat: number): SeatRecord {
    return new SeatRecord(this.handle.buffer, this.seatAt(seat));
  }

  /** Marks a seat ready. The last to arrive gives the start signal, so that no message has to cross threads for it. */
  arrive(seat: number): void {
    Atomics.store(this.words, this.seatAt(seat) + SeatWord.ready, 1);
    for (let other = 0; other < this.handle.seats; other++) {
      if (Atomics.load(this.words, this.seatAt(other) + SeatWord.ready) === 0) return;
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

  /** The count to give `waitForBell`. Read it before looking at the turn. `NOBODY`'s bell is the main thread's. */
  bell(seat: number): number {
    return Atomics.load(this.words, this.bellAt(seat));
  }

  ringBell(seat: number): void {
    Atomics.add(this.words, this.bellAt(seat), 1);
    Atomics.notify(this.words, this.bellAt(seat));
  }

  waitForBell(seat: number, count: number): void {
    Atomics.wait(this.words, this.bellAt(seat), count);
  }

  async waitForMainBell(count: number): Promise<void> {
    await Atomics.waitAsync(this.words, GameWord.mainBell, count).value;
  }

  /** Makes every thread look at the turn again, in case the one that should have told it has died. */
  wakeAll(): void {
    for (let seat = NOBODY; seat < this.handle.seats; seat++) this.ringBell(seat);
  }

  statusOf(player: number): Status {
    return Atomics.load(this.words, this.playerAt(player) + PlayerWord.status);
  }

  setStatus(player: number, status: Status): void {
    Atomics.store(this.words, this.playerAt(player) + PlayerWord.status, status);
  }

  movesOf(player: number): number {
    return this.words[this.playerAt(player) + PlayerWord.moves] as number;
  }

  setMoves(player: number, moves: number): void {
    this.words[this.playerAt(player) + PlayerWord.moves] = moves;
  }

  seatOf(player: number): number {
    return this.words[this.playerAt(player) + PlayerWord.seat] as number;
  }

  threadOf(player: number): number {
    return this.words[this.playerAt(player) + PlayerWord.thread] as number;
  }

  setThread(player: number, threadId: number): void {
    this.words[this.playerAt(player) + PlayerWord.thread] = threadId;
  }

  randomOf(player: number): SeededRandom {
    return new SeededRandom(this.words, this.playerAt(player) + PlayerWord.random);
  }

  private seatAt(seat: number): number {
    return GameWord.size + seat * SeatWord.size;
  }

  private bellAt(seat: number): number {
    return seat === NOBODY ? GameWord.mainBell : this.seatAt(seat) + SeatWord.bell;
  }

  private playerAt(player: number): number {
    return this.firstPlayer + player * PlayerWord.size;
  }
}
