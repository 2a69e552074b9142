import { isMainThread } from 'node:worker_threads';
import { EntryWord, Header, HolderWord, type Layout, registryLock, UNDO_ENTRY_WORDS, UndoWord } from './layout.js';
import type { WorldLocks } from './locks.js';
import { Halt, type Outcome, type Refusal, refuse } from './refusal.js';
import { claimRecord, entriesOf, playBack, reclaim } from './undo-records.js';

/** Told when its thread starts and stops waiting for a lock. */
export interface WaitObserver {
  waitBegins(): void;
  waitEnds(): void;
}

/**
 * One thread's only way to the world's memory. A command takes its locks, writes, commits, then unlocks. Each write
 * first notes the old value in this thread's undo record, which is itself in shared memory, so whenever the thread
 * stops, the command can be taken back whole.
 */
export class Store {
  readonly layout: Layout;
  observer: WaitObserver | undefined;

  readonly #words: Int32Array;
  readonly #numbers: Float64Array;
  readonly #locks: WorldLocks;
  readonly #record: number;
  readonly #entries: number;
  /** Where the next undo entry goes, and where its region ends. */
  #top: number;
  #limit: number;
  /** The place and person locks that are held, in the order taken, are the first `#depth` of these. */
  readonly #held: number[] = [0, 0, 0, 0];
  #depth = 0;
  #holdsRegistry = false;
  #movedShop = false;

  constructor(buffer: SharedArrayBuffer, layout: Layout, locks: WorldLocks) {
    this.layout = layout;
    this.#words = new Int32Array(buffer);
    this.#numbers = new Float64Array(buffer);
    this.#locks = locks;
    locks.onDeadOwner = (thread) => this.reclaim(thread);
    this.#record = claimRecord(this.#words, layout, locks);
    this.#entries = entriesOf(layout, this.#record);
    this.#top = this.#entries;
    this.#limit = this.#entries + UNDO_ENTRY_WORDS;
  }

  read(address: number): number {
    return this.#words[address] as number;
  }

