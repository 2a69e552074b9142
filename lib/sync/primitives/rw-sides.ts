/*
 * The two sides of an RwLock.
 *
 * A writer holds a mutex, the gate, and waits for the readers to leave their slots. A reader enters its slot and then
 * checks that the gate is idle; each writes before it looks, so they cannot miss each other. A reader that finds the gate
 * busy queues for it like a writer, enters its slot, and lets go of it. So neither side starves, since no waiter for a
 * mutex does. This is the "big-reader" lock of Linux, with thread ids in the slots so that it survives a death.
 */
import { LockError } from '../../errors.js';
import { WORD_BYTES } from '../core/arena.js';
import { type AtomicWords, atomicWordsOf } from '../core/atomic-words.js';
import { environment, type Sleep } from '../core/environment.js';
import type { Site } from '../core/handle.js';
import {
  compareAndSwap,
  describeThread,
  homeThreads,
  homeWords,
  NOT_SWAPPED,
  swapThenLoad,
  THIS_THREAD,
} from '../core/home.js';
import { MUTEX_WORDS, type OnDeadOwner, RawMutex, relockError, TIMED_OUT } from '../core/raw-mutex.js';
import { RECHECK_MS } from '../core/sleeping-tasks.js';
import { taskHeldLocks, taskHoldsOf } from '../core/task-holds.js';
import { PROFILES } from '../core/thread-table.js';
import { keptTurns, type Steps, type Wait } from '../core/wait.js';
import { noteReleased } from '../diagnostics/lock-order.js';
import { Lock, type LockOptions, type OrderOptions } from './lock.js';
import { EXTRA_HOLDS, FIRST_SLOT, HELD, type ReaderSlots, VACATED, WAITED } from './reader-slots.js';

// V8 folds a module's private constants into the fast paths, but loads and checks whatever is imported or exported.
const swap = compareAndSwap;
const swapAndLook = swapThenLoad;
const home = homeWords as Int32Array;
const SELF = THIS_THREAD;
const SELF_HELD = THIS_THREAD | HELD;
const switches = homeThreads.words;
const SWITCH = PROFILES;
const taskHeld = taskHeldLocks;
const VACATED_BYTES = VACATED * WORD_BYTES;
const FIRST_SLOT_BYTES = FIRST_SLOT * WORD_BYTES;

// An RwLock's first words. The rest are described in reader-slots.ts.
const GATE = 0; // the gate's state word: 0 while idle, and its owner's id while nobody waits for it
const WRITER = MUTEX_WORDS; // 0 unless the data may be half written. The gate's owner's death matters only then
const UNKEPT_UNTIL = WRITER + 1; // see below. Whole milliseconds that wrap, guarded by the gate

/*
 * A task that waits for readers keeps the gate while it sleeps, or they could starve it. But if its event loop is busy it
 * wakes late, and meanwhile nobody can have the lock. So after such a delay, for a multiple of it, tasks let go of the
 * gate while they sleep. The lock then stands unused for about a fifth of the time at most, and writers still get turns.
 */
const TOLERATED_DELAY_MS = 2;
const UNKEPT_PER_DELAY = 4;
const LONGEST_UNKEPT_MS = 1000;

abstract class Side extends Lock {
  protected readonly slots: ReaderSlots;
  protected readonly words: AtomicWords;
  /** The lock's byte address if `lock()` may take the fast path, or -1. */
  protected readonly fastAddress: number = -1;

  constructor(site: Site, options: OrderOptions, slots: ReaderSlots) {
    super('RwLock', site, options, (lock) => new RawMutex(site, site.threads, 'adaptive', lock));
    this.slots = slots;
    this.words = atomicWordsOf(site);
    this.fastAddress = this.mayBlock && !this.checksOrder ? this.words.address : -1;
  }

  override get nameInProfile(): string {
    return `${this.name} (${this.isShared ? 'read' : 'write'})`;
  }

  /** The gate is also released by those that only waited at it. */
  override waking(): void {}

  override holderBehind(owner: number): number {
    const writer = this.words.readPlain(WRITER);
    if (writer === 0) return 0 - this.slots.anyReader;
    return writer === owner ? owner : 0;
  }

