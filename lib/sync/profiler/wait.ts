// Records one thread's waits.
import { environment } from '../core/environment.js';
import { THIS_THREAD } from '../core/home.js';
import { byHolder, CauseTracker, type Share, type WaitStart } from './causes.js';
import { LoggedKind } from './hold-log.js';
import { type LockPlace, openHold } from './holds.js';
import { Cause, Cell, EntryKind, Header, OpenWait, Row, Section, ThreadWord } from './memory.js';
import type { Recorder, Subject, Tally } from './recorder.js';
import { CERTAIN_STACK_MS, sampleByLength } from './sampler.js';

/** What a watch needs of a `Probe`. */
interface Source {
  readonly subject: Subject;
  enter(): Recorder | undefined;
  tallyIn(recorder: Recorder): Tally;
  placeOf(recorder: Recorder, index: number): LockPlace;
}

/** For each tally and lock, the waiter that stands for this thread's async tasks, while any of them waits. */
const asyncWaiters = new WeakMap<Tally, Map<number, Waiter>>();

function holderBehind(subject: Subject, owner: number): number {
  return owner === 0 ? 0 : (subject.holderBehind?.(owner) ?? owner);
}

/** A thread as the hold log knows it, while it waits for one lock: in one blocking wait, or in any number of async ones. */
class Waiter {
  readonly recorder: Recorder;
  readonly place: LockPlace;
  readonly blocks: boolean;
  readonly causes: CauseTracker;
  readonly startMs: number;
  /** How far the hold log has been read. */
  position: number;
  /** How many waits it stands for. */
  waits = 0;
  /** The `OpenWait`s of those that a reader can see. */
  readonly shown: number[] = [];

  constructor(recorder: Recorder, place: LockPlace, blocks: boolean, sinceMs: number | undefined) {
    const { log } = recorder.recording;
    this.recorder = recorder;
    this.place = place;
    this.blocks = blocks;
    this.position = log.positionOf(place.lock);
    const nowMs = log.arrive(place.slot);
    this.startMs = sinceMs ?? nowMs;
    this.causes = new CauseTracker(THIS_THREAD, blocks, this.startMs, (holder, startMs, endMs, isTail) => {
      recorder.events.addObservedHold(place.row, holder, startMs, endMs, isTail);
      const cell = recorder.cellOf(Section.observed, place.row, holder);
      const { recording } = recorder;
      if (cell !== 0)
        recording.setNumber(cell + Cell.sumMs, Math.max(recording.number(cell + Cell.sumMs), endMs - startMs));
    });
  }

  readLog(): void {
    if (this.recorder.recording.word(Header.totalsOnly) === 1) return;
    const { lock, slot } = this.place;
    this.position = this.recorder.recording.log.replay(lock, this.position, this.causes, slot);
  }

  /** `holder` was just seen in the lock, or 0. After any look but the first, the waiter may sleep. Gives the time. */
  look(holder: number, subject: Subject, index: number, isFirst: boolean): number {
    const atMs = isFirst ? this.startMs : environment.now();
    this.readLog();
    // The holder was seen before the clock was read, and may have gone since. A writer that waits for a reader owns the
    // lock's word itself.
    const owner = subject.holderOf(index);
    let seen = owner === holder ? holderBehind(subject, owner) : 0;
    if (owner === THIS_THREAD && holder !== owner) seen = -holder;
    if (Math.abs(seen) === THIS_THREAD && this.blocks) seen = 0;
    if (!this.blocks) this.log(LoggedKind.look, THIS_THREAD, atMs);
    else if (!isFirst && this.causes.isNews(seen)) this.log(LoggedKind.sighting, seen, atMs);
    this.causes.look(seen, atMs, !isFirst);
    for (const at of this.shown) this.show(at, atMs);
    return atMs;
  }

  /** Tells a reader what the log does not. */
  show(at: number, lookedMs: number): void {
    const { recording } = this.recorder;
    recording.setNumber(at + OpenWait.seenMs, this.causes.seenMs);
    recording.setNumber(at + OpenWait.lookedMs, lookedMs);
    recording.words[at + OpenWait.holder] = this.causes.seen;
  }

  private log(kind: LoggedKind, thread: number, atMs: number): void {
    const entry = { kind, thread, startMs: atMs, endMs: atMs, heldMs: 0, site: 0, weight: 0 };
    this.recorder.recording.log.add(this.place.lock, entry);
  }
}

