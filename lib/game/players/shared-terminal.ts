import { ChestlockError } from '../../errors.js';
import { type LockOptions, Mutex } from '../../sync/index.js';
import { plainText } from '../../text/index.js';
import { Backlog } from '../terminal/backlog.js';
import { Ring, SOFT_BREAK } from '../terminal/ring.js';
import { Board } from './board.js';
import { Activity, type GroupRecord, TerminalUse } from './group-record.js';
import type { GameHandle, MainThread } from './group-task.js';
import type { SeededPlay } from './seeded-play.js';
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

/** A group's side of the one terminal. */
export class SharedTerminal {
  readonly #lock: Mutex;
  readonly #ring: Ring;
  readonly #backlog: Backlog | undefined;
  readonly #board: Board;
  readonly #mainThread: MainThread;
  readonly #group: GroupRecord;
  readonly #seeded: SeededPlay | undefined;
  /** What the present holder was given. It stops working when the lock is released. */
  #grant: Terminal | undefined;
  #isAsking = false;

  constructor(
    { terminalLock, ring, backlog, board }: GameHandle,
    mainThread: MainThread,
    group: GroupRecord,
    seeded: SeededPlay | undefined,
  ) {
    this.#lock = Mutex.from(terminalLock);
    this.#ring = new Ring(ring);
    this.#backlog = backlog && new Backlog(backlog);
    this.#board = new Board(board);
    this.#mainThread = mainThread;
    this.#group = group;
    this.#seeded = seeded;
  }

  get isHeld(): boolean {
    return this.#grant !== undefined;
  }

  /** Prints lines together, taking the lock unless it is held. Beside a human they may go to the backlog instead. */
  say(lines: readonly unknown[]): void {
    if (lines.length === 0) return;
    const texts = lines.map((line) => plainText(String(line)).replaceAll('\n', SOFT_BREAK));
    const bytes = Buffer.from(`${texts.join('\n')}\n`);
    if (this.isHeld) this.#write(bytes);
    else if (this.#backlog?.add(bytes)) this.#tellBacklogIfFree();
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
    this.#tellBacklog();
    this.#group.terminalUse = TerminalUse.none;
    this.#lock.unlock();
    this.#tellBacklogIfFree();
  }

  #lockOptions(): LockOptions {
    return { recover: () => this.#ring.endLine() };
  }

  /** A player who finds the terminal held leaves the backlog to its holder, who must so look again after each unlock. */
  #tellBacklogIfFree(): void {
    while (this.#backlog?.hasLines && this.#lock.tryLock(this.#lockOptions())) {
      this.#tellBacklog();
      this.#lock.unlock();
    }
  }

  #tellBacklog(): void {
    const backlog = this.#backlog;
    if (backlog !== undefined) this.#untimed(() => backlog.moveTo(this.#ring));
  }

  #acquire(): Terminal {
    this.#group.activity = Activity.blocked;
    this.#group.terminalUse = TerminalUse.waits;
    const options = this.#lockOptions();
    this.#seeded?.point();
    if (this.#seeded === undefined) this.#lock.lock(options);
    else this.#seeded.retry(() => this.#lock.tryLock(options));
    this.#group.terminalUse = TerminalUse.holds;
    this.#group.activity = Activity.running;
    this.#tellBacklog();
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
    this.#group.activity = Activity.asking;
    const answer = await this.#mainThread.ask(question, completions);
    if (this.#grant === grant) {
      this.#isAsking = false;
      this.#group.activity = Activity.running;
    }
    return answer;
  }

  #write(bytes: Uint8Array): void {
    this.#untimed(() => this.#ring.write(bytes));
  }

  /** Waiting for room in the output is no part of a move. */
  #untimed(write: () => void): void {
    const { activity } = this.#group;
    this.#group.activity = Activity.untimed;
    write();
    this.#group.activity = activity;
  }
}
