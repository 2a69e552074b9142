import { Header, type Layout, NONE, TextWord } from './layout.js';
import { ThrownRefusal } from './refusal.js';
import type { Store } from './store.js';

/** Decoded texts that a thread keeps. A bound, so that memory grows with world + threads. A power of two. */
const CACHE_SIZE = 4096;
/** Up to this length, a loop decodes faster than a call into Node does. */
const SHORT_TEXT = 12;

/** FNV-1a over the code units. */
function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) value = Math.imul(value ^ text.charCodeAt(at), 0x01000193);
  return value ^ (value >>> 15);
}

/**
 * The world's names and descriptions: an append-only table in shared memory. A text is complete before one atomic
 * store makes it reachable, and is never taken back, so looking up and reading need neither lock nor undo.
 */
export class Texts {
  readonly #store: Store;
  readonly #layout: Layout;
  readonly #words: Int32Array;
  readonly #units: Uint16Array;
  readonly #cacheMask: number;
  readonly #cachedAddresses: Int32Array;
  readonly #cachedTexts: string[];

  constructor(buffer: SharedArrayBuffer, store: Store) {
    this.#store = store;
    this.#layout = store.layout;
    this.#words = new Int32Array(buffer);
    this.#units = new Uint16Array(buffer);
    const size = Math.min(CACHE_SIZE, this.#layout.bucketCount);
    this.#cacheMask = size - 1;
    this.#cachedAddresses = new Int32Array(size);
    this.#cachedTexts = new Array<string>(size).fill('');
  }

  /** The text at an address; `NONE` is the empty text. */
  read(address: number): string {
    if (address === NONE) return '';
    const slot = (address >> 2) & this.#cacheMask;
    if (this.#cachedAddresses[slot] !== address) {
      this.#cachedTexts[slot] = this.#decode(address);
      this.#cachedAddresses[slot] = address;
    }
    return this.#cachedTexts[slot] as string;
  }

  /** The text that a field points to. */
  field(address: number): string {
    return this.read(this.#store.read(address));
  }

  /** The address of a name, or `NONE` if it was never interned. */
  find(name: string): number {
    return this.#search(this.#bucketOf(name), name);
  }

  /** The one address of a name, adding it if it is new. Takes the registry lock. */
  intern(name: string): number {
    this.#store.lockRegistry();
    const bucket = this.#bucketOf(name);
    let address = this.#search(bucket, name);
    if (address === NONE) {
      address = this.#append(name);
      this.#words[address + TextWord.next] = this.#words[bucket] as number;
      Atomics.store(this.#words, bucket, address);
    }
    return address;
  }

  /** Adds a text that is never looked up, such as a description. Takes the registry lock. */
  add(text: string | undefined): number {
    if (text === undefined || text === '') return NONE;
    this.#store.lockRegistry();
    return this.#append(text);
  }

  #bucketOf(name: string): number {
    return this.#layout.buckets + (hash(name) & (this.#layout.bucketCount - 1));
  }

  #search(bucket: number, name: string): number {
    let address = Atomics.load(this.#words, bucket);
    while (address !== NONE && !this.#equals(address, name)) {
      // A chain runs from newer to older. Holding to that ends the walk in a world that lock `none` has damaged.
      const next = this.#words[address + TextWord.next] as number;
      address = next < address && next >= this.#layout.texts ? next : NONE;
    }
    return address;
  }

  #equals(address: number, name: string): boolean {
    if (this.#words[address + TextWord.length] !== name.length) return false;
    const first = (address + TextWord.units) * 2;
    for (let at = 0; at < name.length; at++) if (this.#units[first + at] !== name.charCodeAt(at)) return false;
    return true;
  }

  #append(text: string): number {
    const address = this.#words[Header.textEnd] || this.#layout.texts;
    const end = address + TextWord.units + Math.ceil(text.length / 2);
    if (end > this.#layout.undoEntries) throw new ThrownRefusal('the world has no room for more names');
    this.#words[Header.textEnd] = end;
    this.#store.clear(address, TextWord.units);
    this.#words[address + TextWord.length] = text.length;
    const first = (address + TextWord.units) * 2;
    for (let at = 0; at < text.length; at++) this.#units[first + at] = text.charCodeAt(at);
    return address;
  }

  #decode(address: number): string {
    const length = this.#words[address + TextWord.length] as number;
    const first = (address + TextWord.units) * 2;
    if (length > SHORT_TEXT) {
      const bytes = Math.min(length, this.#units.length - first) * 2;
      return Buffer.from(this.#units.buffer, first * 2, bytes).toString('utf16le');
    }
    let text = '';
    for (let at = 0; at < length; at++) text += String.fromCharCode(this.#units[first + at] as number);
    return text;
  }
}
