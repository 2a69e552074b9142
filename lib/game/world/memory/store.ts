import { isMainThread } from 'node:worker_threads';
import {
  EntryWord,
  Header,
  HolderWord,
  type Layout,
  NONE,
  registryLock,
  SumsWord,
  TWO_SUMS,
  UNDO_ENTRY_WORDS,
  UndoWord,
} from './layout.js';
import type { WorldLocks } from './locks.js';
import { type Outcome, type Refusal, refuse, ThrownRefusal } from './refusal.js';
import { claimRecord, entriesOf, playBack, reclaim } from './undo-records.js';

const MOST_EXACT = Number.MAX_SAFE_INTEGER;

/** Told when its thread starts and stops waiting for a lock. */
export interface WaitObserver {
  waitBegins(index: number): void;
  waitEnds(): void;
}

/** Gives what is to stand in for one of a store's arrays, so as to see every access to it. */
export type Watch = <View extends Int32Array | Float64Array>(view: View) => View;

/**
 * One thread's only way to the world's memory. A command takes its locks, writes, commits, then unlocks. Each write
 * first logs the old value in this thread's undo record, which is itself in shared memory, so whenever the thread
 * stops, the command can be rolled back whole.
 */
export class Store {
  readonly layout: Layout;
  /**
   * The world, as words and as 64-bit numbers. A robot's path uses these in place of `read` and `overwrite`, under the
   * same rules: in code that V8 hasn't optimized yet, the calls cost several times as much as the accesses.
   */
  readonly words: Int32Array;
  readonly numbers: Float64Array;
  /** For a lock that is released by the function that takes it, with `waitFor`. Others go through `lock`. */
  readonly locks: WorldLocks;
  observer: WaitObserver | undefined;
  /** The place and person locks that are held, in the order taken, are the first `depth` of these. */
  readonly held = new Array<number>(4).fill(0);
  depth = 0;
  /** Where the next undo entry goes, and where its region ends. `moveItem` writes its own entry, as `save` does. */
  top: number;
  limit: number;
  /** The address of the undo record's copy of `top`. An entry counts once that is past it. */
  readonly topAt: number;

  /** The same words, never watched: for `Atomics`, and for rolling back. */
  private readonly memory: Int32Array;
  private readonly record: number;
  private readonly entries: number;
  private holdsRegistry = false;
  private movedShop = false;

  constructor(buffer: SharedArrayBuffer, layout: Layout, locks: WorldLocks, watch: Watch = (view) => view) {
    this.layout = layout;
    this.memory = new Int32Array(buffer);
    this.words = watch(this.memory);
    this.numbers = watch(new Float64Array(buffer));
    this.locks = locks;
    locks.onDeadOwner = (thread) => this.reclaim(thread);
    this.record = claimRecord(this.memory, layout, locks);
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
    return Atomics.load(this.memory, counter);
  }

  readNumber(address: number): number {
    return this.numbers[address >> 1] as number;
  }

  /** Changes a word, in a way that can be undone. */
  write(address: number, value: number): void {
    if (this.top === this.limit) this.overflow();
    const { words, top } = this;
    words[top + EntryWord.address] = address;
    words[top + EntryWord.oldValue] = words[address] as number;
    this.top = words[this.topAt] = top + EntryWord.size;
    words[address] = value;
  }

  writeNumber(address: number, value: number): void {
    this.save(address, address + 1, NONE, NONE);
    this.overwriteNumber(address, value);
  }

  /**
   * Notes the old values of four words, which this command may then overwrite. It costs little more than one `write`.
   */
  save(first: number, second: number, third: number, fourth: number): void {
    if (this.top + 4 * EntryWord.size > this.limit) this.overflow();
    const { words, top } = this;
    words[top] = first;
    words[top + 1] = words[first] as number;
    words[top + 2] = second;
    words[top + 3] = words[second] as number;
    words[top + 4] = third;
    words[top + 5] = words[third] as number;
    words[top + 6] = fourth;
    words[top + 7] = words[fourth] as number;
    this.top = words[this.topAt] = top + 4 * EntryWord.size;
  }

