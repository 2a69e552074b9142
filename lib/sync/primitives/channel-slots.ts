// Where a channel's messages lie. Nothing here is atomic: the channel's counters order these reads and writes.
import { checkChoice, checkInteger, invalidOption } from '../../errors.js';
import { type Block, WORD_BYTES } from '../core/arena.js';
import { environment } from '../core/environment.js';

const MAX_CAPACITY = 2 ** 24;
const MAX_TOTAL_BYTES = 2 ** 30;

/** The options of a channel that decide the number and size of its slots. */
export interface SlotOptions {
  readonly capacity: number;
  readonly type?: string | undefined;
  readonly maxBytes?: number | undefined;
}

/** Checks the options, and gives the size of all the slots. */
export function slotWordsFor({ capacity, type = 'number', maxBytes }: SlotOptions): number {
  checkInteger('capacity', capacity, 1, MAX_CAPACITY);
  if (checkChoice('type', type, ['number', 'bytes']) === 'bytes') {
    return capacity * wordsForBytes(checkInteger('maxBytes', maxBytes, 1, Math.floor(MAX_TOTAL_BYTES / capacity)));
  }
  if (maxBytes !== undefined) throw invalidOption('type', 'bytes when maxBytes is given', type);
  return (capacity * Float64Array.BYTES_PER_ELEMENT) / WORD_BYTES;
}

/** A slot of bytes has their number in its first word. */
function wordsForBytes(maxBytes: number): number {
  return 1 + Math.ceil(maxBytes / WORD_BYTES);
}

export interface Slots<Message> {
  /** What they hold, for an error. */
  readonly description: string;
  accepts(message: unknown): boolean;
  write(index: number, message: Message): void;
  /** A receiver that has lost the race for a slot reads it while it is written again, and then discards what it got. */
  read(index: number): Message;
}

export class NumberSlots implements Slots<number> {
  readonly description = 'numbers';
  readonly #numbers: Float64Array;

  constructor({ words, at }: Block, capacity: number) {
    this.#numbers = new Float64Array(words.buffer, at * WORD_BYTES, capacity);
  }

  accepts(message: unknown): boolean {
    return typeof message === 'number';
  }

  write(index: number, message: number): void {
    this.#numbers[index] = message;
  }

  read(index: number): number {
    return this.#numbers[index] as number;
  }
}

export class ByteSlots implements Slots<Uint8Array> {
  readonly description: string;
  readonly #block: Block;
  readonly #bytes: Uint8Array;
  readonly #maxBytes: number;

  constructor(block: Block, maxBytes: number) {
    this.description = `Uint8Arrays of at most ${maxBytes} bytes`;
    this.#block = block;
    this.#bytes = new Uint8Array(block.words.buffer);
    this.#maxBytes = maxBytes;
  }

  accepts(message: unknown): boolean {
    return isBytes(message) && message.length <= this.#maxBytes;
  }

  write(index: number, message: Uint8Array): void {
    const slot = this.#slotAt(index);
    const start = (slot + 1) * WORD_BYTES;
    // Another thread can grow the message's buffer at any moment. The copy then throws, and spares the next slot.
    const length = Math.min(message.length, this.#maxBytes);
    this.#block.words[slot] = length;
    this.#bytes.subarray(start, start + length).set(message);
  }

  read(index: number): Uint8Array {
    const slot = this.#slotAt(index);
    const start = (slot + 1) * WORD_BYTES;
    return environment.copyOptimistically(this.#bytes.subarray(start, start + (this.#block.words[slot] as number)));
  }

  #slotAt(index: number): number {
    return this.#block.at + index * wordsForBytes(this.#maxBytes);
  }
}

/** Unlike `instanceof`, this knows an array from another context, such as a test runner's. */
export function isBytes(value: unknown): value is Uint8Array {
  return ArrayBuffer.isView(value) && (value as Uint8Array)[Symbol.toStringTag] === 'Uint8Array';
}