/** The part of a wait that falls in one profile. */
class RecordedWait {
  readonly serial: number;
  readonly waiter: Waiter;
  private readonly start: WaitStart;
  private site = 0;
  /** Its `OpenWait`, or 0 if many of this thread's tasks are waiting. */
  private shownAt = 0;

  constructor(waiter: Waiter, startMs: number) {
    this.serial = waiter.recorder.serial;
    this.waiter = waiter;
    this.start = waiter.causes.begin(startMs);
    waiter.waits++;
  }

  /** Takes the stack if that can be afforded, and shows the wait to readers. */
  open(position: number, { isOwnerless = false }: Subject): void {
    const { waiter } = this;
    const { recorder, place } = waiter;
    const { recording, thread } = recorder;
    const { words } = recording;
    const { startMs } = this.start;
    this.site = recorder.takeDeferredSite();
    const allowsStack = (): boolean =>
      waiter.blocks ? recorder.allowsWaitStack(startMs) : recorder.allowsAsyncStack(startMs);
    if (this.site === 0 && allowsStack()) this.site = recorder.sites.capture();
    for (let at = thread + ThreadWord.waits; at < thread + ThreadWord.waitsEnd; at += OpenWait.size) {
      if (words[at + OpenWait.row] !== 0) continue;
      words[at + OpenWait.lock] = place.lock;
      words[at + OpenWait.site] = this.site;
      words[at + OpenWait.blocks] = Number(waiter.blocks);
      words[at + OpenWait.isOwnerless] = Number(isOwnerless);
      words[at + OpenWait.position] = position;
      recording.setNumber(at + OpenWait.startMs, startMs);
      waiter.show(at, startMs);
      words[at + OpenWait.row] = place.row;
      waiter.shown.push(at);
      this.shownAt = at;
      return;
    }
    (words[thread + ThreadWord.unshownWaits] as number)++;
  }

  /** A look after the first. A blocked thread takes a stack that it is sure to need now, since the wait may never end. */
  look(holder: number, subject: Subject, index: number): void {
    const { waiter } = this;
    const atMs = waiter.look(holder, subject, index, false);
    if (this.site !== 0 || !waiter.blocks || atMs - this.start.startMs < this.certainStackMs) return;
    this.site = waiter.recorder.sites.capture();
    if (this.shownAt !== 0) waiter.recorder.recording.words[this.shownAt + OpenWait.site] = this.site;
  }

  end(hasAcquired: boolean, subject: Subject, index: number): void {
    const { waiter } = this;
    const { recorder, place, causes } = waiter;
    const { recording } = recorder;
    const { row } = place;
    recording.words[row + Row.gaveUp] = recording.word(row + Row.gaveUp) + Number(!hasAcquired);
    recording.add(row + Row.acquisitions, Number(hasAcquired));
    recording.add(row + Row.contended, Number(hasAcquired));
    const endMs = environment.now();
    waiter.readLog();
    if (hasAcquired) causes.acquired(endMs);
    else {
      // A holder can have taken the lock since the waiter last looked.
      const holder = holderBehind(subject, subject.holderOf(index));
      if (waiter.blocks && holder !== 0 && Math.abs(holder) !== THIS_THREAD) causes.look(holder, endMs, false);
      causes.interrupt(recording, place.lock, endMs);
    }
    if (this.shownAt === 0) (recording.words[recorder.thread + ThreadWord.unshownWaits] as number)--;
    else {
      recording.words[this.shownAt + OpenWait.row] = 0;
      waiter.shown.splice(waiter.shown.indexOf(this.shownAt), 1);
    }
    this.addSite(endMs - this.start.startMs);
    if (--waiter.waits === 0) recording.log.leave(place.slot);
    this.addWait(endMs, causes.end(this.start, endMs), subject.isOwnerless === true);
    if (!hasAcquired) return;
    recorder.loggedRow = 0;
    if (subject.isOwnerless) (recording.words[row + Row.timedHolds] as number)++;
    else openHold(recorder, place, { site: this.site, weight: 1, startMs: endMs, sinceMs: endMs, countsAlone: false });
  }

