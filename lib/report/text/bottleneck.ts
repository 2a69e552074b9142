// The sentence that closes a profile's tables, and opens its page.
import type { LockProfile, Profile, SiteWaiting } from '../../sync/index.js';
import { counted, plainLine } from '../../text/index.js';
import { duration } from '../duration.js';
import { causesOf, describeSite, percent, sumBySite, totalOf } from './findings.js';

/** Waiting for less than this share of the threads' time is not worth acting on. */
const NEGLIGIBLE = 0.01;
/** A lock with less than this share of the waiting is not the bottleneck, even if it has the most. */
const DOMINANT = 0.25;

function threadName({ threads }: Profile, id: number): string {
  return threads.find(({ threadId }) => threadId === id)?.name ?? `thread ${id}`;
}

/** The line with the most of `waitMs` and its share, if any line is known. `entries` are the longest first. */
function worstLine(
  { sites }: Profile,
  entries: readonly SiteWaiting[],
  waitMs: number,
  role: string,
): string | undefined {
  const worst = entries.find(({ site }) => site !== undefined);
  const site = sites?.[worst?.site ?? -1];
  if (worst === undefined || site === undefined) return undefined;
  const share = `${worst.isEstimate ? 'about ' : ''}${percent(worst.waitMs / waitMs)}`;
  // An unknown line may have had more.
  const rank = worst === entries[0] ? 'worst' : 'worst known';
  return `the ${rank} ${role} is ${site.isRelease ? 'the code that unlocks at ' : ''}${describeSite(site)}, with ${share}`;
}

/** The clause that names a line, for one lock or for all: a holder's, or a waiter's if none is known, as with a semaphore. */
function describeLine(profile: Profile, waitMs: number, lock?: LockProfile): string {
  const among = (entries: readonly SiteWaiting[] = []): SiteWaiting[] =>
    sumBySite(entries.filter((entry) => lock === undefined || entry.lock === lock.id));
  const line =
    worstLine(profile, among(profile.holderSites), waitMs, 'holder') ??
    worstLine(profile, among(profile.waiterSites), waitMs, 'waiter');
  return line === undefined ? '' : `; ${line} of ${lock === undefined ? 'all waiting' : 'the waiting for it'}`;
}

function describeLock(profile: Profile, lock: LockProfile, ofAll: string): string {
  const caused = new Map<number, number>();
  for (const { lock: id, holder, waitMs } of profile.blame) {
    if (id === lock.id) caused.set(holder, (caused.get(holder) ?? 0) + waitMs);
  }
  const holders = [...caused].sort(([, a], [, b]) => b - a);
  const { heldMs, eventLoopMs, handOverMs } = causesOf(
    lock,
    holders.reduce((sum, [, ms]) => sum + ms, 0),
  );
  const ofThat = (ms: number): string => `${percent(ms / lock.waitMs)} of that`;
  const line = describeLine(profile, lock.waitMs, lock);
  const waited = `waited ${duration(lock.waitMs)} for`;
  if (eventLoopMs > heldMs + handOverMs) {
    const cause = `${ofThat(eventLoopMs)} was after a release, while their own thread was busy or had no core`;
    return `The bottleneck is the waiters' own event loop: tasks ${waited} "${lock.name}" (${ofAll}), and ${cause}${line}.`;
  }
  const opening = `The bottleneck is "${lock.name}": threads ${waited} it (${ofAll})`;
  if (handOverMs > heldMs) {
    return `${opening}, and ${ofThat(handOverMs)} was between holds, until the next thread woke up and had a core${line}.`;
  }
  const [worst] = holders;
  if (worst === undefined) return `${opening}${line}.`;
  return `${opening}, and ${threadName(profile, worst[0])} held it for ${ofThat(worst[1])}${line}.`;
}

function describe(profile: Profile): string {
  const { locks, threads, elapsedMs } = profile;
  const [worst] = locks;
  if (worst === undefined) return 'No lock was taken, so nobody waited for one.';
  const waitMs = totalOf(locks, 'waitMs');
  if (waitMs === 0) return `No contention: nobody waited in ${counted(totalOf(locks, 'acquisitions'), 'acquisition')}.`;
  // A thread's async tasks can wait at the same time, and so for longer than it ran.
  const share = Math.min(1, waitMs / (elapsedMs * threads.length));
  const spent = `threads spent ${percent(share)} of their time waiting`;
  const line = describeLine(profile, waitMs);
  if (share < NEGLIGIBLE) return `No contention to speak of: ${spent}, the longest for "${worst.name}"${line}.`;
  const ofAll = `${percent(worst.waitMs / waitMs)} of all waiting`;
  if (worst.waitMs >= waitMs * DOMINANT) return describeLock(profile, worst, ofAll);
  return `No one lock is the bottleneck: ${spent}, and the worst, "${worst.name}", had ${ofAll}${line}.`;
}

/** One plain sentence that names the lock most waited for, who held it and from which line, or says that there is none. */
export function bottleneckOf(profile: Profile): string {
  return plainLine(describe(profile));
}
