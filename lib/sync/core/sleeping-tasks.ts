/*
 * This thread's tasks that sleep on a shared word.
 *
 * A few tasks each wake for their own recheck, as a blocked thread does. Many would keep a core busy that way, so one
 * timer looks for them: at each of their locks' holders, and at a batch of their words. They still recheck for
 * themselves, for the deaths that show in neither way, but so seldom that together they wake every CROWD_RECHECK_MS.
 */
import { environment, type Sleep } from './environment.js';
import { joinedTables } from './home.js';
import { setAside } from './set-aside.js';

/**
 * How often waiters look for themselves: at the word, at the holder's life and for a cycle. They must, since a thread can
 * be terminated between any two steps, such as a release and its notify. That costs the fast path nothing.
 */
export const RECHECK_MS = 20;
/** Up to this many sleeping tasks need no shared timer. */
const FEW_SLEEPERS = 4;
const CROWD_RECHECK_MS = 100;
/** How many words the shared timer reads each time. After a sleep each is a cache miss or several. */
const BATCH = 64;

interface Sleeper {
  readonly sleep: Sleep;
  readonly wake: () => void;
  /** `turnsSeen()` when the task began to wait. */
  readonly firstTurn: number;
}

type Groups = Map<number, Set<Sleeper>>;

/** The sleepers by the index of their word. Words of different buffers can share an index. */
const sleepersAt: Groups = new Map();
/** The sleepers that rely on the shared timer, from the one whose word it read longest ago. */
const watched = new Set<Sleeper>();
const watchedByHolder: Groups = new Map();
let sleeperCount = 0;
let turns = 0;
let stopTimer: (() => void) | undefined;

/** A count that rises only when the event loop turns, though not at every turn. */
export function turnsSeen(): number {
  return turns;
}

/** Calls `wake`, perhaps twice, when the task should look again. The task then calls the function that this returns. */
export function sleepTask(sleep: Sleep, timeoutMs: number, firstTurn: number, wake: () => void): () => void {
  const sleeper = { sleep, wake, firstTurn };
  addTo(sleepersAt, sleep.at, sleeper);
  const isCrowded = ++sleeperCount > FEW_SLEEPERS;
  if (isCrowded) {
    watched.add(sleeper);
    if (sleep.holder !== undefined) addTo(watchedByHolder, sleep.holder, sleeper);
    stopTimer ??= startRecheckTimer();
  }
  const recheckMs = sleep.recheckMs ?? (isCrowded ? CROWD_RECHECK_MS * sleeperCount : RECHECK_MS);
  environment.sleepAsync(sleep, timeoutMs, recheckMs, () => {
    turns++;
    wake();
  });
  return () => {
    // `forgetSleepers` may have dropped it.
    if (!removeFrom(sleepersAt, sleep.at, sleeper)) return;
    sleeperCount--;
    if (sleep.holder !== undefined) removeFrom(watchedByHolder, sleep.holder, sleeper);
    if (watched.delete(sleeper) && watched.size === 0) stopRechecking();
  };
}

/**
 * After this thread has changed a word at index `at`, wakes its own sleepers there without waiting for the event loop,
 * which on a busy server would leave a lock unused for a turn each time that it passes from task to task. A task that
 * has not yet waited through a turn is left to sleep, or tasks that keep asking would stop timers and I/O.
 */
export function wakeOwnTasks(at: number): void {
  if (sleeperCount === 0) return;
  for (const { sleep, wake, firstTurn } of sleepersAt.get(at) ?? [])
    if (firstTurn !== turns && hasChanged(sleep)) wake();
}

export function forgetSleepers(): () => void {
  const restores = [setAside(sleepersAt), setAside(watched), setAside(watchedByHolder)];
  const before = { sleeperCount, stopTimer };
  sleeperCount = 0;
  stopTimer = undefined;
  return () => {
    for (const restore of restores) restore();
    ({ sleeperCount, stopTimer } = before);
  };
}

function addTo(groups: Groups, key: number, sleeper: Sleeper): void {
  groups.set(key, (groups.get(key) ?? new Set()).add(sleeper));
}

function removeFrom(groups: Groups, key: number, sleeper: Sleeper): boolean {
  const group = groups.get(key);
  if (!group?.delete(sleeper)) return false;
  if (group.size === 0) groups.delete(key);
  return true;
}

/** A holder of 0 is a free lock that is kept for another waiter, who may have died. */
function isAbsent(holder: number): boolean {
  if (holder === environment.thread) return false;
  return holder === 0 || joinedTables().some((table) => environment.hasEnded(holder, table, true));
}

function hasChanged({ words, at, value }: Sleep): boolean {
  return Atomics.load(words, at) !== value;
}

function startRecheckTimer(): () => void {
  return environment.startTimer(Number.POSITIVE_INFINITY, RECHECK_MS, recheckAll);
}

function stopRechecking(): void {
  stopTimer?.();
  stopTimer = undefined;
}

function recheckAll(): void {
  stopTimer = startRecheckTimer();
  for (const [holder, sleepers] of watchedByHolder) if (isAbsent(holder)) for (const { wake } of sleepers) wake();
  let left = Math.min(BATCH, watched.size);
  for (const sleeper of watched) {
    if (left-- === 0) break;
    watched.delete(sleeper);
    watched.add(sleeper);
    if (hasChanged(sleeper.sleep)) sleeper.wake();
  }
}
