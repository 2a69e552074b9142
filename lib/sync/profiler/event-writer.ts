// One thread's events in a recording: its first, or its latest.
import type { Share } from './causes.js';
import { Entry, EntryKind, Header, KIND_BITS, type Recording, Section, ThreadWord } from './memory.js';

/** How many entries a thread claims at once. */
const BATCH = 32;
const BATCH_WORDS = BATCH * Entry.size;

/** Whether an entry is a wait or a hold of its thread's own. Only those count towards `eventsPerThread`. */
export function isEvent(kind: EntryKind): boolean {
  return kind < EntryKind.share;
}

export function kindAt(recording: Recording, at: number): EntryKind {
  return recording.word(at + Entry.kind) % 2 ** KIND_BITS;
}

interface Batch {
  readonly at: number;
  events: number;
  newer: Batch | undefined;
}

export class EventWriter {
  private readonly recording: Recording;
  /** Where the thread's `ThreadWord`s are. */
  private readonly thread: number;
  private readonly limit: number;
  private readonly keepsLatest: boolean;
  private oldest: Batch | undefined = undefined;
  private newest: Batch | undefined = undefined;
  /** How many entries of the newest batch are used. */
  private used = BATCH;
  /** How many events the batches have. */
  private kept = 0;
  private order = 0;

  constructor(recording: Recording, thread: number) {
    this.recording = recording;
    this.thread = thread;
    this.limit = recording.word(Header.eventsPerThread);
    this.keepsLatest = recording.word(Header.keepsLatest) !== 0 && this.limit > 0;
  }

  addHold(kind: EntryKind, row: number, site: number, startMs: number, endMs: number): void {
    const at = this.take(kind, startMs, endMs);
    if (at === 0) return;
    this.recording.words[at + Entry.site] = site;
    this.recording.words[at + Entry.row] = row;
  }

  /** `holder` is negative for a reader. */
  addObservedHold(row: number, holder: number, startMs: number, endMs: number, isTail = false): void {
    const kind = holder < 0 ? EntryKind.observedRead : EntryKind.observedHold;
    const at = this.take(isTail ? EntryKind.observedTail : kind, startMs, endMs);
    if (at === 0) return;
    this.recording.words[at + Entry.holder] = Math.abs(holder);
    this.recording.words[at + Entry.row] = row;
  }

  addWait(
    kind: EntryKind,
    row: number,
    site: number,
    startMs: number,
    endMs: number,
    holders: readonly Share[],
    idleMs: number,
  ): void {
    const { recording } = this;
    for (let index = 1; index < holders.length; index++) {
      const at = this.take(EntryKind.share, startMs, endMs);
      if (at === 0) break;
      this.writeShare(at, row, holders[index]);
    }
    const at = this.take(kind, startMs, endMs);
    if (at === 0) return;
    recording.words[at + Entry.site] = site;
    recording.words[at + Entry.kind] = kind | (Math.max(0, holders.length - 1) << KIND_BITS);
    recording.setNumber(at + Entry.idleMs, idleMs);
    this.writeShare(at, row, holders[0]);
  }

  private writeShare(at: number, row: number, share: Share | undefined): void {
    const { recording } = this;
    recording.words[at + Entry.holder] = share?.holder ?? 0;
    recording.words[at + Entry.holderSite] = share?.site ?? 0;
    recording.setNumber(at + Entry.heldMs, share?.ms ?? 0);
    recording.words[at + Entry.row] = row;
  }

  /** Begins an entry, which counts once its row is written. Gives 0 if there is no room. */
  private take(kind: EntryKind, startMs: number, endMs: number): number {
    const { recording } = this;
    const isFull = !this.keepsLatest && this.kept >= this.limit;
    if (isFull || (this.used === BATCH && !this.nextBatch())) {
      if (isEvent(kind)) this.noteDropped(startMs, endMs);
      return 0;
    }
    const batch = this.newest as Batch;
    const at = batch.at + this.used++ * Entry.size;
    if (isEvent(kind)) {
      batch.events++;
      this.kept++;
    }
    recording.setNumber(at + Entry.order, ++this.order);
    recording.words[at + Entry.writer] = this.thread;
    recording.words[at + Entry.kind] = kind;
    recording.setNumber(at + Entry.startMs, startMs);
    recording.setNumber(at + Entry.endMs, endMs);
    return at;
  }

  private nextBatch(): boolean {
    const { oldest } = this;
    const mayReuse = this.keepsLatest && oldest !== undefined;
    // One event more than the limit is kept, so that the first within it has all its shares.
    const hasEnough = mayReuse && this.kept - oldest.events > this.limit;
    let at = hasEnough ? 0 : this.recording.claim(Section.events, BATCH_WORDS);
    if (at === 0 && mayReuse) at = this.dropBatch(oldest);
    if (at === 0) return false;
    const batch: Batch = { at, events: 0, newer: undefined };
    if (this.newest !== undefined) this.newest.newer = batch;
    this.newest = batch;
    this.oldest ??= batch;
    this.used = 0;
    return true;
  }

  /** Empties the oldest batch, and gives where it is. */
  private dropBatch(batch: Batch): number {
    const { recording } = this;
    for (let at = batch.at; at < batch.at + BATCH_WORDS; at += Entry.size) {
      recording.words[at + Entry.row] = 0;
      if (!isEvent(kindAt(recording, at))) continue;
      this.noteDropped(recording.number(at + Entry.startMs), recording.number(at + Entry.endMs));
    }
    this.kept -= batch.events;
    this.oldest = batch.newer;
    return batch.at;
  }

  private noteDropped(startMs: number, endMs: number): void {
    const { recording, thread } = this;
    const isFirst = recording.number(thread + ThreadWord.droppedEvents) === 0;
    if (isFirst || startMs < recording.number(thread + ThreadWord.droppedFromMs)) {
      recording.setNumber(thread + ThreadWord.droppedFromMs, startMs);
    }
    recording.setNumber(thread + ThreadWord.droppedUntilMs, endMs);
    recording.add(thread + ThreadWord.droppedEvents, 1);
  }
}
