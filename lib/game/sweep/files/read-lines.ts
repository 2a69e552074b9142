import { createReadStream } from 'node:fs';
import { decodeText, utf16Encoding } from '../../../text/index.js';
import { badResults, explainFailure } from './file-error.js';
import { type Line, NO_SWEEP_FILE } from './layout.js';

/** Several times the line of a game with the most players. */
const LONGEST_LINE = 32 * 1024 * 1024;

interface Decoding {
  chunk(bytes: Buffer): string;
  line(text: string): string;
}

/** UTF-8 and Windows-1252 have the same line breaks, so which it is can be told line by line. */
const BYTES: Decoding = {
  chunk: (bytes) => bytes.toString('latin1'),
  line: (text) => (/[\x80-\xff]/.test(text) ? (decodeText(Buffer.from(text, 'latin1')) ?? text) : text),
};

function decodingOf(start: Buffer): Decoding {
  const encoding = utf16Encoding(start);
  if (encoding === undefined) return BYTES;
  const decoder = new TextDecoder(encoding);
  return { chunk: (bytes) => decoder.decode(bytes, { stream: true }), line: (text) => text };
}

/** Reads a file of any size a piece at a time, in any common encoding and with any line breaks. */
export async function* readLines(file: string): AsyncGenerator<Line> {
  let decoding: Decoding | undefined;
  let rest = '';
  let number = 0;
  let endedInReturn = false;
  try {
    for await (const bytes of createReadStream(file)) {
      decoding ??= decodingOf(bytes);
      const text = decoding.chunk(bytes);
      const lines = text.slice(endedInReturn && text.startsWith('\n') ? 1 : 0).split(/\r\n?|\n/);
      endedInReturn = text.endsWith('\r');
      lines[0] = rest + lines[0];
      rest = lines.pop() as string;
      if (rest.length > LONGEST_LINE) throw badResults({ file, line: number + 1 }, NO_SWEEP_FILE);
      for (const line of lines) yield { text: decoding.line(line), number: ++number, isEnded: true };
    }
  } catch (error) {
    throw explainFailure(file, 'read', error);
  }
  if (decoding !== undefined) yield { text: decoding.line(rest), number: number + 1, isEnded: false };
}
