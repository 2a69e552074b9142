import { isUtf8 } from 'node:buffer';
import { load } from './packages.js';

/** Control characters other than those of layout. */
const CONTROLS = /[^\P{Cc}\t-\r]/gu;
/** How much of a file's start is looked at to tell what it is. */
const SAMPLE_LENGTH = 4096;
/** Random bytes have about twice this share of control characters. A text may have a few, however short it is. */
const MAX_CONTROL_SHARE = 0.05;
const FEW_CONTROLS = 16;
const DOS_END_MARK = '\x1a';

const UTF8_MARK = Buffer.from('\ufeff');

export type Utf16Encoding = 'utf-16le' | 'utf-16be';

/**
 * Decodes UTF-8, UTF-16 or Windows-1252, with or without a byte order mark. Gives `undefined` if it isn't text.
 * No other code page is guessed at: statistical detectors misread short texts, such as `Blåbær` for Shift JIS.
 */
export function decodeText(bytes: Uint8Array): string | undefined {
  const text = decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  if (text === undefined || isBinary(text)) return undefined;
  return text.slice(text.startsWith('\ufeff') ? 1 : 0, text.endsWith(DOS_END_MARK) ? -1 : undefined);
}

/** Splits at LF, CRLF or CR. A final line break starts no further line. */
export function splitLines(text: string): string[] {
  const lines = text.split(text.includes('\r') ? /\r\n?|\n/ : '\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** Tells whether bytes are UTF-16. Without a mark, that shows by the zero byte in each digit, blank and line break. */
export function utf16Encoding(buffer: Buffer): Utf16Encoding | undefined {
  if (buffer[0] === 0xff && buffer[1] === 0xfe) return 'utf-16le';
  if (buffer[0] === 0xfe && buffer[1] === 0xff) return 'utf-16be';
  const sample = buffer.subarray(0, SAMPLE_LENGTH);
  let even = 0;
  let odd = 0;
  for (let at = sample.indexOf(0); at >= 0; at = sample.indexOf(0, at + 1)) {
    if (at % 2 === 0) even++;
    else odd++;
  }
  if (Math.max(even, odd) <= Math.max(4 * Math.min(even, odd), sample.length / 20)) return undefined;
  return odd > even ? 'utf-16le' : 'utf-16be';
}

function decode(buffer: Buffer): string | undefined {
  const utf16 = utf16Encoding(buffer);
  if (utf16 === undefined) {
    if (isUtf8(buffer) || UTF8_MARK.equals(buffer.subarray(0, UTF8_MARK.length))) return buffer.toString('utf8');
    // Some releases of Node decode Windows-1252 as Latin-1, which lacks the curly quotes, the dashes and the euro sign.
    return load('@exodus/bytes/single-byte.js').windows1252toString(buffer);
  }
  try {
    return new TextDecoder(utf16, { fatal: true, ignoreBOM: true }).decode(buffer);
  } catch {
    return undefined;
  }
}

function isBinary(text: string): boolean {
  if (text.includes('\0')) return true;
  const sample = text.slice(0, SAMPLE_LENGTH).replaceAll('\x1b', '');
  return (sample.match(CONTROLS)?.length ?? 0) > Math.max(FEW_CONTROLS, sample.length * MAX_CONTROL_SHARE);
}
