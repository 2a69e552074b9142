import { createInterface, type Key } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { plainLine } from '../../text/index.js';

const HISTORY_SIZE = 200;

/** In raw mode Ctrl-C is only a key, so give it the meaning that it has at any other moment. */
function interrupt(): void {
  if (!process.emit('SIGINT', 'SIGINT')) process.kill(process.pid, 'SIGINT');
}

/** The candidates that start with `typed`, in the letter case being typed. */
function matchesOf(candidates: readonly string[], typed: string): string[] {
  const matches = candidates
    .filter((candidate) => candidate.slice(0, typed.length).toLowerCase() === typed.toLowerCase())
    .map((match) => typed + plainLine(match.slice(typed.length)));
  // While the first word is still open, a list of first words says more than one of every whole line.
  const firstWords = new Set(matches.map((match) => match.replace(/ .*/, ' ')));
  return firstWords.size > 1 ? [...firstWords] : [...new Set(matches)];
}

/** Completes the whole line if any candidate starts with it, and else as many of its last words as one does. */
function complete(candidates: readonly string[], line: string): [string[], string] {
  const starts = line.trim() === '' ? [line.length] : [...line.matchAll(/\S+/g)].map(({ index }) => index);
  for (const typed of starts.map((start) => line.slice(start))) {
    const matches = matchesOf(candidates, typed);
    if (matches.length > 0) return [matches, typed];
  }
  return [[], line];
}

/**
 * Lines from a real terminal, with editing, history and completion. The terminal is in raw mode only while a question
 * is open, so however a game ends, it is left as it was found.
 */
export class TypedLines {
  readonly #input: Readable;
  #history: string[] = [];
  /** Keys that came in one piece with an earlier line, as in a paste. Each waits to be typed at its own prompt. */
  readonly #ahead: [text: string, key: Key][] = [];

  constructor(input: Readable) {
    this.#input = input;
  }

  /** The answer, or undefined after Ctrl-D or when `signal` aborts. */
  async next(
    output: Writable,
    prompt: string,
    completions: readonly string[],
    signal?: AbortSignal,
  ): Promise<string | undefined> {
    const input = this.#input;
    const editor = createInterface({
      input,
      output,
      prompt,
      signal,
      terminal: true,
      history: this.#history,
      historySize: HISTORY_SIZE,
      completer: (line: string) => complete(completions, line),
    });
    let answer: string | undefined;
    let isOpen = true;
    let previous: string | undefined;
    // It listens before the editor does, so the key that closes the editor isn't kept. Nor is the LF of a CRLF.
    const keep = (text: string, key: Key): void => {
      if (!isOpen && !(previous === '\r' && text === '\n')) this.#ahead.push([text, key]);
      previous = text;
    };
    input.prependListener('keypress', keep);
    // One chunk of input is handled whole before this goes on, so `keep` gets all the rest of it.
    await new Promise<void>((resolve) => {
      editor.on('SIGINT', interrupt);
      // Coming back from Ctrl-Z, Node leaves the input paused.
      editor.on('SIGCONT', () => editor.resume());
      editor.on('history', (history) => {
        this.#history = history;
      });
      editor.on('line', (line) => {
        answer = line;
        editor.close();
      });
      editor.on('close', () => {
        isOpen = false;
        resolve();
      });
      editor.prompt();
      while (isOpen && this.#ahead.length > 0) editor.write(...(this.#ahead.shift() as [string, Key]));
      // A terminal that has hung up sends no further event.
      if (isOpen && (input.readableEnded || input.destroyed)) editor.close();
    });
    input.off('keypress', keep);
    if (answer === undefined) output.write('\n');
    return answer;
  }
}
