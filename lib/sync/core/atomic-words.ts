// The words of an RwLock, a Semaphore or a Channel: where they are placed, and atomic operations on either back end.
import { type Block, compositeRegion, fastAddressOf, takePlain } from './arena.js';
import { type Site, siteOf } from './handle.js';
import { atomicLoad, compareAndSwap, homeWords } from './home.js';
import { wakeOwnTasks } from './sleeping-tasks.js';

// V8 folds a module's private constants into the fast path, but loads and checks whatever is imported or exported.
const home = homeWords as Int32Array;
const loadInHome = atomicLoad;
const swapInHome = compareAndSwap;

/**
 * Operations on a block, by offset in words. They go through WebAssembly if the block is in this thread's home memory,
 * and else through `Atomics`. Both have the same meaning, so threads may use one block in different ways.
 *
 * The methods are tiny, and the fields not `#private`, because V8 inlines only so many bytes of code into one function.
 */
export abstract class AtomicWords {
  /** The block's byte address in the home memory, or -1. */
  readonly address: number = -1;
  protected readonly at: number = 0;
  protected readonly words: Int32Array;

  constructor(block: Block) {
    this.address = fastAddressOf(block);
    this.at = block.at;
    this.words = block.words;
  }

  abstract load(offset: number): number;

  /** A load whose result the caller only acts on through a swap of the same word. In WebAssembly a plain read saves a call. */
  abstract guess(offset: number): number;

  /** Compare-and-swap. It gives what the word held, which is `expected` if it was replaced. */
  abstract swap(offset: number, expected: number, replacement: number): number;

  /** A plain read, for a word that no other thread can change in a way that matters to the caller. */
  readPlain(offset: number): number {
    return this.words[this.at + offset] as number;
  }

  /** A plain write, for a word that a lock guards. */
  writePlain(offset: number, value: number): void {
    this.words[this.at + offset] = value;
  }

  /** Wakes all who sleep on a word. */
  notify(offset: number): void {
    Atomics.notify(this.words, this.at + offset);
    wakeOwnTasks(this.at + offset);
  }
}

class HomeWords extends AtomicWords {
  override guess(offset: number): number {
    return home[this.at + offset] as number;
  }

  override load(offset: number): number {
    return loadInHome(this.address + (offset << 2));
  }

  override swap(offset: number, expected: number, replacement: number): number {
    return swapInHome(this.address + (offset << 2), expected, replacement);
  }
}

class PlainWords extends AtomicWords {
  override guess(offset: number): number {
    return this.load(offset);
  }

  override load(offset: number): number {
    return Atomics.load(this.words, this.at + offset);
  }

  override swap(offset: number, expected: number, replacement: number): number {
    return Atomics.compareExchange(this.words, this.at + offset, expected, replacement);
  }
}

export function atomicWordsOf(block: Block): AtomicWords {
  return fastAddressOf(block) >= 0 ? new HomeWords(block) : new PlainWords(block);
}

const unsharedSites = new FinalizationRegistry<{ at: number; length: number }>(({ at, length }) =>
  compositeRegion.giveBack(at, length),
);

/** Zeroed words in the home memory if it has room. They are used again once the site is collected, unless it was shared. */
export function createFastSite(length: number): Site {
  const site = siteOf(compositeRegion.take(length) ?? takePlain(length));
  if (site.inHome) unsharedSites.register(site, { at: site.at, length }, site);
  return site;
}

/** Keeps a site's words for good, since nobody can tell when other threads are done with them. */
export function shareSite(site: Site): Site {
  unsharedSites.unregister(site);
  return site;
}
