// Turns a recording into a `Profile`. Threads may be writing it meanwhile, in which case figures can be a moment apart.
import { describeThread, nodeThreadIdOf } from '../core/home.js';
import { hasEnded } from '../core/threads.js';
import { CauseTracker } from './causes.js';
import {
  Cause,
  Cell,
  EntryKind,
  Header,
  OpenHold,
  OpenWait,
  Part,
  type Recording,
  Row,
  Section,
  ThreadWord,
} from './memory.js';
import type { Blame, LockProfile, Profile, ProfileEvent, ThreadProfile, UnrecordedTime } from './profile.js';
import { joinObserved, type RawEvent, readEvents, type ThreadEvents } from './read-events.js';
import { type IsUserFile, SiteSums, SiteTable } from './read-sites.js';
import { bucketOf, Durations } from './spread.js';
import { LockSums, type Sums, ThreadSums } from './sums.js';
import { divideWait } from './wait.js';

/** What a reader knows that the recording does not. */
export interface Reading {
  readonly startMs: number;
  readonly endMs: number;
  /** Describes a lock of the table with `Header.knownKey`. */
  readonly describeLock?: (index: number) => Pick<LockProfile, 'name' | 'place'>;
  readonly nameOfLabel?: (label: number) => string;
  readonly isUserFile?: IsUserFile;
}

type Event = { -readonly [Key in keyof ProfileEvent]: ProfileEvent[Key] };

const OTHER_LOCKS = '(other locks)';

class Reader {
  readonly #recording: Recording;
  readonly #reading: Reading;
  readonly #locks: LockSums[] = [];
  /** By key, then by index. */
  readonly #lockIndex = new Map<number, Map<number, LockSums>>();
  readonly #threads = new Map<number, ThreadSums>();
  /** By row and holder. */
  readonly #blame = new Map<string, Blame>();
  readonly #waits = new Durations();
  readonly #sites: SiteTable;
  readonly #holderSites = new SiteSums();
  readonly #waiterSites = new SiteSums();
  readonly #events: Event[] = [];
  /** The holds that only waiters saw, by holder and lock. */
  readonly #observed = new Map<string, { sums: Sums[]; holds: Event[]; timed: Event[] }>();
  readonly #unrecorded: UnrecordedTime[] = [];
  readonly #dropped = { droppedEvents: 0, droppedWaits: 0, droppedDetails: 0, untrackedAcquisitions: 0 };

  constructor(recording: Recording, reading: Reading) {
    this.#recording = recording;
    this.#reading = reading;
    this.#sites = new SiteTable(recording, reading.isUserFile);
  }

  read(): Profile {
    const recording = this.#recording;
    recording.forEach(Section.rows, Row.size, (row) => this.#readRow(row));
    this.#readCells(Section.waits, (row, bucket, count, ms) => {
      for (const { wait } of this.#sumsOf(row)) wait.add(bucket, count, ms);
      this.#waits.add(bucket, count, ms);
    });
    this.#readCells(Section.holds, (row, bucket, count, ms) => {
      for (const { hold } of this.#sumsOf(row)) hold.add(bucket, count, ms);
    });
    this.#readCells(Section.blame, (row, cause, waits, ms) => this.#addCause(row, cause, waits, ms));
    for (const [section, sums] of [
      [Section.holderSites, this.#holderSites],
      [Section.waiterSites, this.#waiterSites],
    ] as const) {
      this.#readCells(section, (row, site, sampledMs, certainMs) =>
        sums.add(this.#lockOf(row).id, this.#sites.positionOf(site), certainMs, sampledMs),
      );
    }
    const events = readEvents(recording);
    for (const { kept } of events.values()) for (const event of kept) this.#addEvent(event);
    recording.forEach(Section.threads, ThreadWord.size, (at) => this.#readThread(at, events));
    this.#addObservedHolds();
    // The events of some may have been dropped.
    if (this.#dropped.droppedEvents > 0) {
      this.#readCells(Section.observed, (row, holder, _, ms) => {
        for (const sums of this.#holderSumsOf(row, holder)) sums.noteObserved(ms);
      });
    }
    return this.#profile();
  }

  #profile(): Profile {
    const threads = [...this.#threads].map(([thread, { name, usage, causedWaitMs }]): ThreadProfile => {
      return { threadId: nodeThreadIdOf(thread), name: name || describeThread(thread), ...usage, causedWaitMs };
    });
    const locks = this.#locks.sort((a, b) => b.waitMs - a.waitMs || b.acquisitions - a.acquisitions);
    return {
      format: 1,
      elapsedMs: this.#reading.endMs - this.#reading.startMs,
      locks: locks.map((lock) => lock.profile),
      threads: threads.sort((a, b) => a.threadId - b.threadId),
      blame: [...this.#blame.values()].sort((a, b) => b.waitMs - a.waitMs),
      sites: this.#sites.sites,
      holderSites: this.#holderSites.divide(locks.map(({ id, blamedMs }) => [id, blamedMs])),
      waiterSites: this.#waiterSites.divide(locks.map(({ id, waitMs }) => [id, waitMs])),
      waits: this.#waits.doublings,
      events: this.#events.sort((a, b) => a.startMs - b.startMs),
      unrecorded: this.#unrecorded,
      ...this.#dropped,
      droppedThreads: this.#recording.word(Header.droppedThreads),
      holdsAreSampled: this.#recording.word(Header.holdsAreSampled) !== 0,
    };
  }

