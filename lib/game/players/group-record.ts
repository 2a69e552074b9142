// A group's record on the board: what its thread is doing, for the main thread to sample.

/** Written by the group's thread, and by main only once that has exited. */
export const enum GroupWord {
  /** 1 once its players are set up. */
  ready,
  /** 1 + the index of the player whose code it ran last. */
  player,
  /** 1 while it imports that player's module. */
  isLoading,
  /**
   * Incremented whenever it starts on a player's code, so that a sample can tell one long move from many short ones.
   */
  heartbeat,
  /** An `Activity`. */
  activity,
  /** f64: when its last move ended, by `clock()`. */
  endMs = 6,
  /** 1 + the index of the world's lock that it waits for. */
  awaitedLock = 12,
  /** A `TerminalUse`. */
  terminalUse,
  /** Its wake-up counter: incremented, and notified, by any thread, to make it read `GameWord.turn` again. */
  wakeCount = 16,
  /** Three f64s, which a `WaitTimer` keeps. */
  waitTimes = 24,
  size = 32,
}

/** What a group's thread is doing, for the move time limit. */
export const enum Activity {
  /** Starting up, sleeping for `thinkMs` or `holdMs`, or waiting for room in the output. */
  untimed,
  /** Running a player's code. Only this time counts. */
  running,
  /** Waiting for another player: for a lock, or for its turn. */
  blocked,
  /** It has asked a question and not yet heard the answer. Only main knows whether there is one. */
  asking,
}

/** What a group's thread has to do with the terminal's lock. */
export const enum TerminalUse {
  none,
  waits,
  holds,
}

/** In place of a lock's index. */
export const NO_LOCK = -1;

/** In place of a player's index: the main thread is to choose, or the game is over. */
export const NOBODY = -1;

/** One group's record. */
export class GroupRecord {
  private readonly words: Int32Array;
  private readonly numbers: Float64Array;

  constructor(buffer: SharedArrayBuffer, address: number) {
    this.words = new Int32Array(buffer, address * Int32Array.BYTES_PER_ELEMENT, GroupWord.size);
    this.numbers = new Float64Array(buffer, address * Int32Array.BYTES_PER_ELEMENT, GroupWord.size / 2);
  }

  /**
   * Notes that the thread starts on this player's code. Plain stores: main only samples them, or reads after `exit`.
   */
  begin(player: number): void {
    const words = this.words;
    words[GroupWord.player] = player + 1;
    words[GroupWord.heartbeat] = (words[GroupWord.heartbeat] as number) + 1;
    words[GroupWord.activity] = Activity.running;
  }

  /** Clears what a dead thread left, for the thread that replaces it. */
  reset(): void {
    this.words.fill(0, GroupWord.player, GroupWord.activity + 1);
    this.awaitedLock = NO_LOCK;
    this.terminalUse = TerminalUse.none;
  }

  /** The player whose code it ran last, or `NOBODY`. */
  get player(): number {
    return Atomics.load(this.words, GroupWord.player) - 1;
  }

  get heartbeat(): number {
    return Atomics.load(this.words, GroupWord.heartbeat);
  }

  get activity(): Activity {
    return Atomics.load(this.words, GroupWord.activity);
  }

  set activity(activity: Activity) {
    this.words[GroupWord.activity] = activity;
  }

  get awaitedLock(): number {
    return Atomics.load(this.words, GroupWord.awaitedLock) - 1;
  }

  set awaitedLock(index: number) {
    this.words[GroupWord.awaitedLock] = index + 1;
  }

  get terminalUse(): TerminalUse {
    return Atomics.load(this.words, GroupWord.terminalUse);
  }

  set terminalUse(use: TerminalUse) {
    this.words[GroupWord.terminalUse] = use;
  }

  get isLoading(): boolean {
    return this.words[GroupWord.isLoading] === 1;
  }

  set isLoading(isLoading: boolean) {
    this.words[GroupWord.isLoading] = Number(isLoading);
  }

  get waitTimes(): Float64Array {
    return this.numbers.subarray(GroupWord.waitTimes / 2);
  }

  get endMs(): number {
    return this.numbers[GroupWord.endMs / 2] as number;
  }

  set endMs(endMs: number) {
    this.numbers[GroupWord.endMs / 2] = endMs;
  }
}
