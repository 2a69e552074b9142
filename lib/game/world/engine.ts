import { InputError } from '../../errors.js';
import { Directory } from './directory.js';
import type { Layout } from './memory/layout.js';
import type { WorldLocks } from './memory/locks.js';
import { Store, type Watch } from './memory/store.js';
import { Texts } from './memory/texts.js';
import type { RuleBook } from './rules/rule-book.js';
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

/** Connects this thread to a world. With `watch`, every access to it can be seen. */
export function connect(memory: WorldMemory, locks: WorldLocks, rules: RuleBook, watch?: Watch): Engine {
  if (memory.signature !== rules.signature) {
    throw new InputError('ERR_INVALID_OPTION', 'every thread must give a world the rules that it was created with');
  }
  const store = new Store(memory.buffer, memory.layout, locks, watch);
  const texts = new Texts(memory.buffer, store);
  const directory = new Directory(store, texts, rules);
  locks.nameOf = (index) => directory.nameOfLock(index);
  return { store, texts, rules, directory, views: new Views(store, texts, rules) };
}
