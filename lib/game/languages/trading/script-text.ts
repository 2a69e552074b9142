// From a script's bytes to its lines, whether they are all there or still arriving.
import { InputError, invalidOption, locate } from '../../../errors.js';
import { decodeText, splitLines, type Utf16Encoding, utf16Encoding } from '../../../text/index.js';
import { LIMITS } from '../../world/memory/limits.js';

/** Consecutive whole lines of a script. */
export interface Passage {
  readonly lines: readonly string[];
  readonly isLast: boolean;
  /** Why nothing after these lines can be read. It doesn't matter if one of them is `end`. */
  readonly fault?: InputError;
}

const LINE_BREAKS = [0x0a, 0x0d];
const MARKS = { 'utf-16le': Buffer.of(0xff, 0xfe), 'utf-16be': Buffer.of(0xfe, 0xff) };

function tooLong(file: string): InputError {
  return new InputError(
    'ERR_LIMIT',
    locate({ file }, `a script can be at most ${LIMITS.fileBytes / 2 ** 20} MiB long`),
  );
}

/** Cuts a stream of bytes into passages. */
export class PassageCutter {
  readonly #file: string;
  #chunks: Uint8Array[] = [];
  #bytesLeft = LIMITS.fileBytes;
  #isFirst = true;
  #utf16: Utf16Encoding | undefined;
  /** Whether the last passage ended in a CR, whose LF may be yet to come. */
  #afterReturn = false;

  /** `file` names the script in errors. */
  constructor(file: string) {
    this.#file = file;
  }

  /** Whether more has been added than a script can hold. */
  get isOverfull(): boolean {
    return this.#bytesLeft < 0;
  }

  add(chunk: Uint8Array): void {
    this.#chunks.push(chunk.subarray(0, Math.max(0, this.#bytesLeft)));
    this.#bytesLeft -= chunk.length;
  }

  /** Takes the whole lines that have been added, and at the end of input an unfinished one too. */
  cut(atEnd: boolean): Passage {
    const bytes = Buffer.concat(this.#chunks);
    if (this.#isFirst) this.#utf16 = utf16Encoding(bytes);
    const length = atEnd && !this.isOverfull ? bytes.length : this.#endOfLastLine(bytes);
    this.#chunks = [bytes.subarray(length)];
    const text = length === 0 ? '' : this.#decode(bytes.subarray(0, length));
    if (text === undefined) {
      const fault = new InputError('ERR_INVALID_SCRIPT', locate({ file: this.#file }, 'this is not text'));
      return { lines: [], isLast: true, fault };
    }
    const lines = splitLines(this.#afterReturn && text.startsWith('\n') ? text.slice(1) : text);
    if (text !== '') this.#afterReturn = text.endsWith('\r');
    return this.isOverfull ? { lines, isLast: true, fault: tooLong(this.#file) } : { lines, isLast: atEnd };
  }

  #decode(bytes: Buffer): string | undefined {
    // A later passage may be too short to show that it is UTF-16.
    const mark = this.#isFirst || this.#utf16 === undefined ? undefined : MARKS[this.#utf16];
    this.#isFirst = false;
    return decodeText(mark === undefined ? bytes : Buffer.concat([mark, bytes]));
  }

  #endOfLastLine(bytes: Buffer): number {
    if (this.#utf16 === undefined) return Math.max(...LINE_BREAKS.map((byte) => bytes.lastIndexOf(byte))) + 1;
    let end = bytes.length - (bytes.length % 2);
    const lastUnit = (): number =>
      this.#utf16 === 'utf-16be' ? bytes.readUInt16BE(end - 2) : bytes.readUInt16LE(end - 2);
    while (end > 0 && !LINE_BREAKS.includes(lastUnit())) end -= 2;
    return end;
  }
}

/** A script that is all there, as its one passage. */
export function wholeScript(file: string, script: string | Uint8Array): Passage {
  if (typeof script === 'string') {
    if (script.length > LIMITS.fileBytes) throw tooLong(file);
    return { lines: splitLines(script), isLast: true };
  }
  if (!(script instanceof Uint8Array)) throw invalidOption('the script', 'a string or the bytes of a file', script);
  const cutter = new PassageCutter(file);
  cutter.add(script);
  return cutter.cut(true);
}
