import { environment } from './environment.js';
import { THIS_THREAD } from './home.js';
import { Row, SIGHTINGS_AT, Span } from './profile-memory.js';
import { hashOfLock, type Recorder, type Subject } from './profile-recorder.js';
import { Sightings } from './profile-sightings.js';

/** What a watch needs of a `Probe`. */
interface Source {
  readonly subject: Subject;
  readonly key: number;
  enter(): Recorder | undefined;
  rowOf(recorder: Recorder, index: number): number;
}

/**
 * The part of a wait that falls in one profile. Each moment of it is blamed on the thread last known to hold the lock, so
 * a holder also answers for the time that the next takes to wake. Time before any is known goes to the first that is.
 */
class RecordedWait {
  readonly serial: number;
  readonly #recorder: Recorder;
  readonly #row: number;
  readonly #blocks: boolean;
  readonly #sightings: Sightings;
  readonly #startMs: number;
  readonly #span: number;
  #holder: number;
  /** When that was last seen. A thread that loses its core can add a sighting after newer ones. */
  #seenMs = 0;
  #blamedToMs: number;
  /** Each holder so far, and its time. */
  readonly #shares: { readonly holder: number; ms: number }[] = [];

  constructor(recorder: Recorder, row: number, lock: number, blocks: boolean, holder: number, startMs: number) {
    this.serial = recorder.serial;
    this.#recorder = recorder;
    this.#row = row;
    this.#blocks = blocks;
    this.#sightings = new Sightings(recorder.recording, SIGHTINGS_AT, lock);
    this.#holder = holder;
    this.#startMs = startMs;
    this.#blamedToMs = startMs;
    this.#span = recorder.openWait(row, holder, startMs);
  }

  sees(holder: number, subject: Subject, index: number): void {
    if (this.#sightings.hasNews) this.#sightings.catchUp(this);
    if (holder === 0 || holder === this.#holder) return;
    const nowMs = environment.now();
    // The holder was seen before the clock was read, and may have gone since.
    const owner = subject.holderOf(index);
    if (owner === holder) this.#sightings.add(holder, nowMs);
    // A writer that waits for a reader owns the gate, and keeps the reader to itself: those behind wait for the writer.
    if (owner === holder || owner === THIS_THREAD) this.changeHolder(holder, nowMs);
  }

  changeHolder(holder: number, atMs: number): void {
    if (atMs < this.#seenMs || (holder === THIS_THREAD && this.#blocks)) return;
    this.#seenMs = atMs;
    if (holder === this.#holder) return;
    this.#blameUntil(atMs);
    this.#holder = holder;
    if (this.#span === 0) return;
    this.#recorder.recording.setNumber(this.#span + Span.markMs, this.#blamedToMs);
    this.#recorder.recording.words[this.#span + Span.tag] = holder;
  }

  end(hasAcquired: boolean, subject: Subject, index: number): void {
    const recorder = this.#recorder;
    const { recording } = recorder;
    const row = this.#row;
    recording.add(row + (hasAcquired ? Row.acquisitions : Row.gaveUp), 1);
    if (hasAcquired) recording.add(row + Row.contended, 1);
    this.#sightings.catchUp(this);
    const endMs = environment.now();
    if (hasAcquired && subject.holderOf(index) === THIS_THREAD) this.#sightings.add(THIS_THREAD, endMs);
    if (this.#span !== 0) recording.words[this.#span + Span.row] = 0;
    this.#blameUntil(endMs);
    let most = this.#shares[0];
    for (const share of this.#shares) if (share.ms > (most?.ms ?? 0)) most = share;
    recorder.addWait(row, most?.holder ?? 0, this.#startMs, endMs);
    if (hasAcquired && !subject.isOwnerless) recorder.openHold(row, 1, endMs, endMs);
  }

  #blameUntil(atMs: number): void {
    const holder = this.#holder;
    if (holder === 0) return;
    const ms = Math.max(0, atMs - this.#blamedToMs);
    this.#blamedToMs += ms;
    const share = this.#shares.find((each) => each.holder === holder);
    if (share === undefined) this.#shares.push({ holder, ms });
    else share.ms += ms;
    this.#recorder.addBlame(this.#row, holder, share === undefined ? 1 : 0, ms);
  }
}

/** Follows one wait for one lock. A profile that starts meanwhile picks it up when the waiter next looks at the lock. */
export class WaitWatch {
  readonly #source: Source;
  readonly #index: number;
  readonly #blocks: boolean;
  #recorded: RecordedWait | undefined;

  constructor(source: Source, index: number, blocks: boolean) {
    this.#source = source;
    this.#index = index;
    this.#blocks = blocks;
  }

  /** Tells who holds the lock, or 0. The first call begins the wait, at `sinceMs` if that is given. */
  sees(holder: number, sinceMs?: number): void {
    const recorder = this.#source.enter();
    if (recorder === undefined) return;
    this.#recordedIn(recorder, holder, sinceMs).sees(holder, this.#source.subject, this.#index);
    recorder.leave();
  }

  end(hasAcquired: boolean): void {
    const recorder = this.#source.enter();
    if (recorder === undefined) return;
    this.#recordedIn(recorder, 0).end(hasAcquired, this.#source.subject, this.#index);
    recorder.leave();
  }

  #recordedIn(recorder: Recorder, holder: number, sinceMs?: number): RecordedWait {
    if (this.#recorded?.serial === recorder.serial) return this.#recorded;
    const startMs = sinceMs ?? environment.now();
    const row = this.#source.rowOf(recorder, this.#index);
    const lock = hashOfLock(this.#source.key, this.#index);
    this.#recorded = new RecordedWait(recorder, row, lock, this.#blocks, holder, startMs);
    return this.#recorded;
  }
}