  override repairFailed(deadOwner: number): void {
    this.setWriter(deadOwner);
    super.repairFailed(deadOwner);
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
      keptTurns.delete(giveUpTurn);
      if (deadWriter !== 0) this.raw.returnTo(deadWriter);
      else this.raw.release();
    };
    const giveUpTurn = (): void => {
      leaveGate();
      // The task sleeps until a slot is left.
      this.slots.announceVacancy();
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
        const unkeptMs = wait.blocks ? 0 : this.#unkeptMs();
        if (unkeptMs > 0) {
          leaveGate();
          // Nobody tells it when it may keep the gate again.
          yield { ...(step.value as Sleep), recheckMs: Math.min(unkeptMs, RECHECK_MS) };
          return undefined;
        }
        if (!wait.blocks) keptTurns.add(giveUpTurn);
        yield step.value;
        if (!isAtGate) return undefined;
        if (!wait.blocks) this.#noteDelay(this.slots.msSinceEndOf(step.value as Sleep));
      }
    } finally {
      keptTurns.delete(giveUpTurn);
      wait.unblocked();
      if (isAtGate) leaveGate();
    }
  }

  /** For how much longer tasks must let go of the gate while they sleep. */
  #unkeptMs(): number {
    const leftMs = (this.words.readPlain(UNKEPT_UNTIL) - environment.now()) | 0;
    return leftMs <= 0 || leftMs > LONGEST_UNKEPT_MS ? 0 : leftMs;
  }

  #noteDelay(delayMs: number): void {
    if (delayMs <= TOLERATED_DELAY_MS) return;
    this.words.writePlain(UNKEPT_UNTIL, environment.now() + Math.min(delayMs * UNKEPT_PER_DELAY, LONGEST_UNKEPT_MS));
  }

  /**
   * Others act on WRITER only once the gate's owner has ended, and by then they see all its writes. So the fast back end
   * saves an atomic store, which costs as much as taking the gate. On `Atomics` it is a step that the explorer can see.
   */
  protected setWriter(thread: number): void {
    if (this.words.address >= 0) this.words.writePlain(WRITER, thread);
    else Atomics.store(this.site.words, this.site.at + WRITER, thread);
  }

  protected releaseGate(): void {
    const me = environment.thread;
    if (this.words.address < 0 || this.words.swap(GATE, me, 0) !== me) this.raw.release();
  }

  protected refuseUnlock(side: string): never {
    const cause = `it does not hold it for ${side}`;
    throw new LockError('ERR_NOT_OWNER', `${describeThread(environment.thread)} cannot unlock ${this.label}: ${cause}`);
  }
}

// Each side's `lock` and `unlock` begin with a fast path. It makes the same operations, in the same order, as `grab` and
// `#unlockSlowly` make when nobody waits, but in one call to WebAssembly and in little enough code for V8 to inline.

export class ReadSide extends Side {
  /** The byte address of the slot that `grab` last entered if the fast path is open, or -1. */
  #slotAddress = -1;

  override get isShared(): boolean {
    return true;
  }

  override get isHeld(): boolean {
    return this.slots.isHeld;
  }

  override get holdCount(): number {
    return this.slots.holdCount;
  }

  override lock(options?: LockOptions): void {
    const slot = this.#slotAddress;
    const gate = slot < 0 || options !== undefined ? NOT_SWAPPED : swapAndLook(slot, SELF, SELF_HELD, this.fastAddress);
    if (gate !== 0) this.#lockSlowly(options, gate !== NOT_SWAPPED);
    else if (switches[SWITCH] !== 0) this.acquired();
  }

  override unlock(): void {
    if (taskHeld[0] !== 0) this.refuseStrayUnlock();
    const slot = this.#slotAddress;
    // If the slot is another thread's by now, the swap fails whatever was read from it.
    const isSimple = slot >= 0 && switches[SWITCH] === 0 && home[(slot >> 2) + EXTRA_HOLDS] === 0;
    const vacated = isSimple ? swapAndLook(slot, SELF_HELD, SELF, this.fastAddress + VACATED_BYTES) : NOT_SWAPPED;
    if (vacated === NOT_SWAPPED) this.#unlockSlowly();
    else if (vacated & WAITED) this.slots.announceVacancy();
  }

  override grab(blocks: boolean): boolean {
    const { slots } = this;
    if (!slots.enterLastSlot()) {
      if (slots.isHeld) return this.#mayNest(blocks) && slots.enter(false);
      if (!slots.enter(false)) return false;
    }
    if (this.fastAddress >= 0) this.#slotAddress = this.fastAddress + slots.lastSlot * WORD_BYTES;
    if (this.words.load(GATE) === 0) return true;
    slots.leave();
    return false;
  }

