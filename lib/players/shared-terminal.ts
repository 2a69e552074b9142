import { ChestlockError } from '../errors.js';
import { Mutex } from '../sync/index.js';
import { Ring, SOFT_BREAK } from '../terminal/ring.js';
import { plainText } from '../text/plain-text.js';
import { Board } from './board.js';
import { Activity, type SeatRecord } from './seat-record.js';
import type { GameHandle, Host } from './seat-task.js';
import type { SeededSeat } from './seeded-play.js';
import type { Terminal } from './strategy.js';

/** The held terminal, as the built-in players at it see it. */
export interface LiveTerminal extends Terminal {
  /** Whether the game has been stopped, so that no question will be answered. */
  isClosing(): boolean;
  /** `say`, for more lines than a call can have arguments. */
  sayAll(lines: readonly string[]): void;
}

function misuse(message: string): ChestlockError {
  return new ChestlockError('ERR_TERMINAL_MISUSE', message);
}

/** A seat's side of the one terminal. */
export class SharedTerminal {
  readonly #lock: Mutex;
  readonly #ring: Ring;
  readonly #board: Board;
  readonly #host: Host;
  readonly #seat: SeatRecord;
  readonly #seeded: SeededSeat | undefined;
  /** What the present holder was given. It stops working when the lock is released. */
  #grant: Terminal | undefined;
  #isAsking = false;

  constructor({ terminalLock, ring, board }: GameHandle, host: Host, seat: SeatRecord, seeded: SeededSeat | undefined) {
    this.#lock = Mutex.from(terminalLock);
    this.#ring = new Ring(ring);
    this.#board = new Board(board);
    this.#host = host;
    this.#seat = seat;
    this.#seeded = seeded;
  }

  get isHeld(): boolean {
    return this.#grant !== undefined;
  }

  /** Prints lines together, taking the lock unless it is held. */
  say(lines: readonly unknown[]): void {
    if (lines.length === 0) return;
    const texts = lines.map((line) => plainText(String(line)).replaceAll('\n', SOFT_BREAK));
    const bytes = Buffer.from(`${texts.join('\n')}\n`);
    if (this.isHeld) this.#write(bytes);
    else this.hold(() => this.#write(bytes));
  }

  /** Holds the lock until `use` returns, or its promise settles. */
  hold<Result>(use: (terminal: Terminal) => Result): Result {
    if (this.isHeld) throw misuse('withTerminal() was called while the terminal was held');
    const grant = this.#acquire();
    const release = (): void => {
      if (this.#grant === grant) this.release();
    };
    let result: Result | undefined;
    try {
      result = use(grant);
      if (!(result instanceof Promise)) return result;
      const settled = result.finally(release);
      // If the strategy doesn't await it, the move fails for that; an unhandled rejection would kill the whole thread.
      settled.catch(() => {});
      return settled as Result;
    } finally {
      if (!(result instanceof Promise)) release();
    }
  }

  /** Releases the lock, if it is held. */
  release(): void {
    if (!this.isHeld) return;
    this.#grant = undefined;
    this.#isAsking = false;
    this.#lock.unlock();
  }

  #acquire(): Terminal {
    this.#seat.activity = Activity.blocked;
    const options = { recover: (): void => this.#ring.endLine() };
    this.#seeded?.point();
    if (this.#seeded === undefined) this.#lock.lock(options);
    else this.#seeded.retry(() => this.#lock.tryLock(options));
    this.#seat.activity = Activity.running;
    const checkHeld = (): void => {
      if (this.#grant !== grant) throw misuse('the terminal was used after withTerminal() had ended');
    };
    const grant: LiveTerminal = {
      isClosing: () => this.#board.isStopped,
      say: (...lines) => grant.sayAll(lines),
      sayAll: (lines) => {
        checkHeld();
        this.say(lines);
      },
      ask: (question, options) => {
        checkHeld();
        if (this.#isAsking) throw misuse('ask() was called before the last question was answered');
        return this.#ask(grant, String(question), options?.completions?.map(String) ?? []);
      },
    };
    this.#grant = grant;
    return grant;
  }

  async #ask(grant: Terminal, question: string, completions: readonly string[]): Promise<string | undefined> {
    this.#isAsking = true;
    this.#seat.activity = Activity.asking;
    const answer = await this.#host.ask(question, completions);
    if (this.#grant === grant) {
      this.#isAsking = false;
      this.#seat.activity = Activity.running;
    }
    return answer;
  }

  #write(bytes: Uint8Array): void {
    const { activity } = this.#seat;
    this.#seat.activity = Activity.excused;
    this.#ring.write(bytes);
    this.#seat.activity = activity;
  }
}
