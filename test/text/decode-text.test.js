import { expect, test } from 'vitest';
import { createRandom } from '../../lib/random.ts';
import { decodeText, splitLines } from '../../lib/text/decode-text.ts';

const TEXT = '1\nCafé “Blå” – 5 €\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16 LE', utf16(TEXT)],
  ['UTF-16 BE', utf16(TEXT).swap16()],
  ['UTF-16 LE with a mark', utf16(`\ufeff${TEXT}`)],
  ['UTF-16 BE with a mark', utf16(`\ufeff${TEXT}`).swap16()],
  ['Windows-1252', Buffer.from('1\nCaf\xe9 \x93Bl\xe5\x94 \x96 5 \x80\n', 'latin1')],
  ['a DOS end mark', Buffer.from(`${TEXT}\x1a`)],
  ['a view into a larger buffer', new Uint8Array(Buffer.from(`xx${TEXT}`)).subarray(2)],
])('decodes %s', (_, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
});

test('leaves the bytes as they were', () => {
  const bytes = utf16(TEXT).swap16();
  decodeText(bytes);
  expect(bytes).toEqual(utf16(TEXT).swap16());
});

test('keeps terminal escapes as text, for the terminal to defuse', () => {
  expect(decodeText(Buffer.from('\x1b[31mred\x07'))).toBe('\x1b[31mred\x07');
});

test('gives nothing for binary files', () => {
  const random = createRandom(1);
  expect(decodeText(Uint8Array.from({ length: 2000 }, () => 1 + random.int(255)))).toBeUndefined();
  expect(decodeText(Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1'))).toBeUndefined();
  expect(decodeText(new Uint8Array(64))).toBeUndefined();
  expect(decodeText(Buffer.from([0xff, 0xfe, 0x41]))).toBeUndefined();
});

test('splits at every kind of line break', () => {
  expect(splitLines('a\r\nb\rc\n\nd\n')).toEqual(['a', 'b', 'c', '', 'd']);
  expect(splitLines('')).toEqual([]);
});

test.each(['Blåbær', 'Café', 'Zoë', 'Þór', '£5', '\x81é'])('reads the short text %s as Windows-1252', (text) => {
  expect(decodeText(Buffer.from(text, 'latin1'))).toBe(text);
});