  /** Reads a counter of the header that is changed under no lock of ours, and sees all that was written before it. */
  readPublished(counter: Header): number {
    return Atomics.load(this.#words, counter);
  }

  readNumber(address: number): number {
    return this.#numbers[address >> 1] as number;
  }

  write(address: number, value: number): void {
    if (this.#top === this.#limit) this.#overflow();
    // `| 0` spares V8 a round trip through floating point at each store.
    const words = this.#words;
    const entry = this.#top;
    words[entry + EntryWord.address] = address | 0;
    words[entry + EntryWord.oldValue] = words[address] as number;
    this.#top = entry + EntryWord.size;
    words[this.#record + UndoWord.top] = entry + EntryWord.size;
    words[address] = value | 0;
  }

  writeNumber(address: number, value: number): void {
    // Rewriting each half notes it. The number then changes in one store, so that nobody sees half of it.
    this.write(address, this.#words[address] as number);
    this.write(address + 1, this.#words[address + 1] as number);
    this.#numbers[address >> 1] = value;
  }

  add(address: number, amount: number): void {
    this.write(address, this.read(address) + amount);
  }

  /** Zeroes a record that isn't counted yet. No other thread can reach it, so this needs no undoing. */
  clear(address: number, size: number): void {
    for (let word = address; word < address + size; word++) this.#words[word] = 0;
  }

  /** Sets a field of a record that isn't counted yet. */
  initialize(address: number, value: number): void {
    this.#words[address] = value;
  }

  /** Runs `work` as one command: committed if it succeeds, and else undone. The locks that it takes are released. */
  atomically<Details>(work: () => Outcome<Details>): Outcome<Details> {
    const depth = this.#depth;
    let outcome: Outcome<Details>;
    try {
      outcome = work();
    } catch (thrown) {
      return this.abandon(depth, thrown);
    }
    if (outcome.ok) this.commit();
    else this.rollBack();
    this.unlockTo(depth);
    return outcome;
  }

  /** Ends a command that threw: undoes it, and releases its locks. A `Halt` becomes a refusal; anything else flies on. */
  abandon(depth: number, thrown: unknown): Refusal {
    this.rollBack();
    this.unlockTo(depth);
    if (thrown instanceof Halt) return refuse(thrown.reason);
    throw thrown;
  }

  /** Makes this command's writes final. */
  commit(): void {
    this.#words[this.#record + UndoWord.top] = 0;
    this.#top = this.#entries;
    if (this.#holdsRegistry || this.#movedShop) this.#finishRareWork();
  }

  /**
   * Commits a command whose whole effect is to count a new record. The count is the moment at which it becomes final,
   * since threads that take no lock may use the record from then on.
   */
  publish(counter: Header, count: number): void {
    this.#words[this.#record + UndoWord.top] = 0;
    Atomics.store(this.#words, counter, count);
    this.commit();
  }

  /** Takes this command's writes back. */
  rollBack(): void {
    if (this.#top !== this.#entries) playBack(this.#words, this.layout, this.#record);
    this.commit();
  }

  /** Notes that this command moves or makes a shop. Other threads are told once it has ended, either way. */
  noteShopMove(): void {
    this.#movedShop = true;
  }

  /** How many place and person locks this thread holds. */
  get depth(): number {
    return this.#depth;
  }

  /** Takes a place's or person's lock, which must come after all that are held. On main, a busy one throws `Halt`. */
  lock(index: number): void {
    if (!this.#locks.tryLock(index)) this.#waitFor(index);
    this.#held[this.#depth++] = index;
  }

  /** As `lock`, but gives up after `timeoutMs`. With 0 it never sleeps. */
  lockFor(index: number, timeoutMs: number): boolean {
    if (!this.#locks.tryLock(index) && !this.#observed(() => this.#locks.lockFor(index, timeoutMs))) return false;
    this.#held[this.#depth++] = index;
    return true;
  }

  /** Takes the lock of a place or person. */
  lockHolder(holder: number): void {
    this.lock(this.read(holder + HolderWord.lock));
  }

  /** Releases the lock that was taken last. */
  unlock(): void {
    this.#locks.unlock(this.#held[--this.#depth] as number);
  }

  /** Releases the newest locks until only `depth` are held. */
  unlockTo(depth: number): void {
    while (this.#depth > depth) this.unlock();
  }

  holds(index: number): boolean {
    for (let at = 0; at < this.#depth; at++) if (this.#held[at] === index) return true;
    return false;
  }

  /** Takes the registry lock until this command ends. It is last in the order, so it can be asked for at any point. */
  lockRegistry(): void {
    if (this.#holdsRegistry) return;
    const index = registryLock(this.layout);
    if (!this.#locks.tryLock(index)) this.#waitFor(index);
    this.#holdsRegistry = true;
  }

  /** Undoes the command of a thread that has ended, and frees its locks. */
  reclaim(deadThread: number): void {
    reclaim(this.#words, this.layout, this.#locks, deadThread);
  }

  /** A bulk move carries on in the one overflow that all threads share, so memory grows with world + threads. */
  #overflow(): void {
    if (this.#limit === this.layout.end) throw new Halt('the command changes too much at once');
    this.lockRegistry();
    this.#top = this.layout.overflow;
    this.#limit = this.layout.end;
  }

  #finishRareWork(): void {
    if (this.#movedShop) Atomics.add(this.#words, Header.shopMoves, 1);
    this.#movedShop = false;
    this.#limit = this.#entries + UNDO_ENTRY_WORDS;
    if (!this.#holdsRegistry) return;
    this.#holdsRegistry = false;
    this.#locks.unlock(registryLock(this.layout));
  }

  #waitFor(index: number): void {
    if (!isMainThread) this.#observed(() => this.#locks.lock(index));
    else if (!this.#locks.lockFor(index, 0)) throw new Halt(`${this.#locks.nameOf(index)} is busy`);
  }

  #observed<T>(wait: () => T): T {
    this.observer?.waitBegins();
    try {
      return wait();
    } finally {
      this.observer?.waitEnds();
    }
  }
}
