/*
 * A writer holds a mutex, the gate, and waits for the readers' seats to empty. A reader takes a seat and then checks
 * that the gate is idle; each writes before it looks, so they cannot miss each other. A reader that finds the gate busy
 * queues for it like a writer, sits down, and lets go of it. So neither side starves, since no waiter for a mutex does.
 */
import { checkInteger, checkKeys, LockError } from '../errors.js';
import { takePlain } from './arena.js';
import { environment } from './environment.js';
import { type Handle, openHandle, type Site, siteOf, toHandle } from './handle.js';
import { describeThread } from './home.js';
import { Lock, type OrderOptions } from './lock.js';
import { noteReleased } from './lock-order.js';
import { type LocalOptions, PRIMITIVE_KEYS, receivedOptions } from './primitive.js';
import { MUTEX_WORDS, type OnDeadOwner, RawMutex, relockError, TIMED_OUT } from './raw-mutex.js';
import { ReaderSeats } from './reader-seats.js';
import { keptTurns, type Steps, type Wait } from './wait.js';

// An RwLock's words, after the gate's.
const WRITER = MUTEX_WORDS; // the gate's owner once it may write, else 0. A death matters only then
const SEATS = WRITER + 1; // see reader-seats.ts

const DEFAULT_MAX_READERS = 64;
const MOST_READERS = 4096;

/** Options for `new RwLock`. */
export interface RwLockOptions extends OrderOptions {
  /** How many threads can read at once; more wait. The default is 64, and each takes 8 bytes. */
  readonly maxReaders?: number | undefined;
}

/** Stands for an `RwLock` in another thread. */
export interface RwLockHandle extends Handle<'RwLock'> {
  readonly maxReaders: number;
  readonly checkOrder: boolean;
}

abstract class Side extends Lock {
  protected readonly seats: ReaderSeats;

  constructor(site: Site, options: OrderOptions, seats: ReaderSeats) {
    super('RwLock', site, options, (lock) => new RawMutex(site, site.threads, 'adaptive', lock));
    this.seats = seats;
  }

  override get nameInProfile(): string {
    return `${this.name} (${this.isShared ? 'read' : 'write'})`;
  }

  /** Waits, holding the gate, until this side may go in. False if the time ran out. */
  protected abstract enter(wait: Wait, isRepair: boolean): Steps<boolean>;

  override *acquire(wait: Wait, onDeadOwner: OnDeadOwner): Steps<number> {
    // A thread that died holding the gate without writing was only waiting. The second test is for a live writer
    // that has replaced it meanwhile.
    const wasWriting = (owner: number): boolean => this.load(WRITER) !== 0 && this.raw.owner === owner;
    for (;;) {
      const replaced = yield* this.raw.acquire(wait, (owner) => !wasWriting(owner) || onDeadOwner(owner));
      if (replaced === TIMED_OUT) return TIMED_OUT;
      const deadWriter = replaced !== 0 && this.load(WRITER) !== 0 ? replaced : 0;
      const outcome = yield* this.#passGate(wait, deadWriter, onDeadOwner);
      if (outcome !== undefined) return outcome;
    }
  }

  /** Goes in from the gate, or lets go of it. Gives what `acquire` does, or nothing if the task must queue again. */
  *#passGate(wait: Wait, deadWriter: number, onDeadOwner: OnDeadOwner): Steps<number | undefined> {
    let isAtGate = true;
    const leaveGate = (): void => {
      isAtGate = false;
      if (deadWriter !== 0) this.raw.returnTo(deadWriter);
      else this.raw.release();
    };
    const giveUpTurn = (): void => {
      keptTurns.delete(giveUpTurn);
      leaveGate();
      // The task sleeps until a seat is left.
      this.seats.announceVacancy();
    };
    try {
      // A repair that began and failed while this thread looked has hidden the death, so ask again now that it can't.
      if (deadWriter !== 0 && !onDeadOwner(deadWriter)) return undefined;
      const steps = this.enter(wait, deadWriter !== 0);
      for (let step = steps.next(); ; step = steps.next()) {
        if (step.done) {
          isAtGate = !step.value;
          return step.value ? deadWriter : TIMED_OUT;
        }
        if (!wait.blocks) keptTurns.add(giveUpTurn);
        yield step.value;
        if (!isAtGate) return undefined;
      }
    } finally {
      keptTurns.delete(giveUpTurn);
      wait.unblocked();
      if (isAtGate) leaveGate();
    }
  }

  protected setWriter(thread: number): void {
    Atomics.store(this.site.words, this.site.at + WRITER, thread);
  }

  protected checkHeld(side: string): void {
    if (!this.isHeld) {
      const cause = `it does not hold it for ${side}`;
      throw new LockError(
        'ERR_NOT_OWNER',
        `${describeThread(environment.thread)} cannot unlock ${this.label}: ${cause}`,
      );
    }
    this.releasing();
    if (this.checksOrder) noteReleased(this);
  }
}

