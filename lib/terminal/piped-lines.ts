import type { Readable } from 'node:stream';
import { TextDecoder } from 'node:util';
import { decodeText } from './decode-text.js';

/** A longer run without a line end is cut into lines, so that endless input can't fill the memory. */
const LONGEST_LINE_BYTES = 64 * 1024;

function utf16DecoderFor(first: Buffer): TextDecoder | undefined {
  if (first[0] === 0xff && first[1] === 0xfe) return new TextDecoder('utf-16le');
  return first[0] === 0xfe && first[1] === 0xff ? new TextDecoder('utf-16be') : undefined;
}

/**
 * Lines from a pipe, a file or any stream, however they were saved. It reads only while somebody waits for a line, so
 * an open pipe doesn't keep the process alive, and what arrives early is kept for the next question.
 */
export class PipedLines {
  readonly #input: Readable;
  #lines: string[] = [];
  #next = 0;
  /** The bytes of the unfinished line, one to a character. */
  #partial = '';
  #afterReturn = false;
  #isFirstChunk = true;
  #utf16: TextDecoder | undefined;
  #ended = false;

  constructor(input: Readable) {
    this.#input = input;
  }

  /** The next line, or undefined at the end of input or when `signal` aborts. */
  async next(signal?: AbortSignal): Promise<string | undefined> {
    while (this.#next === this.#lines.length && !this.#ended && !signal?.aborted) await this.#readChunk(signal);
    const line = signal?.aborted ? undefined : this.#lines[this.#next];
    if (line === undefined) return undefined;
    this.#next++;
    return decodeText(Buffer.from(line, 'latin1')) ?? line;
  }

  #readChunk(signal: AbortSignal | undefined): Promise<void> {
    const input = this.#input;
    return new Promise((resolve) => {
      const stop = (): void => {
        input.off('data', onData).off('end', onEnd).off('close', onEnd).off('error', onEnd).pause();
        signal?.removeEventListener('abort', stop);
        resolve();
      };
      const onData = (chunk: Uint8Array | string): void => {
        this.#split(Buffer.from(chunk));
        stop();
      };
      const onEnd = (): void => {
        this.#ended = true;
        if (this.#partial !== '') this.#lines.push(this.#partial);
        stop();
      };
      if (input.readableEnded || input.destroyed) return onEnd();
      signal?.addEventListener('abort', stop);
      input.on('data', onData).on('end', onEnd).on('close', onEnd).on('error', onEnd).resume();
    });
  }

  #split(chunk: Buffer): void {
    if (this.#isFirstChunk) this.#utf16 = utf16DecoderFor(chunk);
    this.#isFirstChunk = false;
    const bytes = this.#utf16 ? Buffer.from(this.#utf16.decode(chunk, { stream: true })) : chunk;
    const text = bytes.toString('latin1', this.#afterReturn && bytes[0] === 0x0a ? 1 : 0);
    this.#afterReturn = text.endsWith('\r');
    this.#lines = (this.#partial + text).split(/\r\n|\r|\n/);
    this.#next = 0;
    const isOverlong = (this.#lines.at(-1) as string).length > LONGEST_LINE_BYTES;
    this.#partial = isOverlong ? '' : (this.#lines.pop() as string);
  }
}
