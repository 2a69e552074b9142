// Turns a recording into a `Profile`. Threads may be writing it meanwhile, in which case figures can be a moment apart.
import { describeThread, nodeThreadIdOf } from './home.js';
import type { Blame, LockProfile, Profile, ProfileEvent, ThreadProfile, Usage } from './profile.js';
import { Cell, Header, Part, type Recording, Row, Shelf, Span, ThreadWord } from './profile-memory.js';
import { bucketOf, Durations } from './profile-spread.js';
import { hasEnded } from './threads.js';

/** What a reader knows that the recording does not. */
export interface Reading {
  readonly startMs: number;
  readonly endMs: number;
  /** Describes a lock of the table with `Header.knownKey`. */
  readonly describeLock?: (index: number) => Pick<LockProfile, 'name' | 'place'>;
  readonly nameOfLabel?: (label: number) => string;
}

const OTHER_LOCKS = '(other locks)';
const NAMELESS = '(no room for its name)';

/** The sums of a lock's rows, or of a thread's. */
class Sums {
  acquisitions = 0;
  contended = 0;
  gaveUp = 0;
  waitMs = 0;
  holdMs = 0;
  readonly wait = new Durations();
  readonly hold = new Durations();

  addRow(recording: Recording, row: number): void {
    this.contended += recording.number(row + Row.contended);
    this.acquisitions += recording.number(row + Row.acquisitions);
    this.gaveUp += recording.number(row + Row.gaveUp);
    this.waitMs += recording.number(row + Row.waitMs);
    this.holdMs += recording.number(row + Row.holdMs);
    this.wait.longestMs = Math.max(this.wait.longestMs, recording.floats[row + Row.longestWaitMs] as number);
    this.hold.longestMs = Math.max(this.hold.longestMs, recording.floats[row + Row.longestHoldMs] as number);
  }

  addUnfinished(kind: ProfileEvent['kind'], ms: number): void {
    this[`${kind}Ms`] += ms;
    this[kind].add(bucketOf(ms), 1, ms);
    this[kind].longestMs = Math.max(this[kind].longestMs, ms);
  }

  get usage(): Usage {
    const { acquisitions, contended, gaveUp, waitMs, holdMs } = this;
    return { acquisitions, contended, gaveUp, waitMs, holdMs, wait: this.wait.spread, hold: this.hold.spread };
  }
}

class LockSums extends Sums {
  id = 0;
  name = NAMELESS;
  place: string | undefined;
  users = 0;
  squares = 0;

  get profile(): LockProfile {
    const { id, name, place, acquisitions, users, squares } = this;
    const fairness = squares === 0 ? 1 : Math.min(1, acquisitions ** 2 / (users * squares));
    const profile = { id, name, ...this.usage, fairness };
    return place === undefined ? profile : { ...profile, place };
  }
}

