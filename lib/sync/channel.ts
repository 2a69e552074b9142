/*
 * A ring of slots. A message is sent, or received, by the one compare-and-swap that moves its counter, after its bytes
 * were copied. So a thread that dies at any point has either done the whole thing or nothing. Receivers need no lock:
 * one that loses the race discards its copy. Senders take turns through a mutex, which a death leaves nothing to repair.
 */
import { checkChoice, checkInteger, checkKeys, InputError, invalidOption, LockError } from '../errors.js';
import { takePlain, WORD_BYTES } from './arena.js';
import { type Handle, openHandle, type Site, siteOf, toHandle } from './handle.js';
import {
  checkWaitOptions,
  type LocalOptions,
  PRIMITIVE_KEYS,
  Primitive,
  type PrimitiveOptions,
  receivedOptions,
  type WaitOptions,
} from './primitive.js';
import { MUTEX_WORDS, RawMutex, TIMED_OUT } from './raw-mutex.js';
import { type Steps, TaskLine, Wait } from './wait.js';

/*
 * A channel's words, after those of the senders' mutex. Both counters have WAITED in bit 0, CLOSED in bit 1 and a count
 * above, which wraps at a multiple of the capacity. A slot holds a Float64, or a length and then that many bytes.
 */
const SENT = MUTEX_WORDS; // receivers sleep on it. The channel is closed from when this one says so
const RECEIVED = SENT + 1; // senders sleep on it
const SLOTS = RECEIVED + 1;
const CLOSED = 2;
const COUNT_SHIFT = 2;
const COUNT_LIMIT = 2 ** 29;

const MAX_CAPACITY = 2 ** 24;
const MAX_TOTAL_BYTES = 2 ** 30;
/** How long `trySend` waits for another sender to finish its copy. */
const COPY_GRACE_MS = 100;
const takeOver = (): boolean => true;

/** What a channel carries. */
export type ChannelType = 'number' | 'bytes';
type Message<Type extends ChannelType> = Type extends 'bytes' ? Uint8Array : number;

/** Options for `new Channel`. */
export interface ChannelOptions<Type extends ChannelType = 'number'> extends PrimitiveOptions {
  /** How many messages it holds before senders wait. At least 1. */
  readonly capacity: number;
  /** The default is `number`. */
  readonly type?: Type | undefined;
  /** The longest message, which a channel of `bytes` must be given. */
  readonly maxBytes?: number | undefined;
}

/** Stands for a `Channel` in another thread. */
export interface ChannelHandle<Type extends ChannelType = 'number'> extends Handle<'Channel'> {
  readonly capacity: number;
  readonly type: Type;
  readonly maxBytes: number | undefined;
}

/** Checks the options, and gives the size of a slot. */
function slotWordsFor(options: ChannelOptions<ChannelType>): number {
  checkKeys('the options of a Channel', options, [...PRIMITIVE_KEYS, 'capacity', 'type', 'maxBytes']);
  const { capacity, type = 'number', maxBytes } = options;
  checkInteger('capacity', capacity, 1, MAX_CAPACITY);
  if (checkChoice('type', type, ['number', 'bytes']) === 'number') {
    if (maxBytes !== undefined) throw invalidOption('type', 'bytes when maxBytes is given', type);
    return Float64Array.BYTES_PER_ELEMENT / WORD_BYTES;
  }
  return 1 + Math.ceil(checkInteger('maxBytes', maxBytes, 1, Math.floor(MAX_TOTAL_BYTES / capacity)) / WORD_BYTES);
}

/** A bounded first-in first-out queue of numbers or bytes, for any number of senders and receivers. */
export class Channel<Type extends ChannelType = 'number'> extends Primitive {
  /** How many messages it holds before senders wait. */
  readonly capacity: number;
  readonly #maxBytes: number | undefined;
  readonly #slotWords: number;
  readonly #wrap: number;
  readonly #view: DataView;
  readonly #senders: RawMutex;
  readonly #sendLine = new TaskLine();
  readonly #receiveLine = new TaskLine();

