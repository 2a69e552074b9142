// Where the threads of a game that is about to be found stuck say which of the library's locks they wait for.

/** A group's record, in Int32 words. The label is in UTF-16, and is cut to fit. */
const HOLDER = 0;
const LENGTH = 1;
const LABEL = 2;
const RECORD_WORDS = 128;

export interface WaitNote {
  /** Such as `Mutex "ledger"`. */
  readonly label: string;
  /** The holder's id in lock words, or 0. */
  readonly holder: number;
}

export class WaitNotes {
  readonly #words: Int32Array;

  static allocate(groups: number): SharedArrayBuffer {
    return new SharedArrayBuffer(groups * RECORD_WORDS * Int32Array.BYTES_PER_ELEMENT);
  }

  constructor(buffer: SharedArrayBuffer) {
    this.#words = new Int32Array(buffer);
  }

  write(group: number, { label, holder }: WaitNote): void {
    this.#words[group * RECORD_WORDS + HOLDER] = holder;
    this.#words[group * RECORD_WORDS + LENGTH] = this.#labelOf(group).write(label, 'utf16le');
  }

  clear(group: number): void {
    this.#words[group * RECORD_WORDS + LENGTH] = 0;
  }

  read(group: number): WaitNote | undefined {
    const length = this.#words[group * RECORD_WORDS + LENGTH] as number;
    const holder = this.#words[group * RECORD_WORDS + HOLDER] as number;
    return length === 0 ? undefined : { label: this.#labelOf(group).toString('utf16le', 0, length), holder };
  }

  #labelOf(group: number): Buffer {
    const { buffer, byteOffset, byteLength } = this.#words.subarray(
      group * RECORD_WORDS + LABEL,
      (group + 1) * RECORD_WORDS,
    );
    return Buffer.from(buffer, byteOffset, byteLength);
  }
}