class ThreadSums extends Sums {
  name = '';
  causedWaitMs = 0;
}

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
  readonly #events: ProfileEvent[] = [];
  readonly #dropped = { droppedEvents: 0, droppedDetails: 0, untrackedAcquisitions: 0 };

  constructor(recording: Recording, reading: Reading) {
    this.#recording = recording;
    this.#reading = reading;
  }

  read(): Profile {
    const recording = this.#recording;
    recording.forEach(Shelf.rows, Row.size, (row) => this.#readRow(row));
    recording.forEach(Shelf.waits, Cell.size, (cell) => this.#readBucket('wait', cell));
    recording.forEach(Shelf.holds, Cell.size, (cell) => this.#readBucket('hold', cell));
    recording.forEach(Shelf.blame, Cell.size, (cell) => {
      const [row, holder] = [recording.word(cell + Cell.row), recording.word(cell + Cell.tag)];
      this.#addBlame(row, holder, recording.number(cell + Cell.count), recording.number(cell + Cell.sumMs));
    });
    recording.forEach(Shelf.events, Span.size, (span) => this.#addEvent(span, recording.number(span + Span.markMs)));
    recording.forEach(Shelf.threads, ThreadWord.size, (at) => this.#readThread(at));
    const threads = [...this.#threads].map(([thread, { name, usage, causedWaitMs }]): ThreadProfile => {
      return { threadId: nodeThreadIdOf(thread), name: name || describeThread(thread), ...usage, causedWaitMs };
    });
    return {
      format: 1,
      elapsedMs: this.#reading.endMs - this.#reading.startMs,
      locks: this.#locks
        .sort((a, b) => b.waitMs - a.waitMs || b.acquisitions - a.acquisitions)
        .map((lock) => lock.profile),
      threads: threads.sort((a, b) => a.threadId - b.threadId),
      blame: [...this.#blame.values()].sort((a, b) => b.waitMs - a.waitMs),
      waits: this.#waits.doublings,
      events: this.#events.sort((a, b) => a.startMs - b.startMs),
      ...this.#dropped,
      droppedThreads: recording.word(Header.droppedThreads),
      holdsAreSampled: recording.word(Header.holdsAreSampled) !== 0,
    };
  }

  #lockOf(row: number): LockSums {
    const key = this.#recording.word(row + Row.key);
    const index = this.#recording.word(row + Row.index);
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

  #readRow(row: number): void {
    const recording = this.#recording;
    const [lock, thread] = this.#sumsOf(row);
    const before = lock.acquisitions;
    lock.addRow(recording, row);
    thread.addRow(recording, row);
    lock.users++;
    lock.squares += (lock.acquisitions - before) ** 2;
    const name = recording.word(row + Row.name);
    if (name === 0) return;
    const first = (name + 1) * 2;
    lock.name = String.fromCharCode(...recording.units.subarray(first, first + recording.word(name)));
  }

  #readBucket(kind: ProfileEvent['kind'], cell: number): void {
    const recording = this.#recording;
    const bucket = recording.word(cell + Cell.tag);
    const count = recording.number(cell + Cell.count);
    const sumMs = recording.number(cell + Cell.sumMs);
    for (const sums of this.#sumsOf(recording.word(cell + Cell.row))) sums[kind].add(bucket, count, sumMs);
    if (kind === 'wait') this.#waits.add(bucket, count, sumMs);
  }

  #addBlame(row: number, holder: number, waits: number, waitMs: number): void {
    const waiter = this.#recording.word(row + Row.thread);
    if (holder !== waiter) this.#threadWith(holder).causedWaitMs += waitMs;
    const before = this.#blame.get(`${row} ${holder}`);
    this.#blame.set(`${row} ${holder}`, {
      lock: this.#lockOf(row).id,
      holder: nodeThreadIdOf(holder),
      waiter: nodeThreadIdOf(waiter),
      waits: waits + (before?.waits ?? 0),
      waitMs: waitMs + (before?.waitMs ?? 0),
    });
  }

  #addEvent(span: number, untilMs: number, row = this.#recording.word(span + Span.row)): ProfileEvent {
    const recording = this.#recording;
    const tag = recording.word(span + Span.tag);
    const startMs = this.#sinceStart(recording.number(span + Span.startMs));
    const endMs = Math.max(startMs, this.#sinceStart(untilMs));
    const lock = this.#lockOf(row).id;
    const threadId = nodeThreadIdOf(recording.word(row + Row.thread));
    const event: ProfileEvent =
      tag > 0
        ? { kind: 'wait', lock, threadId, startMs, endMs, holder: nodeThreadIdOf(tag) }
        : { kind: tag < 0 ? 'hold' : 'wait', lock, threadId, startMs, endMs };
    this.#events.push(event);
    return event;
  }

  #sinceStart(atMs: number): number {
    return Math.max(0, Math.min(atMs, this.#reading.endMs) - this.#reading.startMs);
  }

  #readThread(at: number): void {
    const recording = this.#recording;
    const thread = recording.word(at + ThreadWord.thread);
    this.#threadWith(thread).name = this.#reading.nameOfLabel?.(recording.word(at + ThreadWord.label)) ?? '';
    this.#dropped.droppedEvents += recording.number(at + ThreadWord.droppedEvents);
    this.#dropped.droppedDetails += recording.number(at + ThreadWord.droppedDetails);
    const others = at + ThreadWord.otherLocks;
    const untracked = recording.number(others + Row.acquisitions);
    this.#dropped.untrackedAcquisitions += untracked;
    if (untracked + recording.number(others + Row.gaveUp) > 0) this.#readRow(others);

    // Nobody knows when a thread ended, so its last wait counts as far as it was blamed, and its last holds not at all.
    const isAlive = !hasEnded(thread);
    const { endMs } = this.#reading;
    for (let depth = isAlive ? recording.word(at + ThreadWord.holdCount) : 0; depth > 0; depth--) {
      this.#readUnfinished(at + ThreadWord.holds + (depth - 1) * Span.size, endMs);
    }
    for (let span = at + ThreadWord.waits; span < at + ThreadWord.waitsEnd; span += Span.size) {
      this.#readUnfinished(span, isAlive ? endMs : recording.number(span + Span.markMs));
    }
  }

  #readUnfinished(span: number, untilMs: number): void {
    const recording = this.#recording;
    const row = recording.word(span + Span.row);
    if (row === 0 || untilMs <= recording.number(span + Span.startMs)) return;
    const { kind, startMs, endMs } = this.#addEvent(span, untilMs, row);
    const ms = endMs - startMs;
    for (const sums of this.#sumsOf(row)) sums.addUnfinished(kind, ms);
    if (kind === 'hold') return;
    this.#waits.add(bucketOf(ms), 1, ms);
    const holder = recording.word(span + Span.tag);
    if (holder > 0) this.#addBlame(row, holder, 1, Math.max(0, untilMs - recording.number(span + Span.markMs)));
  }
}

export function readProfile(recording: Recording, reading: Reading): Profile {
  return new Reader(recording, reading).read();
}
