import { isMainThread } from 'node:worker_threads';
import {
  EntryWord,
  Header,
  HolderWord,
  type Layout,
  NONE,
  registryLock,
  UNDO_ENTRY_WORDS,
  UndoWord,
} from './layout.js';
import type { WorldLocks } from './locks.js';
import { Halt, type Outcome, type Refusal, refuse } from './refusal.js';
import { claimRecord, entriesOf, playBack, reclaim } from './undo-records.js';

/** Told when its thread starts and stops waiting for a lock. */
export interface WaitObserver {
  waitBegins(): void;
  waitEnds(): void;
}

function note(words: Int32Array, entry: number, address: number): void {
  words[entry] = address;
  words[entry + EntryWord.oldValue] = words[address] as number;
}

/**
 * One thread's only way to the world's memory. A command takes its locks, writes, commits, then unlocks. Each write
 * first notes the old value in this thread's undo record, which is itself in shared memory, so whenever the thread
 * stops, the command can be taken back whole.
 */
export class Store {
  readonly layout: Layout;
  observer: WaitObserver | undefined;

  private readonly words: Int32Array;
  private readonly numbers: Float64Array;
  private readonly locks: WorldLocks;
  private readonly record: number;
  /** The address of the record's `top`. */
  private readonly topAt: number;
  private readonly entries: number;
  /** Where the next undo entry goes, and where its region ends. */
  private top: number;
  private limit: number;
  /** The place and person locks that are held, in the order taken, are the first `heldCount` of these. */
  private readonly held = new Array<number>(4).fill(0);
  private heldCount = 0;
  private holdsRegistry = false;
  private movedShop = false;

  constructor(buffer: SharedArrayBuffer, layout: Layout, locks: WorldLocks) {
    this.layout = layout;
    this.words = new Int32Array(buffer);
    this.numbers = new Float64Array(buffer);
    this.locks = locks;
    locks.onDeadOwner = (thread) => this.reclaim(thread);
    this.record = claimRecord(this.words, layout, locks);
    this.topAt = this.record + UndoWord.top;
    this.entries = entriesOf(layout, this.record);
    this.top = this.entries;
    this.limit = this.entries + UNDO_ENTRY_WORDS;
  }

  read(address: number): number {
    return this.words[address] as number;
  }

  /** Reads a counter of the header that is changed under no lock of ours, and sees all that was written before it. */
  readPublished(counter: Header): number {
    return Atomics.load(this.words, counter);
  }

  readNumber(address: number): number {
    return this.numbers[address >> 1] as number;
  }

  /** Changes a word, in a way that can be undone. */
  write(address: number, value: number): void {
    if (this.top === this.limit) this.overflow();
    const { words, top } = this;
    note(words, top, address | 0);
    this.top = words[this.topAt] = top + EntryWord.size;
    this.overwrite(address, value | 0);
  }

  writeNumber(address: number, value: number): void {
    this.save(address, address + 1, NONE, NONE);
    this.overwriteNumber(address, value);
  }

  /** Notes the old values of four words, which this command may then overwrite. It costs little more than one `write`. */
  save(first: number, second: number, third: number, fourth: number): void {
    if (this.top + 4 * EntryWord.size > this.limit) this.overflow();
    // `| 0` spares V8 a round trip through floating point at each store.
    const { words, top } = this;
    note(words, top, first | 0);
    note(words, top + EntryWord.size, second | 0);
    note(words, top + 2 * EntryWord.size, third | 0);
    note(words, top + 3 * EntryWord.size, fourth | 0);
    this.top = words[this.topAt] = top + 4 * EntryWord.size;
  }

  /**
   * Changes a word that needs no undo entry: it is saved already, or is the only one that its command changes, or is in
   * a record that isn't counted yet, which no other thread can reach.
   */
  overwrite(address: number, value: number): void {
    this.words[address] = value;
  }

  /** As `overwrite`. The number changes in one store, so that nobody sees half of it. */
  overwriteNumber(address: number, value: number): void {
    this.numbers[address >> 1] = value;
  }

  add(address: number, amount: number): void {
    this.write(address, this.read(address) + amount);
  }

