import type { Readable, Writable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { wrap } from '../../text/index.js';
import { type AskOptions, ask, isTerminal, widthOf } from './ask.js';
import type { Backlog } from './backlog.js';
import { type Ring, SOFT_BREAK } from './ring.js';

/** Turns what was read from the ring into what is shown. */
type Layout = (texts: string) => string;

const asWritten: Layout = (texts) => texts.replaceAll(SOFT_BREAK, '\n');

/** Wraps each text to the width that the window has by then. */
function fittedTo(output: Writable): Layout {
  const fit = (text: string): string => wrap(asWritten(text), widthOf(output));
  return (texts) => texts.split('\n').map(fit).join('\n');
}

/** The main thread's side of the one terminal: it drains the ring to the output and asks players' questions. */
export class TerminalServer {
  readonly #ring: Ring;
  readonly #input: Readable | undefined;
  readonly #output: Writable;
  readonly #decoder = new StringDecoder('utf8');
  readonly #draining: Promise<void>;
  readonly #layout: Layout;
  #isOpen = true;
  #stopWaitingForOutput: (() => void) | undefined;

  /** Without an `input`, stdin is read, but it isn't touched until a question is asked. */
  constructor(ring: Ring, input: Readable | undefined, output: Writable) {
    this.#ring = ring;
    this.#input = input;
    this.#output = output;
    this.#layout = isTerminal(output) ? fittedTo(output) : asWritten;
    this.#draining = this.#drainUntilClosed();
  }

  /** Shows all that has been written so far. */
  flush(): void {
    const texts = this.#decoder.write(this.#ring.read());
    if (texts !== '' && this.#output.writable !== false) this.#output.write(this.#layout(texts));
  }

  /** Asks for a line, after showing all that was written before the question. */
  async ask(question: string, options: AskOptions): Promise<string | undefined> {
    this.flush();
    return ask({ input: this.#input ?? process.stdin, output: this.#output }, question, options);
  }

  /** Shows the rest, and then what is left in a `backlog`. No player may write any more. */
  async close(backlog?: Backlog): Promise<void> {
    this.#isOpen = false;
    this.#ring.wakeReader();
    this.#stopWaitingForOutput?.();
    await this.#draining;
    this.flush();
    this.#ring.endLine();
    this.flush();
    backlog?.moveTo(this.#ring);
    this.flush();
  }

  async #drainUntilClosed(): Promise<void> {
    while (this.#isOpen) {
      await this.#ring.waitForData();
      this.flush();
      // A slow reader holds the players up through the ring, where it would otherwise fill our memory. Otherwise a
      // turn of the event loop keeps a talkative game from starving timers and signals.
      if (this.#isOpen) await (this.#output.writableNeedDrain ? this.#outputReady() : new Promise(setImmediate));
    }
  }

  #outputReady(): Promise<void> {
    return new Promise((resolve) => {
      const ready = (): void => {
        this.#output.off('drain', ready).off('close', ready);
        resolve();
      };
      this.#stopWaitingForOutput = ready;
      this.#output.on('drain', ready).on('close', ready);
    });
  }
}
