import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { plainLine } from './plain-text.js';

const HISTORY_SIZE = 200;

/** In raw mode Ctrl-C is only a key, so give it the meaning that it has at any other moment. */
function interrupt(): void {
  if (!process.emit('SIGINT', 'SIGINT')) process.kill(process.pid, 'SIGINT');
}

/** Completes the whole line if any candidate starts with it, and else its last word. It keeps the case being typed. */
function complete(candidates: readonly string[], line: string): [string[], string] {
  for (const typed of [line.trimStart(), line.slice(line.lastIndexOf(' ') + 1)]) {
    const matches = candidates.filter((candidate) => candidate.toLowerCase().startsWith(typed.toLowerCase()));
    if (matches.length > 0) return [matches.map((match) => typed + plainLine(match.slice(typed.length))), typed];
  }
  return [[], line];
}

/**
 * Lines from a real terminal, with editing, history and completion. The terminal is in raw mode only while a question
 * is open, so however a game ends, it is left as it was found.
 */
export class TypedLines {
  readonly #input: Readable;
  readonly #history: string[] = [];
  /** Whole lines, and then the start of one, that were pasted or typed ahead. */
  readonly #ahead: string[] = [];
  #partial = '';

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
    const early = this.#ahead.shift();
    if (early !== undefined) {
      output.write(`${prompt}${plainLine(early)}\n`);
      return early;
    }
    const editor = createInterface({
      input: this.#input,
      output,
      prompt,
      signal,
      terminal: true,
      history: this.#history,
      historySize: HISTORY_SIZE,
      completer: (line: string) => complete(completions, line),
    });
    // One chunk of input is handled whole before this goes on, so every line of a paste is collected.
    await new Promise<void>((resolve) => {
      editor.on('SIGINT', interrupt).on('close', resolve);
      editor.on('line', (line) => {
        this.#ahead.push(line);
        resolve();
      });
      editor.prompt();
      editor.write(this.#partial);
    });
    this.#partial = editor.line;
    editor.close();
    if (this.#ahead.length === 0) output.write('\n');
    return this.#ahead.shift();
  }
}