  /** Zeroes a record that isn't counted yet. No other thread can reach it, so this needs no undoing. */
  clear(address: number, size: number): void {
    for (let word = address; word < address + size; word++) this.words[word] = 0;
  }

  /** Runs `work` as one command: committed if it succeeds, and else undone. Locks past `depth` are then released. */
  atomically<Details>(work: () => Outcome<Details>, depth = this.heldCount): Outcome<Details> {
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
    this.words[this.topAt] = 0;
    this.top = this.entries;
    if (this.holdsRegistry || this.movedShop) this.finishRareWork();
  }

  /**
   * Commits a command whose whole effect is to count a new record. The count is the moment at which it becomes final,
   * since threads that take no lock may use the record from then on.
   */
  publish(counter: Header, count: number): void {
    this.words[this.topAt] = 0;
    Atomics.store(this.words, counter, count);
    this.commit();
  }

  /** Takes this command's writes back. */
  rollBack(): void {
    if (this.top !== this.entries) playBack(this.words, this.layout, this.record);
    this.commit();
  }

  /** Notes that this command moves or makes a shop. Other threads are told once it has ended, either way. */
  noteShopMove(): void {
    this.movedShop = true;
  }

  /** How many place and person locks this thread holds. */
  get depth(): number {
    return this.heldCount;
  }

  /** Takes a place's or person's lock, which must come after all that are held. On main, a busy one throws `Halt`. */
  lock(index: number): void {
    if (!this.locks.tryLock(index)) this.waitFor(index);
    this.held[this.heldCount++] = index;
  }

  /** As `lock`, but gives up after `timeoutMs`. With 0 it never sleeps. */
  lockFor(index: number, timeoutMs: number): boolean {
    if (!this.locks.tryLock(index) && !this.observed(() => this.locks.lockFor(index, timeoutMs))) return false;
    this.held[this.heldCount++] = index;
    return true;
  }

  /** Takes the lock of a place or person. */
  lockHolder(holder: number): void {
    this.lock(this.read(holder + HolderWord.lock));
  }

  /** Releases the lock that was taken last. */
  unlock(): void {
    this.locks.unlock(this.held[--this.heldCount] as number);
  }

  /** Releases the newest locks until only `depth` are held. */
  unlockTo(depth: number): void {
    while (this.heldCount > depth) this.unlock();
  }

  holds(index: number): boolean {
    for (let at = 0; at < this.heldCount; at++) if (this.held[at] === index) return true;
    return false;
  }

  /** Takes the registry lock until this command ends. It is last in the order, so it can be asked for at any point. */
  lockRegistry(): void {
    if (this.holdsRegistry) return;
    const index = registryLock(this.layout);
    if (!this.locks.tryLock(index)) this.waitFor(index);
    this.holdsRegistry = true;
  }

  /** Undoes the command of a thread that has ended, and frees its locks. */
  reclaim(deadThread: number): void {
    reclaim(this.words, this.layout, this.locks, deadThread);
  }

  /** A bulk move carries on in the one overflow that all threads share, so memory grows with world + threads. */
  private overflow(): void {
    if (this.limit === this.layout.end) throw new Halt('the command changes too much at once');
    this.lockRegistry();
    // The entries left over are played back with the rest, so they must restore nothing.
    this.words.fill(NONE, this.top, this.limit);
    this.top = this.layout.overflow;
    this.limit = this.layout.end;
  }

  private finishRareWork(): void {
    if (this.movedShop) Atomics.add(this.words, Header.shopMoves, 1);
    this.movedShop = false;
    this.limit = this.entries + UNDO_ENTRY_WORDS;
    if (!this.holdsRegistry) return;
    this.holdsRegistry = false;
    this.locks.unlock(registryLock(this.layout));
  }

  private waitFor(index: number): void {
    if (!isMainThread) this.observed(() => this.locks.lock(index));
    else if (!this.locks.lockFor(index, 0)) throw new Halt(`${this.locks.nameOf(index)} is busy`);
  }

  private observed<T>(wait: () => T): T {
    this.observer?.waitBegins();
    try {
      return wait();
    } finally {
      this.observer?.waitEnds();
    }
  }
}
