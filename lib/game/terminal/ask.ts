import type { Readable, Writable } from 'node:stream';
import { plainLine } from '../../text/index.js';
import { PipedLines } from './piped-lines.js';
import { TypedLines } from './typed-lines.js';

/** Where questions are asked and answered. */
export interface Streams {
  readonly input: Readable;
  readonly output: Writable;
}

export interface AskOptions {
  /** What the Tab key offers, at a real terminal. */
  readonly completions?: readonly string[] | undefined;
  /** Withdraws the question. No input is used up. */
  readonly signal?: AbortSignal | undefined;
}

// One reader for each input, so that what one game has read ahead is there for the next.
const pipes = new WeakMap<Readable, PipedLines>();
const keyboards = new WeakMap<Readable, TypedLines>();

function readerFor<Reader>(
  readers: WeakMap<Readable, Reader>,
  input: Readable,
  Class: new (input: Readable) => Reader,
): Reader {
  const reader = readers.get(input) ?? new Class(input);
  readers.set(input, reader);
  return reader;
}

export function isTerminal(stream: Readable | Writable): boolean {
  return (stream as { isTTY?: boolean }).isTTY === true;
}

/** How many columns an output has at the moment. Only a real terminal sets a limit. */
export function widthOf(output: Writable): number | undefined {
  return (isTerminal(output) && (output as { columns?: number }).columns) || undefined;
}

/** Asks for one line. Undefined means the end of input. For the main thread, one question at a time. */
export async function ask(
  { input, output }: Streams,
  question: string,
  options: AskOptions = {},
): Promise<string | undefined> {
  const { completions = [], signal } = options;
  if (signal?.aborted) return undefined;
  const prompt = plainLine(question);
  if (isTerminal(input) && isTerminal(output)) {
    return readerFor(keyboards, input, TypedLines).next(output, prompt, completions, signal);
  }
  output.write(prompt);
  const answer = await readerFor(pipes, input, PipedLines).next(signal);
  // Nothing else shows the answer on this output, and a transcript needs it.
  output.write(`${plainLine(answer ?? '')}\n`);
  return answer;
}