class ReadSide extends Side {
  override get isShared(): boolean {
    return true;
  }

  override get isHeld(): boolean {
    return this.seats.isSeated;
  }

  override unlock(): void {
    this.checkHeld('reading');
    this.#leaveSeat();
  }

  override grab(blocks: boolean): boolean {
    // A nested blocking read must pass a waiting writer, which waits for this very thread. Async reads must not, or
    // overlapping tasks would keep the seat for ever.
    if (this.seats.isSeated) return (blocks || this.raw.isIdle) && this.seats.enter();
    if (!this.seats.enter()) return false;
    if (this.raw.isIdle) return true;
    this.#leaveSeat();
    return false;
  }

  override repaired(): void {
    this.setWriter(0);
    this.raw.release();
  }

  override repairFailed(deadOwner: number): void {
    this.seats.leave();
    super.repairFailed(deadOwner);
  }

  protected override *enter(wait: Wait, isRepair: boolean): Steps<boolean> {
    while (!this.seats.enter()) {
      const sleep = this.seats.untilVacated(this);
      this.seats.dropDeadReaders(wait.isRecheck);
      if (this.seats.enter()) break;
      if (wait.isOver) return false;
      yield sleep;
    }
    // A repair writes, so it keeps the gate until it is done.
    if (!isRepair) this.raw.release();
    return true;
  }

  #leaveSeat(): void {
    if (this.seats.leave() && this.raw.owner !== 0) this.seats.announceVacancy();
  }
}

class WriteSide extends Side {
  override get isHeld(): boolean {
    // A plain read does, since only this thread writes its id there. After a failed repair it is left in place.
    return this.site.words[this.site.at + WRITER] === environment.thread && this.raw.owner === environment.thread;
  }

  override unlock(): void {
    this.checkHeld('writing');
    this.setWriter(0);
    this.raw.release();
  }

  override grab(blocks: boolean): boolean {
    if (blocks && this.seats.isSeated) throw relockError(`${this.label} for reading`);
    if (!this.raw.grab()) return false;
    const isAlone = this.seats.findReader(false) === 0;
    if (isAlone) this.setWriter(environment.thread);
    else this.raw.release();
    return isAlone;
  }

  protected override *enter(wait: Wait): Steps<boolean> {
    for (;;) {
      const sleep = this.seats.untilVacated(this);
      const reader = this.seats.findReader(wait.isRecheck);
      if (reader === 0) break;
      if (wait.spin()) continue;
      wait.blockedBy(reader, this, () => this.seats.listReaders());
      if (wait.isOver) return false;
      yield { ...sleep, holder: reader };
    }
    this.setWriter(environment.thread);
    return true;
  }
}

/** A lock that many threads can hold for reading, or one for writing. Neither side starves. */
export class RwLock {
  /** The shared side. A thread may hold it several times, but not together with `write`. */
  readonly read: Lock;
  /** The exclusive side. If its owner dies, both sides throw `ERR_OWNER_DIED` until one is taken with `recover`. */
  readonly write: Lock;
  readonly #maxReaders: number;

  constructor(options?: RwLockOptions);
  /** @internal */
  constructor(options: RwLockOptions, received: Site);
  constructor(options: RwLockOptions = {}, received?: Site) {
    checkKeys('the options of an RwLock', options, [...PRIMITIVE_KEYS, 'maxReaders', 'checkOrder']);
    this.#maxReaders = checkInteger('maxReaders', options.maxReaders ?? DEFAULT_MAX_READERS, 1, MOST_READERS);
    const site = received ?? siteOf(takePlain(SEATS + ReaderSeats.wordsFor(this.#maxReaders)));
    const seats = new ReaderSeats(site, SEATS, this.#maxReaders);
    this.write = new WriteSide(site, options, seats);
    this.read = new ReadSide(site, { ...options, name: this.write.name }, seats);
  }

  /** The lock that `handle` stands for. */
  static from(handle: RwLockHandle, options?: LocalOptions): RwLock {
    const site = openHandle('RwLock', handle);
    const { maxReaders, checkOrder } = handle;
    return new RwLock({ ...receivedOptions(handle, options), maxReaders, checkOrder }, site);
  }

  /** The name given at creation, or a made-up one. */
  get name(): string {
    return this.write.name;
  }

  /** Plain data for `RwLock.from` in any thread. */
  get handle(): RwLockHandle {
    const { name, site, checksOrder } = this.write;
    return { ...toHandle('RwLock', name, site), maxReaders: this.#maxReaders, checkOrder: checksOrder };
  }
}
