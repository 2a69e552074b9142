// A seat's record on the board: what its thread is doing, for the main thread to sample.

/** Written by the seat's thread, and by main only once that has exited. */
export const enum SeatWord {
  /** 1 once its players are set up. */
  ready,
  /** 1 + the index of the player whose code it ran last. */
  player,
  /** 1 while it imports that player's module. */
  isLoading,
  /** Raised whenever it starts on a player's code. */
  beat,
  /** An `Activity`. */
  activity,
  /** f64: when its last move ended, by `clock()`. */
  endMs = 6,
  /** Raised, and notified, by anyone, to make it look at `GameWord.turn`. */
  bell = 16,
  size = 32,
}

/** What a seat's thread is doing, for the move time limit. */
export const enum Activity {
  /** Starting up, sleeping for a dial, or waiting for room in the output. */
  excused,
  /** Running a player's code. Only this time counts. */
  running,
  /** Waiting for another player: for a lock, or for its turn. */
  blocked,
  /** It has asked a question and not yet heard the answer. Only main knows whether there is one. */
  asking,
}

/** In place of a player's index: the main thread is to choose, or the game is over. */
export const NOBODY = -1;

/** One seat's record. */
export class SeatRecord {
  private readonly words: Int32Array;
  private readonly numbers: Float64Array;

  constructor(buffer: SharedArrayBuffer, address: number) {
    this.words = new Int32Array(buffer, address * Int32Array.BYTES_PER_ELEMENT, SeatWord.size);
    this.numbers = new Float64Array(buffer, address * Int32Array.BYTES_PER_ELEMENT, SeatWord.size / 2);
  }

  /** Notes that the thread starts on this player's code. Plain stores: main only samples them, or reads after `exit`. */
  begin(player: number): void {
    const words = this.words;
    words[SeatWord.player] = player + 1;
    words[SeatWord.beat] = (words[SeatWord.beat] as number) + 1;
    words[SeatWord.activity] = Activity.running;
  }

  /** Makes the record fit for a new thread. */
  vacate(): void {
    this.words.fill(0, SeatWord.player, SeatWord.activity + 1);
  }

  /** The player whose code it ran last, or `NOBODY`. */
  get player(): number {
    return Atomics.load(this.words, SeatWord.player) - 1;
  }

  get beat(): number {
    return Atomics.load(this.words, SeatWord.beat);
  }

  get activity(): Activity {
    return Atomics.load(this.words, SeatWord.activity);
  }

  set activity(activity: Activity) {
    this.words[SeatWord.activity] = activity;
  }

  get isLoading(): boolean {
    return this.words[SeatWord.isLoading] === 1;
  }

  set isLoading(isLoading: boolean) {
    this.words[SeatWord.isLoading] = Number(isLoading);
  }

  get endMs(): number {
    return this.numbers[SeatWord.endMs / 2] as number;
  }

  set endMs(endMs: number) {
    this.numbers[SeatWord.endMs / 2] = endMs;
  }
}