  #readCells(section: Section, read: (row: number, tag: number, count: number, sumMs: number) => void): void {
    const recording = this.#recording;
    recording.forEach(section, Cell.size, (cell) => {
      const [count, sumMs] = [recording.number(cell + Cell.count), recording.number(cell + Cell.sumMs)];
      read(recording.word(cell + Cell.row), recording.word(cell + Cell.tag), count, sumMs);
    });
  }

  #lockOf(row: number, index = this.#recording.word(row + Row.index)): LockSums {
    const key = this.#recording.word(row + Row.key);
    const table = this.#lockIndex.get(key) ?? new Map<number, LockSums>();
    let lock = table.get(index);
    if (lock !== undefined) return lock;
    lock = new LockSums();
    lock.id = this.#locks.push(lock) - 1;
    this.#lockIndex.set(key, table.set(index, lock));
    if (index === Part.others) lock.name = OTHER_LOCKS;
    else if (key === this.#recording.word(Header.knownKey)) Object.assign(lock, this.#reading.describeLock?.(index));
    return lock;
  }

  #threadWith(thread: number): ThreadSums {
    let sums = this.#threads.get(thread);
    if (sums === undefined) {
      sums = new ThreadSums();
      this.#threads.set(thread, sums);
    }
    return sums;
  }

  #sumsOf(row: number): [LockSums, ThreadSums] {
    return [this.#lockOf(row), this.#threadWith(this.#recording.word(row + Row.thread))];
  }

  /** The lock and the thread of a hold that was seen by the waiter with this row. `holder` is negative for a reader. */
  #holderSumsOf(row: number, holder: number): [LockSums, ThreadSums] {
    const awaited = this.#lockOf(row);
    const index = this.#recording.word(row + Row.index);
    const isOtherSide = index === (holder < 0 ? Part.whole : Part.readSide);
    const held = isOtherSide ? this.#lockOf(row, holder < 0 ? Part.readSide : Part.whole) : awaited;
    // A side that was taken only before the profile has no row to name it.
    if (isOtherSide && held.users === 0)
      held.name = awaited.name.replace(/\(\w+\)$/, holder < 0 ? '(read)' : '(write)');
    return [held, this.#threadWith(Math.abs(holder))];
  }

  #readRow(row: number): void {
    const recording = this.#recording;
    const [lock, thread] = this.#sumsOf(row);
    const before = lock.acquisitions;
    lock.addRow(recording, row);
    thread.addRow(recording, row);
    lock.users++;
    lock.squares += (lock.acquisitions - before) ** 2;
    const name = recording.word(row + Row.name);
    if (name !== 0) lock.name = recording.textAt(name);
  }

  /** `cause` is a holder or a `Cause`. */
  #addCause(row: number, cause: number, waits: number, waitMs: number): void {
    if (cause < 0) {
      for (const sums of this.#sumsOf(row)) sums[cause === Cause.eventLoop ? 'eventLoopMs' : 'handOverMs'] += waitMs;
      return;
    }
    const waiter = this.#recording.word(row + Row.thread);
    if (cause !== waiter) this.#threadWith(cause).causedWaitMs += waitMs;
    const lock = this.#lockOf(row);
    lock.blamedMs += waitMs;
    const before = this.#blame.get(`${row} ${cause}`);
    this.#blame.set(`${row} ${cause}`, {
      lock: lock.id,
      holder: nodeThreadIdOf(cause),
      waiter: nodeThreadIdOf(waiter),
      waits: waits + (before?.waits ?? 0),
      waitMs: waitMs + (before?.waitMs ?? 0),
    });
  }

  #addEvent({ kind, row, site, startMs, endMs, idleMs, holders }: RawEvent): void {
    if (kind >= EntryKind.observedHold) {
      const holder = (holders[0]?.holder as number) * (kind === EntryKind.observedRead ? -1 : 1);
      this.#noteObserved(row, holder, startMs, endMs, kind === EntryKind.observedTail);
      return;
    }
    const isHold = kind === EntryKind.hold || kind === EntryKind.partialHold;
    const thread = this.#recording.word(row + Row.thread);
    const event = this.#eventOf(isHold ? 'hold' : 'wait', this.#lockOf(row), thread, startMs, endMs);
    if (site !== 0) event.site = this.#sites.positionOf(site) as number;
    this.#events.push(event);
    if (kind === EntryKind.partialHold) {
      event.isEstimate = true;
      for (const sums of this.#sumsOf(row)) sums.hasPartialHold = true;
    }
    if (isHold) return;
    event.holders = holders.map(({ holder, site, ms }) => {
      const threadId = nodeThreadIdOf(holder);
      return site === 0 ? { threadId, ms } : { threadId, ms, site: this.#sites.positionOf(site) as number };
    });
    if (event.holders[0] !== undefined) event.holder = event.holders[0].threadId;
    if (idleMs > 0) event[kind === EntryKind.asyncWait ? 'eventLoopMs' : 'handOverMs'] = idleMs;
  }

  #eventOf(kind: Event['kind'], { id }: LockSums, thread: number, fromMs: number, untilMs: number): Event {
    const startMs = this.#sinceStart(fromMs);
    const endMs = Math.max(startMs, this.#sinceStart(untilMs));
    return { kind, lock: id, threadId: nodeThreadIdOf(thread), startMs, endMs };
  }

  #sinceStart(atMs: number): number {
    return Math.max(0, Math.min(atMs, this.#reading.endMs) - this.#reading.startMs);
  }

  #noteObserved(row: number, holder: number, startMs: number, endMs: number, isTail = false): void {
    const sums = this.#holderSumsOf(row, holder);
    const hold = this.#eventOf('hold', sums[0], Math.abs(holder), startMs, endMs);
    if (!isTail) hold.isEstimate = true;
    const key = `${hold.threadId} ${hold.lock}`;
    if (!this.#observed.has(key)) this.#observed.set(key, { sums, holds: [], timed: [] });
    this.#observed.get(key)?.holds.push(hold);
  }

  /** Puts the holds that only waiters saw on the timeline and in the totals, as far as they are not there already. */
  #addObservedHolds(): void {
    for (const event of this.#events) {
      if (event.kind === 'hold') this.#observed.get(`${event.threadId} ${event.lock}`)?.timed.push(event);
    }
    const lengthOf = ({ startMs, endMs }: Event): number => endMs - startMs;
    for (const { sums, holds, timed } of this.#observed.values()) {
      const timedMs = timed.map(lengthOf);
      for (const hold of joinObserved(timed, holds)) {
        this.#events.push(hold);
        for (const each of sums) each.addDuration('hold', lengthOf(hold));
        for (const each of sums) each.noteObserved(lengthOf(hold));
      }
      for (const [index, hold] of timed.entries()) {
        const addedMs = lengthOf(hold) - (timedMs[index] as number);
        for (const each of addedMs > 0 ? sums : []) {
          each.holdMs += addedMs;
          each.noteObserved(lengthOf(hold), hold.isEstimate === true);
        }
      }
    }
  }

  #readThread(at: number, events: ReadonlyMap<number, ThreadEvents>): void {
    const recording = this.#recording;
    const thread = recording.word(at + ThreadWord.thread);
    this.#threadWith(thread).name = this.#reading.nameOfLabel?.(recording.word(at + ThreadWord.label)) ?? '';
    this.#readDropped(at, events.get(at)?.dropped ?? []);
    this.#dropped.droppedDetails += recording.number(at + ThreadWord.droppedDetails);
    this.#dropped.droppedWaits += recording.word(at + ThreadWord.unshownWaits);
    const others = at + ThreadWord.otherLocks;
    const untracked = recording.number(others + Row.acquisitions);
    this.#dropped.untrackedAcquisitions += untracked;
    if (untracked + recording.word(others + Row.gaveUp) > 0) this.#readRow(others);

    // Nobody knows when a thread ended, so its last wait counts as far as its last look, and its last holds not at all.
    const isAlive = !hasEnded(thread);
    for (let depth = isAlive ? recording.word(at + ThreadWord.holdCount) : 0; depth > 0; depth--) {
      this.#readOpenHold(at + ThreadWord.holds + (depth - 1) * OpenHold.size);
    }
    for (let wait = at + ThreadWord.waits; wait < at + ThreadWord.waitsEnd; wait += OpenWait.size) {
      this.#readOpenWait(wait, isAlive ? this.#reading.endMs : recording.number(wait + OpenWait.lookedMs));
    }
  }

  /** `trimmed` are the events that the reader left out, beside those that the thread dropped. */
  #readDropped(at: number, trimmed: readonly RawEvent[]): void {
    const recording = this.#recording;
    const count = recording.number(at + ThreadWord.droppedEvents);
    const [startMs, endMs] = [at + ThreadWord.droppedFromMs, at + ThreadWord.droppedUntilMs].map((word) =>
      recording.number(word),
    ) as [number, number];
    const dropped = count > 0 ? [{ startMs, endMs }, ...trimmed] : trimmed;
    if (dropped.length === 0) return;
    this.#dropped.droppedEvents += count + trimmed.length;
    this.#unrecorded.push({
      threadId: nodeThreadIdOf(recording.word(at + ThreadWord.thread)),
      startMs: this.#sinceStart(Math.min(...dropped.map((event) => event.startMs))),
      endMs: this.#sinceStart(Math.max(...dropped.map((event) => event.endMs))),
    });
  }

  #readOpenHold(at: number): void {
    const recording = this.#recording;
    const { endMs } = this.#reading;
    const row = recording.word(at + OpenHold.row);
    const startMs = recording.number(at + OpenHold.startMs);
    for (const sums of this.#sumsOf(row)) sums.timedHolds++;
    if (endMs <= startMs) return;
    const site = recording.word(at + OpenHold.site);
    this.#addEvent({ kind: EntryKind.hold, row, site, startMs, endMs, idleMs: 0, holders: [] });
    for (const sums of this.#sumsOf(row)) sums.addDuration('hold', endMs - startMs);
  }

  /** Does for a wait that is still going on what its thread would do if it ended at `endMs`. */
  #readOpenWait(at: number, endMs: number): void {
    const recording = this.#recording;
    const row = recording.word(at + OpenWait.row);
    const startMs = recording.number(at + OpenWait.startMs);
    if (row === 0 || endMs <= startMs) return;
    const [lock, site] = [recording.word(at + OpenWait.lock), recording.word(at + OpenWait.site)];
    const blocks = recording.word(at + OpenWait.blocks) !== 0;
    const causes = new CauseTracker(recording.word(row + Row.thread), blocks, startMs, (...observed) =>
      this.#noteObserved(row, ...observed),
    );
    const start = causes.begin(startMs);
    const [holder, seenMs] = [recording.word(at + OpenWait.holder), recording.number(at + OpenWait.seenMs)];
    causes.replayUntil(recording, lock, recording.word(at + OpenWait.position), { holder, seenMs }, endMs);
    const shares = causes.end(start, endMs);
    const ms = endMs - startMs;
    const { holders, idleMs } = divideWait(recording.word(at + OpenWait.isOwnerless) === 0 ? ms : 0, shares);
    const kind = blocks ? EntryKind.blockingWait : EntryKind.asyncWait;
    this.#addEvent({ kind, row, site, startMs, endMs, idleMs, holders });
    for (const sums of this.#sumsOf(row)) sums.addDuration('wait', ms);
    this.#waits.add(bucketOf(ms), 1, ms);
    for (const share of holders) this.#addCause(row, share.holder, 1, share.ms);
    this.#addCause(row, blocks ? Cause.handOver : Cause.eventLoop, 1, idleMs);
    const { id } = this.#lockOf(row);
    this.#waiterSites.add(id, this.#sites.positionOf(site), ms, 0);
    for (const { holder, site, isCertain, ms, scaledMs } of shares) {
      if (holder === Cause.unknown) continue;
      this.#holderSites.add(id, this.#sites.positionOf(site), isCertain ? ms : 0, isCertain ? 0 : scaledMs);
    }
  }
}

export function readProfile(recording: Recording, reading: Reading): Profile {
  return new Reader(recording, reading).read();
}