  /** Waits overlap, so the more waiters there may be, the longer a wait must be to pay for its stack. */
  private get certainStackMs(): number {
    return CERTAIN_STACK_MS * (this.waiter.recorder.recording.threadCount + this.waiter.waits);
  }

  private addSite(ms: number): void {
    const { recorder, place } = this.waiter;
    let weight = 1;
    if (this.site === 0) {
      weight = sampleByLength(ms, this.certainStackMs);
      if (weight === 0) return;
      this.site = recorder.sites.capture();
    }
    recorder.addToCell(Section.waiterSites, place.row, this.site, weight > 1 ? ms * weight : 0, weight > 1 ? 0 : ms);
  }

  private addWait(endMs: number, shares: Share[], isOwnerless: boolean): void {
    const { recorder, place, blocks } = this.waiter;
    const { row } = place;
    const { startMs } = this.start;
    const ms = endMs - startMs;
    recorder.recording.add(row + Row.waitMs, ms);
    recorder.raise(row + Row.longestWaitMs, ms);
    recorder.addToBucket(Section.waits, row, ms, 1);
    const { holders, idleMs } = divideWait(isOwnerless ? 0 : ms, shares);
    for (const share of shares) {
      const { holder, site, isCertain } = share;
      if (holder === Cause.unknown || (!isCertain && share.scaledMs <= 0)) continue;
      recorder.addToCell(Section.holderSites, row, site, isCertain ? 0 : share.scaledMs, isCertain ? share.ms : 0);
    }
    for (const share of holders) recorder.addToCell(Section.blame, row, share.holder, 1, share.ms);
    if (idleMs > 0) recorder.addToCell(Section.blame, row, blocks ? Cause.handOver : Cause.eventLoop, 1, idleMs);
    const kind = blocks ? EntryKind.blockingWait : EntryKind.asyncWait;
    recorder.events.addWait(kind, row, this.site, startMs, endMs, holders, idleMs);
  }
}

/** A wait's holders, and the time that went to its event loop or to hand-overs. */
export function divideWait(waitMs: number, shares: Share[]): { holders: Share[]; idleMs: number } {
  let idleMs = waitMs;
  for (const { ms } of shares) idleMs -= ms;
  return { holders: byHolder(shares).filter(({ holder }) => holder !== Cause.unknown), idleMs: Math.max(0, idleMs) };
}

/** Follows one wait for one lock. A profile that starts meanwhile picks it up when the waiter next looks at the lock. */
export class WaitWatch {
  private readonly source: Source;
  private readonly index: number;
  private readonly blocks: boolean;
  private recorded: RecordedWait | undefined = undefined;

  constructor(source: Source, index: number, blocks: boolean) {
    this.source = source;
    this.index = index;
    this.blocks = blocks;
  }

  /** Tells who holds the lock, or 0. The first call begins the wait, at `sinceMs` if that is given. */
  sees(holder: number, sinceMs?: number): void {
    const recorder = this.source.enter();
    if (recorder === undefined) return;
    if (this.recorded?.serial === recorder.serial) this.recorded.look(holder, this.source.subject, this.index);
    else this.begin(recorder, holder, sinceMs);
    recorder.leave();
  }

  end(hasAcquired: boolean): void {
    const recorder = this.source.enter();
    if (recorder === undefined) return;
    const recorded = this.recorded?.serial === recorder.serial ? this.recorded : this.begin(recorder, 0);
    recorded.end(hasAcquired, this.source.subject, this.index);
    recorder.leave();
  }

  private begin(recorder: Recorder, holder: number, sinceMs?: number): RecordedWait {
    const { source, index, blocks } = this;
    const tally = source.tallyIn(recorder);
    const joined = blocks ? undefined : asyncWaiters.get(tally)?.get(index);
    const isFirst = joined === undefined || joined.waits === 0;
    const waiter = isFirst ? new Waiter(recorder, source.placeOf(recorder, index), blocks, sinceMs) : joined;
    if (isFirst && !blocks) asyncWaiters.set(tally, (asyncWaiters.get(tally) ?? new Map()).set(index, waiter));
    const { position } = waiter;
    const recorded = new RecordedWait(waiter, isFirst ? waiter.startMs : environment.now());
    // A task that queues behind others does not look at the lock.
    if (isFirst) waiter.look(holder, source.subject, index, true);
    recorded.open(position, source.subject);
    this.recorded = recorded;
    return recorded;
  }
}
