import type { Readable, Writable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { type AskOptions, ask } from './ask.js';
import type { Ring } from './ring.js';

/** The main thread's side of the one terminal: it drains the ring to the output and asks players' questions. */
export class TerminalServer {
  readonly #ring: Ring;
  readonly #input: Readable | undefined;
  readonly #output: Writable;
  readonly #decoder = new StringDecoder('utf8');
  readonly #draining: Promise<void>;
  #isOpen = true;
  #stopWaitingForOutput: (() => void) | undefined;

  /** Without an `input`, stdin is read, but it isn't touched until a question is asked. */
  constructor(ring: Ring, input: Readable | undefined, output: Writable) {
    this.#ring = ring;
    this.#input = input;
    this.#output = output;
    this.#draining = this.#drainUntilClosed();
  }

  /** Shows all that has been written so far. */
  flush(): void {
    const text = this.#decoder.write(this.#ring.read());
    if (text !== '' && this.#output.writable !== false) this.#output.write(text);
  }

  ask(question: string, options: AskOptions): Promise<string | undefined> {
    this.flush();
    return ask({ input: this.#input ?? process.stdin, output: this.#output }, question, options);
  }

  /** Shows the rest. No player may write any more. */
  async close(): Promise<void> {
    this.#isOpen = false;
    this.#ring.ringBell();
    this.#stopWaitingForOutput?.();
    await this.#draining;
    this.flush();
    this.#ring.endLine();
    this.flush();
  }

  async #drainUntilClosed(): Promise<void> {
    while (this.#isOpen) {
      await this.#ring.activity();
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
