// One thread's writing into a recording. No other thread writes its entries, so plain stores do.
import { LINE_WORDS } from '../core/arena.js';
import { THIS_THREAD } from '../core/home.js';
import type { ThreadTable } from '../core/thread-table.js';
import { CallSites } from './call-sites.js';
import { EventWriter } from './event-writer.js';
import {
  BUSY_AT,
  Cell,
  Header,
  hashOfLock,
  NAMED_AT,
  NAMED_SLOTS,
  Part,
  type Recording,
  Row,
  Section,
  ThreadWord,
} from './memory.js';
import { Sampler, StackAllowance } from './sampler.js';
import { bucketOf } from './spread.js';

/** What is profiled: one lock, whose index is 0, or a table of them. */
export interface Subject {
  /** For a table, how many locks it has. Otherwise a `Part`. */
  readonly extent: number;
  /** Whether nobody owns it, so that it has no holds. */
  readonly isOwnerless?: boolean;
  /** A number that is the same for it in every thread. */
  keyOf(): number;
  nameOf(index: number): string;
  /** The thread that holds a lock alone, or 0. */
  holderOf(index: number): number;
  /**
   * Who keeps others out while `owner` has the lock's word. The owner of an RwLock's gate may itself be only on its way
   * in, and then this gives a reader, as a negative number, or 0.
   */
  holderBehind?(owner: number): number;
}

/** What a thread keeps for itself about a subject. */
export interface Tally {
  /** Each lock's row, or 0 before its first use. */
  readonly rows: Int32Array;
  readonly sampler: Sampler;
}

/** How many entries a thread claims at once. They fill whole cache lines. */
const BATCH = 32;
const LONGEST_NAME = 200;
/** How many locks' runs in the hold log a thread remembers. */
export const RUN_MEMORY = 1024;

/** What a thread remembers of its last logged hold of a lock. */
export const enum LastLogged {
  row,
  epoch,
  /** The position of its run in the log, or 0. */
  run,
  size = 4,
}

export class Recorder {
  readonly recording: Recording;
  /** The profile that the fields below belong to. */
  serial = 0;
  /** Where this thread's `ThreadWord`s are, or 0 if there was no room. */
  thread = 0;
  /** How many timed holds are open. */
  holdCount = 0;
  /** When a hold last went untimed because too many were open. */
  overflowMs = Number.NEGATIVE_INFINITY;
  /** The row, the end and the site of the hold that was just logged. The next acquisition clears the row. */
  loggedRow = 0;
  loggedEndMs = Number.NEGATIVE_INFINITY;
  loggedSite = 0;
  deferredSite = 0;
  /** `LastLogged`s, by the lock's slot. */
  readonly lastLogged = new Int32Array(RUN_MEMORY * LastLogged.size);
  events: EventWriter;
  readonly sites: CallSites;
  /** If set, it joins no profile, and so records nothing. */
  isMuted = false;
  private readonly words: Int32Array;
  private readonly busyAt: number;
  private readonly label: number;
  private stacks = new StackAllowance();
  private isOutOfRows = false;
  /** For each section, the next entry of this thread's batch, and how many are left. */
  private readonly next = new Int32Array(Section.rows + 1);
  private readonly left = new Int32Array(Section.rows + 1);
  private readonly tallies = new Map<number, Tally>();
  /** For each section, where its cells are, by tag and then by row. */
  private readonly cells = Array.from({ length: Section.rows }, () => new Map<number, Map<number, number>>());

  constructor(recording: Recording, threads: ThreadTable, label = 0) {
    this.recording = recording;
    this.words = recording.words;
    // Threads that the table had no room for share the first slot's flag.
    this.busyAt = BUSY_AT + Math.max(0, threads.slotOf(THIS_THREAD)) * LINE_WORDS;
    this.label = label;
    this.events = new EventWriter(recording, 0);
    this.sites = new CallSites(recording);
  }

  /** True if a profile is running. Only then may the other methods be called, and `leave` must follow. */
  enter(): boolean {
    const { words } = this;
    words[this.busyAt] = THIS_THREAD;
    if (words[Header.serial] !== this.serial) this.join();
    if (this.thread !== 0) return true;
    this.leave();
    return false;
  }

  leave(): void {
    this.words[this.busyAt] = 0;
  }

  /** Keeps a new recorder out of the running profile until `join`. */
  standAside(): void {
    this.serial = this.words[Header.serial] as number;
  }

