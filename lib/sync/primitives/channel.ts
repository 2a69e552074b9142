/*
 * A ring of slots. A message is sent, or received, by the one compare-and-swap that moves its counter, after its bytes
 * were copied. So a thread that dies at any point has either done the whole thing or nothing. Receivers need no lock:
 * one that loses the race discards its copy. Senders take turns through a mutex, which a death leaves nothing to repair.
 *
 * Senders and receivers have a cache line each, and each side keeps there its last reading of the other's counter. It
 * reads the other's line only when that copy shows a full or an empty ring.
 */
import { checkKeys, InputError, LockError } from '../../errors.js';
import { type Block, LINE_WORDS, takePlain } from '../core/arena.js';
import { atomicWordsOf, createFastSite, shareSite } from '../core/atomic-words.js';
import { environment } from '../core/environment.js';
import { type Handle, openHandle, type Site, toHandle, wordsOf } from '../core/handle.js';
import { MUTEX_WORDS, RawMutex, TIMED_OUT } from '../core/raw-mutex.js';
import { type Steps, TaskLine, Wait } from '../core/wait.js';
import { ByteSlots, isBytes, NumberSlots, type Slots, slotWordsFor } from './channel-slots.js';
import {
  checkWaitOptions,
  type LocalOptions,
  PRIMITIVE_KEYS,
  Primitive,
  type PrimitiveOptions,
  receivedOptions,
  type WaitOptions,
} from './primitive.js';

// A channel's words. The two sides are two cache lines apart, since some processors fetch lines in pairs.
const SENDERS = 0; // the state word of the senders' mutex
const SENT = MUTEX_WORDS; // a counter that receivers sleep on. The channel is closed from when this one says so
const KNOWN_RECEIVED = SENT + 1; // a position that RECEIVED has reached. The senders' mutex guards it
const RECEIVED = 2 * LINE_WORDS; // a counter that senders sleep on
const KNOWN_SENT = RECEIVED + 1; // a position that SENT has reached. RECEIVED never passes it
const CHANNEL_WORDS = KNOWN_SENT + 1;

/*
 * A counter is two flags below a position. A position is a slot's index and, in the bits above, a count of laps that
 * wraps. So stepping needs no division, and the ring is full when SENT is exactly one lap ahead of RECEIVED.
 */
const WAITED = 1; // set by `awaitChange`, and cleared by the next step, which wakes all waiters
const CLOSED = 2;
const INDEX_SHIFT = 2;
const POSITION = -1 << INDEX_SHIFT;

/*
 * A receiver that keeps just behind a fast sender reads SENT for nearly every message, and each time the sender must fetch
 * that cache line back. So after a reading that showed less than a batch, a blocking receive pauses before the next.
 * If the receiver is the slower side it soon finds whole batches, and no longer pauses. Nor does it after a single
 * message, which may be a request or a reply.
 */
const BATCH = 64;
/** The round of `environment.pause` that lasts about a microsecond. */
const BATCH_PAUSE = 5;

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
  /** @internal The buffer that holds the messages. */
  readonly slots: SharedArrayBuffer;
  /** @internal The word at which they start. */
  readonly slotsAt: number;
}

/**
 * A bounded first-in first-out queue of numbers or bytes, for any number of senders and receivers.
 *
 * @example
 * const jobs = new Channel({ capacity: 64 });
 * await jobs.sendAsync(7);
 * jobs.close();
 * // In a worker:
 * for (const job of Channel.from(workerData.jobs)) run(job);
 */
export class Channel<Type extends ChannelType = 'number'> extends Primitive {
  /** How many messages it holds before senders wait. */
  readonly capacity: number = 0;
  readonly #maxBytes: number | undefined;
  readonly #words = atomicWordsOf(this.site);
  /** What a lap adds to a position. */
  readonly #lap: number = 0;
  /** Apart from the counters, whose memory can't be freed once it was shared. */
  readonly #slotBlock: Block;
  readonly #slots: Slots<number | Uint8Array>;
  readonly #senders = new RawMutex(this.site, this.site.threads, 'adaptive', this);
  /** Whether this object's last reading of SENT showed a few messages, but less than a batch. */
  #isCloseBehind = false;
  readonly #sendLine = new TaskLine(`${this.site.id} send`);
  readonly #receiveLine = new TaskLine(`${this.site.id} receive`);

