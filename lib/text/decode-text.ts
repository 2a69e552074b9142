import { isUtf8 } from 'node:buffer';

/** Windows-1252 for the bytes 0x80 to 0x9F. Some releases of Node decode that encoding as Latin-1, which lacks them. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';
/** Control characters other than those of layout. */
const CONTROLS = /[^\P{Cc}\t-\r]/gu;
/** How much of a file's start is looked at to tell what it is. */
const SAMPLE_LENGTH = 4096;
/** Random bytes have about twice this share of control characters. A text may have a few, however short it is. */
const MAX_CONTROL_SHARE = 0.05;
const FEW_CONTROLS = 16;
const DOS_END_MARK = '\x1a';

/** Decodes UTF-8, UTF-16 or Windows-1252, with or without a byte order mark. Gives `undefined` if it isn't text. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const order = utf16Order(buffer);
  const text = order === undefined ? decodeBytes(buffer) : decodeUtf16(buffer, order);
  if (text === undefined || isBinary(text)) return undefined;
  return text.slice(text.startsWith('\ufeff') ? 1 : 0, text.endsWith(DOS_END_MARK) ? -1 : undefined);
}

/** Splits at LF, CRLF or CR. A final line break starts no further line. */
export function splitLines(text: string): string[] {
  const lines = text.split(text.includes('\r') ? /\r\n?|\n/ : '\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** Without a mark, UTF-16 shows by the zero half of its digits, blanks and line breaks. No other text has a zero. */
export function utf16Order(buffer: Buffer): 'little' | 'big' | undefined {
  if (buffer[0] === 0xff && buffer[1] === 0xfe) return 'little';
  if (buffer[0] === 0xfe && buffer[1] === 0xff) return 'big';
  const sample = buffer.subarray(0, SAMPLE_LENGTH);
  let even = 0;
  let odd = 0;
  for (let at = sample.indexOf(0); at >= 0; at = sample.indexOf(0, at + 1)) {
    if (at % 2 === 0) even++;
    else odd++;
  }
  if (Math.max(even, odd) <= Math.max(4 * Math.min(even, odd), sample.length / 20)) return undefined;
  return odd > even ? 'little' : 'big';
}

function decodeUtf16(buffer: Buffer, order: 'little' | 'big'): string | undefined {
  if (buffer.length % 2 !== 0) return undefined;
  const text = (order === 'big' ? Buffer.from(buffer).swap16() : buffer).toString('utf16le');
  return /\p{Surrogate}/u.test(text) ? undefined : text;
}

function decodeBytes(buffer: Buffer): string {
  if (isUtf8(buffer)) return buffer.toString('utf8');
  const hasUtf8Mark = buffer[0] === 0xef && buffer[1] === 0xbb && buffer[2] === 0xbf;
  if (hasUtf8Mark) return buffer.toString('utf8');
  return buffer.toString('latin1').replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80));
}

function isBinary(text: string): boolean {
  if (text.includes('\0')) return true;
  const sample = text.slice(0, SAMPLE_LENGTH).replaceAll('\x1b', '');
  return (sample.match(CONTROLS)?.length ?? 0) > Math.max(FEW_CONTROLS, sample.length * MAX_CONTROL_SHARE);
}