  constructor(options: ChannelOptions<Type>);
  /** @internal */
  constructor(options: ChannelOptions<Type>, received: Site);
  constructor(options: ChannelOptions<Type>, received?: Site) {
    const slotWords = slotWordsFor(options);
    super('Channel', received ?? siteOf(takePlain(SLOTS + options.capacity * slotWords)), options);
    this.capacity = options.capacity;
    this.#maxBytes = options.maxBytes;
    this.#slotWords = slotWords;
    this.#wrap = COUNT_LIMIT - (COUNT_LIMIT % this.capacity);
    this.#view = new DataView(this.site.words.buffer);
    this.#senders = new RawMutex(this.site, this.site.threads, 'adaptive', this);
  }

  /** The channel that `handle` stands for. */
  static from<Type extends ChannelType = 'number'>(handle: ChannelHandle<Type>, options?: LocalOptions): Channel<Type> {
    const site = openHandle('Channel', handle);
    const { capacity, type, maxBytes } = handle;
    return new Channel({ ...receivedOptions(handle, options), capacity, type, maxBytes }, site);
  }

  /** Plain data for `Channel.from` in any thread. */
  get handle(): ChannelHandle<Type> {
    const maxBytes = this.#maxBytes;
    const type = (maxBytes === undefined ? 'number' : 'bytes') as Type;
    return { ...toHandle('Channel', this.name, this.site), capacity: this.capacity, type, maxBytes };
  }

  /** Whether `close` was called. Messages may still be waiting. */
  get isClosed(): boolean {
    return (this.load(SENT) & CLOSED) !== 0;
  }