  constructor(options: ChannelOptions<Type>);
  /** @internal */
  constructor(options: ChannelOptions<Type>, received: { site: Site; slots: Block });
  constructor(options: ChannelOptions<Type>, received?: { site: Site; slots: Block }) {
    checkKeys('the options of a Channel', options, [...PRIMITIVE_KEYS, 'capacity', 'type', 'maxBytes']);
    const slotWords = slotWordsFor(options);
    super('Channel', received?.site ?? createFastSite(CHANNEL_WORDS), options);
    const { capacity, maxBytes } = options;
    const block = received?.slots ?? takePlain(slotWords);
    this.capacity = capacity;
    this.#maxBytes = maxBytes;
    this.#lap = 1 << (32 - Math.clz32(capacity - 1) + INDEX_SHIFT);
    this.#slotBlock = block;
    this.#slots = maxBytes === undefined ? new NumberSlots(block, capacity) : new ByteSlots(block, maxBytes);
  }

  /** The channel that `handle` stands for. */
  static from<Type extends ChannelType = 'number'>(handle: ChannelHandle<Type>, options?: LocalOptions): Channel<Type> {
    const site = openHandle('Channel', handle, true);
    const { capacity, type, maxBytes } = handle;
    const slots = { words: wordsOf(handle.slots), at: handle.slotsAt };
    return new Channel({ ...receivedOptions(handle, options), capacity, type, maxBytes }, { site, slots });
  }

  /** Plain data for `Channel.from` in any thread. */
  get handle(): ChannelHandle<Type> {
    const maxBytes = this.#maxBytes;
    return {
      ...toHandle('Channel', this.name, shareSite(this.site)),
      capacity: this.capacity,
      type: (maxBytes === undefined ? 'number' : 'bytes') as Type,
      maxBytes,
      slots: this.#slotBlock.words.buffer,
      slotsAt: this.#slotBlock.at,
    };
  }

  /** How many messages were waiting at some moment during the call. */
  get length(): number {
    for (let received = this.#positionOf(RECEIVED); ; ) {
      const sent = this.#positionOf(SENT);
      const receivedSince = this.#positionOf(RECEIVED);
      if (receivedSince === received) return this.#countBetween(received, sent);
      received = receivedSince;
    }
  }

