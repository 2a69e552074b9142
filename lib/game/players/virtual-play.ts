// A thread's part in a game on the virtual clock. The locks run their own code; only their sleeps and spins are replaced.
import { RealTimerGuard, VirtualThread } from '../../runtime/internal.js';
import { homeThreads, homeWords, OWNER, replaceEnvironment, type Sleep } from '../../sync/internal.js';
import type { WorldLocks } from '../world/memory/locks.js';
import type { Board } from './board.js';
import type { GameTime } from './game-time.js';
import { Activity, type GroupRecord } from './group-record.js';
import type { GameHandle, GroupTask, MainThread, VirtualHandle } from './group-task.js';
import type { Strategy } from './strategy.js';
import { WaitNotes } from './wait-notes.js';

const TIMER_ADVICE = 'let holdMs, thinkMs or the timeout of tryWithChest() or Atomics.wait() pass the time';

/** The buffers of the library's own locks and wake-up counters, as this thread's arrays view them. */
function libraryBuffers({ locks, board, terminalLock }: GameHandle): SharedArrayBuffer[] {
  const home = homeWords === undefined ? [] : [homeWords.buffer as SharedArrayBuffer];
  const table = 'table' in locks ? [locks.table.buffer] : [];
  return [board.buffer, terminalLock.buffer, ...table, ...home, homeThreads.words.buffer];
}

export class VirtualPlay implements GameTime {
  readonly #thread: VirtualThread;
  readonly #board: Board;
  readonly #notes: WaitNotes;
  readonly #group: number;
  #timers: RealTimerGuard | undefined;
  #restoreEnvironment = (): void => {};

  constructor({ game, group }: GroupTask, virtual: VirtualHandle, board: Board, mainThread: MainThread) {
    const record = board.group(group);
    const lock = game.locks.mode === 'module' ? [game.locks.buffer] : [];
    this.#board = board;
    this.#group = group;
    this.#notes = new WaitNotes(virtual.waitNotes);
    this.#thread = new VirtualThread(
      virtual.calendar,
      group,
      { lock, data: virtual.dataBuffers, library: libraryBuffers(game) },
      { whileAway: (wait) => asBlocked(record, wait), stuck: () => void mainThread.reportStall() },
    );
  }

  /** Blocks until this thread first has the turn. */
  join(): void {
    const thread = this.#thread;
    thread.join();
    this.#timers = new RealTimerGuard(TIMER_ADVICE);
    this.#restoreEnvironment = replaceEnvironment({
      now: () => thread.nowMs,
      // A bounded spin takes no time, so it can't see a release.
      spinRounds: 0,
      // The calendar finds a deadlock, and tells of a death, so nobody has to wake up to look for them.
      detectDeadlocks: false,
      hasEnded: (owner, table) => table.hasEnded(owner, false),
      sleep: (sleep, timeoutMs) => {
        this.#note(sleep);
        thread.sleepOn(sleep.words, sleep.at, sleep.value, Math.min(timeoutMs, sleep.recheckMs ?? timeoutMs));
        this.#notes.clear(this.#group);
      },
      spin: (sleep, timeoutMs) => {
        this.#note(sleep);
        thread.spinUntilClear(sleep.words, sleep.at, OWNER, timeoutMs);
        this.#notes.clear(this.#group);
      },
    });
  }

  leave(): void {
    this.#timers?.disable();
    this.#restoreEnvironment();
    this.#thread.leave();
  }

  now(): number {
    return this.#thread.nowMs;
  }

  /** Even if no time is to pass, others who are due may go first. */
  sleepUntil(untilMs: number): void {
    if (this.#board.isStopped) return;
    do this.#thread.sleepUntil(untilMs);
    while (this.now() < untilMs && !this.#board.isStopped);
  }

  /** The same strategy, but a move fails if it starts a real timer. */
  guard(strategy: Strategy<unknown>): Strategy<unknown> {
    return {
      setup: (player) => strategy.setup?.(player),
      move: (turn, state) => this.#timers?.guard(() => strategy.move(turn, state)),
    };
  }

  /** The same locks, with the clock told what came of each call. */
  watch(locks: WorldLocks): WorldLocks {
    return new WatchedLocks(locks, this.#thread);
  }

  #note({ subject, holder = 0 }: Sleep): void {
    if (this.#thread.isLastLook) this.#notes.write(this.#group, { label: subject.label, holder });
  }
}

/** The time that other threads take is no part of this player's move. */
function asBlocked(record: GroupRecord, wait: () => void): void {
  const { activity } = record;
  record.activity = Activity.blocked;
  wait();
  record.activity = activity;
}

/** A strategy that tries a busy chest again and again is waiting for it, and one that gets a lock is not. */
class WatchedLocks implements WorldLocks {
  nameOf: (index: number) => string = String;
  onDeadOwner: (owner: number) => void = () => {};
  readonly #inner: WorldLocks;
  readonly #thread: VirtualThread;

  constructor(inner: WorldLocks, thread: VirtualThread) {
    this.#inner = inner;
    this.#thread = thread;
    inner.nameOf = (index) => this.nameOf(index);
    inner.onDeadOwner = (owner) => this.onDeadOwner(owner);
  }

  holderOf(index: number): number {
    return this.#inner.holderOf(index);
  }

  tryLock(index: number): boolean {
    return this.#inner.tryLock(index);
  }

  lock(index: number): void {
    this.#inner.lock(index);
    this.#thread.noteAcquired();
  }

  lockFor(index: number, timeoutMs: number): boolean {
    const hasAcquired = this.#inner.lockFor(index, timeoutMs);
    if (hasAcquired) this.#thread.noteAcquired();
    else this.#thread.poll();
    return hasAcquired;
  }

  unlock(index: number): void {
    this.#inner.unlock(index);
  }

  releaseAllOf(owner: number): void {
    this.#inner.releaseAllOf(owner);
  }
}