  /** Blocks until there is room, and sends a copy of `message`. Throws `ERR_CHANNEL_CLOSED` once closed. */
  send(message: Message<Type>, options?: WaitOptions): void {
    this.checkBlocking('send', options);
    this.#checkMessage(message);
    if (!this.#sendAtOnce(message)) this.block(options, (wait) => this.#send(wait, message));
  }

  /** Sends `message` if there is room, and tells whether it did. */
  trySend(message: Message<Type>): boolean {
    this.#checkMessage(message);
    if (!this.#senders.grab()) {
      const wait = new Wait(true, COPY_GRACE_MS);
      if (wait.run(this.#senders.acquire(wait, takeOver)) === TIMED_OUT) return false;
    }
    return this.#putAndRelease(message) === undefined;
  }

  /** `send` without blocking. Messages given to this method of one object keep their order, awaited or not. */
  async sendAsync(message: Message<Type>, options?: WaitOptions): Promise<void> {
    checkWaitOptions(options);
    this.#checkMessage(message);
    if (this.#sendLine.isEmpty && this.#sendAtOnce(message)) return;
    const copy = typeof message === 'number' ? message : new Uint8Array(message);
    await this.awaitTurn(options, (wait) => this.#send(wait, copy), this.#sendLine);
  }

  /** Blocks until there is a message. Gives `undefined` once the channel is closed and empty. */
  receive(options?: WaitOptions): Message<Type> | undefined {
    this.checkBlocking('receive', options);
    return this.tryReceive() ?? this.block(options, (wait) => this.#receive(wait));
  }

  /** The next message, or `undefined` if there is none now. */
  tryReceive(): Message<Type> | undefined {
    for (;;) {
      const received = this.load(RECEIVED);
      if (this.#countBetween(received, this.load(SENT)) === 0) return undefined;
      const message = this.#read(received);
      if (this.announce(RECEIVED, received, this.#next(received))) return message as Message<Type>;
    }
  }

  /** `receive` without blocking. Tasks of one thread queue in order. */
  async receiveAsync(options?: WaitOptions): Promise<Message<Type> | undefined> {
    checkWaitOptions(options);
    const message = this.#receiveLine.isEmpty ? this.tryReceive() : undefined;
    return message ?? this.awaitTurn(options, (wait) => this.#receive(wait), this.#receiveLine);
  }

  /** Refuses further messages and wakes all waiters. Those already sent can still be received. */
  close(): void {
    for (const counter of [SENT, RECEIVED]) {
      Atomics.or(this.site.words, this.site.at + counter, CLOSED);
      Atomics.notify(this.site.words, this.site.at + counter);
    }
  }

  /** Receives, blocking, until the channel is closed and empty. */
  *[Symbol.iterator](): Generator<Message<Type>, void, void> {
    for (let message = this.receive(); message !== undefined; message = this.receive()) yield message;
  }

  /** Receives until the channel is closed and empty. */
  async *[Symbol.asyncIterator](): AsyncGenerator<Message<Type>, void, void> {
    for (let message = await this.receiveAsync(); message !== undefined; message = await this.receiveAsync()) {
      yield message;
    }
  }

  *#send(wait: Wait, message: number | Uint8Array): Steps<void> {
    for (;;) {
      if ((yield* this.#senders.acquire(wait, takeOver)) === TIMED_OUT) this.timedOut(wait);
      const received = this.#putAndRelease(message);
      if (received === undefined) return;
      yield* this.awaitChange(wait, RECEIVED, received);
    }
  }

  *#receive(wait: Wait): Steps<Message<Type> | undefined> {
    for (;;) {
      // Read first, so that an empty channel was empty at this count.
      const sent = this.load(SENT);
      const message = this.tryReceive();
      if (message !== undefined || sent & CLOSED) return message;
      yield* this.awaitChange(wait, SENT, sent);
    }
  }

  #sendAtOnce(message: number | Uint8Array): boolean {
    return this.#senders.grab() && this.#putAndRelease(message) === undefined;
  }

  /** Sends, holding the senders' mutex. If there is no room it returns the RECEIVED word that showed so. */
  #putAndRelease(message: number | Uint8Array): number | undefined {
    try {
      for (;;) {
        const received = this.load(RECEIVED);
        const sent = this.load(SENT);
        if (sent & CLOSED) throw new LockError('ERR_CHANNEL_CLOSED', `cannot send to ${this.label}: it is closed`);
        if (this.#countBetween(received, sent) === this.capacity) return received;
        this.#write(sent, message);
        if (this.announce(SENT, sent, this.#next(sent))) return undefined;
      }
    } finally {
      this.#senders.release();
    }
  }

  #countBetween(received: number, sent: number): number {
    return ((sent >> COUNT_SHIFT) - (received >> COUNT_SHIFT) + this.#wrap) % this.#wrap;
  }

  #next(counter: number): number {
    return ((((counter >> COUNT_SHIFT) + 1) % this.#wrap) << COUNT_SHIFT) | (counter & CLOSED);
  }

  /** The byte offset of the slot that a counter points to. */
  #slotOf(counter: number): number {
    return (this.site.at + SLOTS + ((counter >> COUNT_SHIFT) % this.capacity) * this.#slotWords) * WORD_BYTES;
  }

  #write(counter: number, message: number | Uint8Array): void {
    const slot = this.#slotOf(counter);
    if (typeof message === 'number') this.#view.setFloat64(slot, message, true);
    else {
      this.#view.setUint32(slot, message.length, true);
      new Uint8Array(this.#view.buffer, slot + WORD_BYTES).set(message);
    }
  }

  #read(counter: number): number | Uint8Array {
    const slot = this.#slotOf(counter);
    if (this.#maxBytes === undefined) return this.#view.getFloat64(slot, true);
    // A receiver that has lost the race can read anything here.
    const length = Math.min(this.#view.getUint32(slot, true), this.#maxBytes);
    return new Uint8Array(this.#view.buffer, slot + WORD_BYTES, length).slice();
  }

  #checkMessage(message: unknown): void {
    const maxBytes = this.#maxBytes;
    if (maxBytes === undefined ? typeof message === 'number' : isBytes(message) && message.length <= maxBytes) return;
    const expected = maxBytes === undefined ? 'numbers' : `Uint8Arrays of at most ${maxBytes} bytes`;
    const given = isBytes(message) ? `${message.length} bytes` : `a value of type ${typeof message}`;
    throw new InputError('ERR_INVALID_MESSAGE', `${this.label} carries ${expected}, not ${given}`);
  }
}

/** Unlike `instanceof`, this knows an array from another context, such as a test runner's. */
function isBytes(value: unknown): value is Uint8Array {
  return ArrayBuffer.isView(value) && (value as Uint8Array)[Symbol.toStringTag] === 'Uint8Array';
}