  /** Starts afresh, in the profile that is now running, if one is. */
  join(): void {
    const { words } = this;
    const serial = words[Header.serial] as number;
    this.serial = serial;
    this.holdCount = 0;
    this.loggedRow = 0;
    this.deferredSite = 0;
    this.overflowMs = Number.NEGATIVE_INFINITY;
    this.isOutOfRows = false;
    this.stacks = new StackAllowance();
    this.left.fill(0);
    this.lastLogged.fill(0);
    for (const memory of [this.tallies, this.sites, ...this.cells]) memory.clear();
    const isWanted = serial !== 0 && !this.isMuted;
    const thread = isWanted ? this.recording.claim(Section.threads, ThreadWord.size) : 0;
    this.thread = thread;
    if (thread === 0) {
      if (isWanted) Atomics.add(words, Header.droppedThreads, 1);
      return;
    }
    this.events = new EventWriter(this.recording, thread);
    words[thread + ThreadWord.otherLocks + Row.index] = Part.others;
    words[thread + ThreadWord.otherLocks + Row.thread] = THIS_THREAD;
    words[thread + ThreadWord.label] = this.label;
    words[thread + ThreadWord.thread] = THIS_THREAD;
  }

  /** Objects for one lock come and go, as in a pool's tasks, so tallies are kept by key. */
  tallyOf(key: number, extent: number): Tally {
    const id = key * 2 + Number(extent === Part.readSide);
    let tally = this.tallies.get(id);
    if (tally === undefined || tally.rows.length < extent) {
      tally = { rows: new Int32Array(Math.max(1, extent)), sampler: new Sampler() };
      if (!this.isOutOfRows) this.tallies.set(id, tally);
    }
    return tally;
  }

  addRow(subject: Subject, key: number, index: number): number {
    const { words } = this;
    const row = this.take(Section.rows, Row.size);
    this.isOutOfRows = row === 0;
    if (row === 0) return this.thread + ThreadWord.otherLocks;
    const { extent } = subject;
    const part = extent < 0 ? extent : index;
    words[row + Row.key] = key;
    words[row + Row.index] = part;
    words[row + Row.thread] = THIS_THREAD;
    if (key === words[Header.knownKey]) return row;
    const slot = NAMED_AT + ((hashOfLock(key, 0) + part) & (NAMED_SLOTS - 1));
    const tag = hashOfLock(key, part) ^ this.serial;
    if (words[slot] === tag) return row;
    words[row + Row.name] = this.recording.addText(subject.nameOf(index).slice(0, LONGEST_NAME));
    words[slot] = tag;
    return row;
  }

  /** Whether the stack of a call that takes a lock can be afforded now. */
  allowsStack(sampler: Sampler, nowMs: number): boolean {
    return sampler.allowsStack(nowMs, this.recording.threadCount, this.stacks);
  }

  allowsWaitStack(nowMs: number): boolean {
    return this.stacks.wait.spend(nowMs, 1, this.recording.threadCount);
  }

  allowsAsyncStack(nowMs: number): boolean {
    return this.stacks.async.spend(nowMs, 1, 1);
  }

  /** The site of a deferred call that is now taking its lock, or 0. It is given only once. */
  takeDeferredSite(): number {
    const site = this.deferredSite;
    this.deferredSite = 0;
    return site;
  }

  /** Notes up to when the hold that this thread is about to end is accounted for. */
  noteLogged(row: number, endMs: number, site: number): void {
    this.loggedRow = row;
    this.loggedEndMs = endMs;
    this.loggedSite = site;
  }

  noteSampling(): void {
    if (this.words[Header.holdsAreSampled] === 0) this.words[Header.holdsAreSampled] = 1;
  }

  /** Makes one of a row's longest times at least `ms`. */
  raise(at: number, ms: number): void {
    const { floats } = this.recording;
    if (ms > (floats[at] as number)) floats[at] = ms;
  }

  addToBucket(section: Section, row: number, ms: number, count: number): void {
    this.addToCell(section, row, bucketOf(ms), count, ms * count);
  }

  addToCell(section: Section, row: number, tag: number, count: number, ms: number): void {
    const at = this.cellOf(section, row, tag);
    if (at === 0) return;
    this.recording.add(at + Cell.sumMs, ms);
    this.recording.add(at + Cell.count, count);
  }

  /** Where a cell is. If there is no room for it, that is counted, and this gives 0. */
  cellOf(section: Section, row: number, tag: number): number {
    const byTag = this.cells[section] as Map<number, Map<number, number>>;
    const known = byTag.get(tag)?.get(row);
    if (known !== undefined) return known;
    const at = this.take(section, Cell.size);
    if (at === 0) {
      this.recording.add(this.thread + ThreadWord.droppedDetails, 1);
      return 0;
    }
    byTag.set(tag, (byTag.get(tag) ?? new Map<number, number>()).set(row, at));
    this.words[at + Cell.tag] = tag;
    this.words[at + Cell.row] = row;
    return at;
  }

  /** A zeroed entry, or 0 if the section is full. */
  private take(section: Section, size: number): number {
    if (this.left[section] === 0) {
      this.next[section] = this.recording.claim(section, BATCH * size);
      if (this.next[section] === 0) return 0;
      this.left[section] = BATCH;
    }
    const at = this.next[section] as number;
    this.next[section] = at + size;
    (this.left[section] as number)--;
    return at;
  }
}