  override repaired(): void {
    this.setWriter(0);
    this.releaseGate();
  }

  override repairFailed(deadOwner: number): void {
    if (this.slots.isHeld) this.slots.leave();
    super.repairFailed(deadOwner);
  }

  protected override *enter(wait: Wait, isRepair: boolean): Steps<boolean> {
    for (let sleep: Sleep | undefined; !this.slots.enter(wait.isRecheck); ) {
      if (wait.isOver) return false;
      if (sleep) yield sleep;
      sleep = sleep ? undefined : this.slots.untilVacated(this);
    }
    // A repair writes, so it keeps the gate until it is done.
    if (!isRepair) this.releaseGate();
    return true;
  }

  #lockSlowly(options: LockOptions | undefined, hasEntered: boolean): void {
    if (hasEntered && this.slots.isHeld) this.slots.leave();
    super.lock(options);
  }

  #unlockSlowly(): void {
    if (!this.slots.isHeld) this.refuseUnlock('reading');
    this.releasing();
    if (this.checksOrder) noteReleased(this);
    this.slots.leave();
  }

  /**
   * A nested blocking read must pass a waiting writer, which waits for this very thread, though not another task's repair.
   * Async reads must not pass, or overlapping tasks would keep the slot for ever.
   */
  #mayNest(blocks: boolean): boolean {
    if (!blocks) return this.words.load(GATE) === 0;
    // While this thread reads, only its own repair leaves WRITER set. That of an async call is a task's hold.
    return this.words.readPlain(WRITER) === 0 || taskHoldsOf(this.id) === undefined;
  }
}

export class WriteSide extends Side {
  override get isHeld(): boolean {
    // A plain read does, since only this thread writes its id there while it lives.
    return this.words.readPlain(WRITER) === environment.thread;
  }

  override lock(options?: LockOptions): void {
    const gate = this.fastAddress;
    const first = gate < 0 || options !== undefined ? NOT_SWAPPED : swapAndLook(gate, 0, SELF, gate + FIRST_SLOT_BYTES);
    if (first === NOT_SWAPPED || (first !== 0 && this.slots.hasReader))
      this.#lockSlowly(options, first !== NOT_SWAPPED);
    else {
      home[(gate >> 2) + WRITER] = SELF;
      if (switches[SWITCH] !== 0) this.acquired();
    }
  }

  override unlock(): void {
    if (taskHeld[0] !== 0) this.refuseStrayUnlock();
    const gate = this.fastAddress;
    if (gate < 0 || switches[SWITCH] !== 0 || home[(gate >> 2) + WRITER] !== SELF) this.#unlockSlowly();
    else {
      home[(gate >> 2) + WRITER] = 0;
      if (swap(gate, SELF, 0) !== SELF) this.raw.release();
    }
  }

  override grab(blocks: boolean): boolean {
    const me = environment.thread;
    if (this.words.swap(GATE, 0, me) === 0) {
      if (!this.slots.hasReader) {
        this.setWriter(me);
        return true;
      }
      this.releaseGate();
    }
    if (blocks && this.slots.isHeld) throw relockError(`${this.label} for reading`);
    return false;
  }

  protected override *enter(wait: Wait): Steps<boolean> {
    for (let sleep: Sleep | undefined; ; ) {
      const [reader] = this.slots.listReaders(wait.isRecheck, 1);
      if (reader === undefined) break;
      if (wait.spin()) continue;
      if (!sleep && !wait.isOver) {
        sleep = this.slots.untilVacated(this);
        continue;
      }
      wait.blockedBy(reader, this, () => this.slots.listReaders(false));
      if (!sleep || wait.isOver) return false;
      yield { ...sleep, holder: reader };
      sleep = undefined;
    }
    this.setWriter(environment.thread);
    return true;
  }

  #lockSlowly(options: LockOptions | undefined, holdsGate: boolean): void {
    if (holdsGate) this.releaseGate();
    super.lock(options);
  }

  #unlockSlowly(): void {
    if (!this.isHeld) this.refuseUnlock('writing');
    this.releasing();
    if (this.checksOrder) noteReleased(this);
    this.setWriter(0);
    this.releaseGate();
  }
}