  /** Adds to two sums of money, which may be the same, in a way that can be undone. False if one is no longer exact. */
  addToSums(firstAt: number, amount: number, secondAt: number, secondAmount: number): boolean {
    if (this.top + SumsWord.size > this.limit) this.overflow();
    const { words, numbers, top } = this;
    const oldFirst = numbers[firstAt >> 1] as number;
    const oldSecond = numbers[secondAt >> 1] as number;
    numbers[(top + SumsWord.first) >> 1] = oldFirst;
    numbers[(top + SumsWord.second) >> 1] = oldSecond;
    words[top + SumsWord.firstAt] = firstAt;
    words[top + SumsWord.secondAt] = secondAt;
    words[top + SumsWord.mark] = TWO_SUMS;
    this.top = words[this.topAt] = top + SumsWord.size;
    const first = oldFirst + amount;
    const second = (firstAt === secondAt ? first : oldSecond) + secondAmount;
    numbers[firstAt >> 1] = first;
    numbers[secondAt >> 1] = second;
    return first <= MOST_EXACT && first >= -MOST_EXACT && second <= MOST_EXACT && second >= -MOST_EXACT;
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

  /** Runs `work` as one command: committed if it succeeds, and else undone. Its locks are then released. */
  atomically<Details>(work: () => Outcome<Details>): Outcome<Details> {
    const { depth } = this;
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

  /**
   * Ends a command that threw: undoes it, and releases its locks. A `ThrownRefusal` becomes a refusal; anything else is
   * rethrown.
   */
  abandon(depth: number, thrown: unknown): Refusal {
    this.rollBack();
    this.unlockTo(depth);
    if (thrown instanceof ThrownRefusal) return refuse(thrown.reason);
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
    Atomics.store(this.memory, counter, count);
    this.commit();
  }

  /** Rolls this command's writes back. */
  rollBack(): void {
    if (this.top !== this.entries) playBack(this.memory, this.layout, this.record);
    this.commit();
  }

  /** Notes that this command moves or makes a shop. Other threads are told once it has ended, either way. */
  noteShopMove(): void {
    this.movedShop = true;
  }

  /**
   * Takes a place's or person's lock, which must come after all that are held. On main, a busy one throws
   * `ThrownRefusal`.
   */
  lock(index: number): void {
    if (!this.locks.tryLock(index)) this.waitFor(index);
    this.held[this.depth++] = index;
  }

  /** As `lock`, but gives up after `timeoutMs`. With 0 it never sleeps. */
  lockFor(index: number, timeoutMs: number): boolean {
    if (!this.locks.tryLock(index) && !this.observed(index, () => this.locks.lockFor(index, timeoutMs))) return false;
    this.held[this.depth++] = index;
    return true;
  }

  /** Takes the lock of a place or person. */
  lockHolder(holder: number): void {
    const index = this.words[holder + HolderWord.lock] as number;
    if (!this.locks.tryLock(index)) this.waitFor(index);
    this.held[this.depth++] = index;
  }

  /** Releases the lock that was taken last. */
  unlock(): void {
    this.locks.unlock(this.held[--this.depth] as number);
  }

  /** Releases the newest locks until only `depth` are held. */
  unlockTo(depth: number): void {
    while (this.depth > depth) this.locks.unlock(this.held[--this.depth] as number);
  }

  holds(index: number): boolean {
    for (let at = 0; at < this.depth; at++) if (this.held[at] === index) return true;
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
    reclaim(this.memory, this.layout, this.locks, deadThread);
  }

  /** A bulk move carries on in the one overflow that all threads share, so memory grows with world + threads. */
  overflow(): void {
    if (this.limit === this.layout.end) throw new ThrownRefusal('the command changes too much at once');
    this.lockRegistry();
    // The entries left over are replayed with the rest in an undo, so they must restore nothing.
    this.memory.fill(NONE, this.top, this.limit);
    this.top = this.layout.overflow;
    this.limit = this.layout.end;
  }

  private finishRareWork(): void {
    if (this.movedShop) Atomics.add(this.memory, Header.shopMoves, 1);
    this.movedShop = false;
    this.limit = this.entries + UNDO_ENTRY_WORDS;
    if (!this.holdsRegistry) return;
    this.holdsRegistry = false;
    this.locks.unlock(registryLock(this.layout));
  }

  /** Takes a lock that `tryLock` has found busy. */
  waitFor(index: number): void {
    if (!isMainThread) this.observed(index, () => this.locks.lock(index));
    else if (!this.locks.lockFor(index, 0)) throw new ThrownRefusal(`${this.locks.nameOf(index)} is busy`);
  }

  private observed<T>(index: number, wait: () => T): T {
    this.observer?.waitBegins(index);
    try {
      return wait();
    } finally {
      this.observer?.waitEnds();
    }
  }
}
