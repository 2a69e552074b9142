import { InputError } from '../errors.js';
import { Directory } from './directory.js';
import type { Layout } from './layout.js';
import type { WorldLocks } from './locks.js';
import type { RuleBook } from './rule-book.js';
import { Store } from './store.js';
import { Texts } from './texts.js';
import { Views } from './views.js';

/** A world's memory, as plain data that can be sent to another thread. */
export interface WorldMemory {
  readonly buffer: SharedArrayBuffer;
  readonly layout: Layout;
  /** The signature of the rule book that it was built with. */
  readonly signature: string;
}

/** One thread's connection to a world. Every front end drives the world through one of these. */
export interface Engine {
  readonly store: Store;
  readonly texts: Texts;
  readonly rules: RuleBook;
  readonly directory: Directory;
  readonly views: Views;
}

/** Connects this thread to a world. `StoreClass` can be a subclass that watches every access. */
export function connect(memory: WorldMemory, locks: WorldLocks, rules: RuleBook, StoreClass = Store): Engine {
  if (memory.signature !== rules.signature) {
    throw new InputError('ERR_INVALID_OPTION', 'every thread must give a world the rules that it was created with');
  }
  const store = new StoreClass(memory.buffer, memory.layout, locks);
  const texts = new Texts(memory.buffer, store);
  const directory = new Directory(store, texts, rules);
  locks.nameOf = (index) => directory.nameOfLock(index);
  return { store, texts, rules, directory, views: new Views(store, texts, rules) };
}