  /** Whether `close` was called. Messages may still be waiting. */
  get isClosed(): boolean {
    return (this.#words.load(SENT) & CLOSED) !== 0;
  }

  /** Blocks until there is room, and sends a copy of `message`. Throws `ERR_CHANNEL_CLOSED` once closed. */
  send(message: Message<Type>, options?: WaitOptions): void {
    if (options !== undefined || !this.mayBlock) this.checkBlocking('send', options);
    this.#checkMessage(message);
    if (!this.#sendAtOnce(message)) this.#sendBlocking(message, options);
  }

  /** Sends `message` if there is room, and tells whether it did. */
  trySend(message: Message<Type>): boolean {
    this.#checkMessage(message);
    if (!this.#grabSenders()) {
      const wait = new Wait(true, COPY_GRACE_MS);
      if (wait.run(this.#senders.acquire(wait, takeOver)) === TIMED_OUT) return false;
    }
    return this.#putAndRelease(message);
  }

  /** `send` without blocking. Messages that one thread gives to this method keep their order, awaited or not. */
  async sendAsync(message: Message<Type>, options?: WaitOptions): Promise<void> {
    checkWaitOptions(options);
    this.#checkMessage(message);
    if (this.#sendLine.isEmpty && this.#sendAtOnce(message)) return;
    const copy = typeof message === 'number' ? message : new Uint8Array(message);
    await this.awaitTurn(options, (wait) => this.#send(wait, copy), this.#sendLine);
  }

  /** Blocks until there is a message. Gives `undefined` once the channel is closed and empty. */
  receive(options?: WaitOptions): Message<Type> | undefined {
    if (options !== undefined || !this.mayBlock) this.checkBlocking('receive', options);
    return this.#take(true) ?? this.#receiveBlocking(options);
  }

  /** The next message, or `undefined` if there is none now. */
  tryReceive(): Message<Type> | undefined {
    return this.#take(false);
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

  // These two are apart from `send` and `receive`, where a closure would make every call allocate.
  #sendBlocking(message: number | Uint8Array, options: WaitOptions | undefined): void {
    // A view of a buffer that can grow could outgrow its slot during the wait, unless its length is fixed.
    const sized = typeof message === 'number' ? message : message.subarray(0, message.length);
    this.block(options, (wait) => this.#send(wait, sized));
  }

  #receiveBlocking(options: WaitOptions | undefined): Message<Type> | undefined {
    return this.block(options, (wait) => this.#receive(wait));
  }

  *#send(wait: Wait, message: number | Uint8Array): Steps<void> {
    for (;;) {
      // Read first, so that a full channel was full, and open, at this count.
      const received = this.#words.load(RECEIVED);
      if (!this.#grabSenders() && (yield* this.#senders.acquire(wait, takeOver)) === TIMED_OUT) this.timedOut(wait);
      if (this.#putAndRelease(message)) return;
      yield* this.awaitChange(wait, RECEIVED, received);
    }
  }

  *#receive(wait: Wait): Steps<Message<Type> | undefined> {
    for (;;) {
      // Read first, so that an empty channel was empty at this count.
      const sent = this.#words.load(SENT);
      const message = this.tryReceive();
      if (message !== undefined || sent & CLOSED) return message;
      yield* this.awaitChange(wait, SENT, sent);
    }
  }

  #sendAtOnce(message: number | Uint8Array): boolean {
    return this.#grabSenders() && this.#putAndRelease(message);
  }

  #grabSenders(): boolean {
    return this.#words.swap(SENDERS, 0, environment.thread) === 0;
  }

  /** Sends if there is room, and releases the senders' mutex, which this thread holds. */
  #putAndRelease(message: number | Uint8Array): boolean {
    const words = this.#words;
    for (;;) {
      const sent = words.guess(SENT);
      const lapBefore = ((sent & POSITION) - this.#lap) | 0;
      if (sent & CLOSED) this.#releaseAndThrow(this.#closedError());
      const hasRoom = words.readPlain(KNOWN_RECEIVED) !== lapBefore || this.#learnReceived(lapBefore);
      if (hasRoom) this.#write(sent, message);
      if (!hasRoom || this.#step(SENT, sent)) {
        const me = environment.thread;
        if (words.address < 0 || words.swap(SENDERS, me, 0) !== me) this.#senders.release();
        return hasRoom;
      }
    }
  }

  /** Copying throws if the message's buffer was detached. A `try` around the swaps too would slow them. */
  #write(sent: number, message: number | Uint8Array): void {
    try {
      this.#slots.write(this.#indexOf(sent), message);
    } catch (error) {
      this.#releaseAndThrow(error);
    }
  }

  #releaseAndThrow(error: unknown): never {
    this.#senders.release();
    throw error;
  }

  #take(mayPause: boolean): Message<Type> | undefined {
    const words = this.#words;
    for (;;) {
      const received = words.guess(RECEIVED);
      const position = received & POSITION;
      if (((words.load(KNOWN_SENT) - position) | 0) <= 0 && !this.#learnSent(position, mayPause)) return undefined;
      const message = this.#slots.read(this.#indexOf(position));
      if (this.#step(RECEIVED, received)) return message as Message<Type>;
    }
  }

  /** Renews KNOWN_RECEIVED, and tells whether it has moved on from `known`. */
  #learnReceived(known: number): boolean {
    const received = this.#positionOf(RECEIVED);
    this.#words.writePlain(KNOWN_RECEIVED, received);
    return received !== known;
  }

  /** The same for KNOWN_SENT. The swap keeps a slow receiver from moving it back. */
  #learnSent(known: number, mayPause: boolean): boolean {
    if (mayPause && this.#isCloseBehind && environment.spinRounds > 0) environment.pause(BATCH_PAUSE);
    const sent = this.#positionOf(SENT);
    const count = this.#countBetween(known, sent);
    this.#isCloseBehind = count > 1 && count < Math.min(BATCH, this.capacity >> 2);
    if (sent !== known) this.#words.swap(KNOWN_SENT, known, sent);
    return sent !== known;
  }

  /** Moves a counter from `seen` to the next slot, and wakes its waiters. False if it had changed. */
  #step(counter: number, seen: number): boolean {
    const isLastSlot = this.#indexOf(seen) === this.capacity - 1;
    const position = isLastSlot ? (seen & -this.#lap) + this.#lap : (seen & POSITION) + (1 << INDEX_SHIFT);
    if (this.#words.swap(counter, seen, position | (seen & CLOSED)) !== seen) return false;
    if (seen & WAITED) this.#words.notify(counter);
    return true;
  }

  #positionOf(counter: number): number {
    return this.#words.load(counter) & POSITION;
  }

  /** For positions at most a lap apart. */
  #countBetween(earlier: number, later: number): number {
    const isInNextLap = ((earlier ^ later) & -this.#lap) !== 0;
    return this.#indexOf(later) - this.#indexOf(earlier) + (isInNextLap ? this.capacity : 0);
  }

  #indexOf(position: number): number {
    return (position & (this.#lap - 1)) >> INDEX_SHIFT;
  }

  #checkMessage(message: unknown): void {
    if (!this.#slots.accepts(message)) this.#refuseMessage(message);
  }

  #refuseMessage(message: unknown): never {
    const given = isBytes(message) ? `${message.length} bytes` : `a value of type ${typeof message}`;
    throw new InputError('ERR_INVALID_MESSAGE', `${this.label} carries ${this.#slots.description}, not ${given}`);
  }

  #closedError(): LockError {
    return new LockError('ERR_CHANNEL_CLOSED', `cannot send to ${this.label}: it is closed`);
  }
}
