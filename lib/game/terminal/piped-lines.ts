import type { Readable } from 'node:stream';
import { TextDecoder } from 'node:util';
import { decodeText, utf16Encoding } from '../../text/index.js';

/** The rest of a longer line is left out, so that endless input can't fill the memory. */
const LONGEST_LINE_BYTES = 64 * 1024;
const LINE_BREAK = /\r\n|\r|\n/;

/**
 * Lines from a pipe, a file or any stream, however they were saved. It reads only while somebody waits for a line, so
 * an open pipe doesn't keep the process alive, and what arrives early is kept for the next question.
 */
export class PipedLines {
  readonly #input: Readable;
  /** Whole lines and the unfinished one, as bytes, one to a character. */
  #lines: string[] = [];
  #next = 0;
  #partial = '';
  #afterReturn = false;
  /** The first bytes, until there are enough to tell whether they are UTF-16. */
  #start: Buffer | undefined = Buffer.alloc(0);
  #utf16: TextDecoder | undefined;
  #ended = false;

  constructor(input: Readable) {
    this.#input = input;
  }

  /** The next line, or undefined at the end of input or when `signal` aborts. */
  async next(signal?: AbortSignal): Promise<string | undefined> {
    while (this.#next === this.#lines.length && !this.#ended && !signal?.aborted) await this.#readChunk(signal);
    const line = signal?.aborted ? undefined : this.#lines[this.#next]?.slice(0, LONGEST_LINE_BYTES);
    if (line === undefined) return undefined;
    this.#next++;
    return decodeText(Buffer.from(line, 'latin1')) ?? line;
  }

  async #readChunk(signal: AbortSignal | undefined): Promise<void> {
    const input = this.#input;
    await new Promise<void>((resolve) => {
      const stop = (): void => {
        input.off('data', onData).off('end', onEnd).off('close', onEnd).off('error', onEnd).pause();
        signal?.removeEventListener('abort', stop);
        resolve();
      };
      const onData = (chunk: Uint8Array | string): void => {
        this.#split(this.#transcode(Buffer.from(chunk)));
        stop();
      };
      const onEnd = (): void => {
        this.#ended = true;
        const last = this.#partial + (this.#start?.toString('latin1') ?? '');
        if (last !== '') this.#lines.push(last);
        stop();
      };
      if (input.readableEnded || input.destroyed) return onEnd();
      signal?.addEventListener('abort', stop);
      input.on('data', onData).on('end', onEnd).on('close', onEnd).on('error', onEnd).resume();
    });
    // After handing a chunk over, stdin reads ahead though paused, and keeps the process alive. A later pause holds.
    await new Promise(setImmediate);
    input.resume().pause();
  }

  /** Turns UTF-16 into UTF-8. In every other encoding that we read, a line break is the same byte. */
  #transcode(chunk: Buffer): Buffer {
    let bytes = chunk;
    if (this.#start !== undefined) {
      bytes = Buffer.concat([this.#start, chunk]);
      const isTooShort = bytes.length < 2 && !LINE_BREAK.test(bytes.toString('latin1'));
      this.#start = isTooShort ? bytes : undefined;
      if (isTooShort) return Buffer.alloc(0);
      const encoding = utf16Encoding(bytes);
      if (encoding !== undefined) this.#utf16 = new TextDecoder(encoding);
    }
    return this.#utf16 === undefined ? bytes : Buffer.from(this.#utf16.decode(bytes, { stream: true }));
  }

  #split(bytes: Buffer): void {
    if (bytes.length === 0) return;
    const text = bytes.toString('latin1', this.#afterReturn && bytes[0] === 0x0a ? 1 : 0);
    this.#afterReturn = text.endsWith('\r');
    this.#lines = (this.#partial + text).split(LINE_BREAK);
    this.#next = 0;
    this.#partial = (this.#lines.pop() as string).slice(0, LONGEST_LINE_BYTES);
  }
}
