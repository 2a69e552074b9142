// What all threads know about the virtual message ports. Only the thread that has the turn may touch it.
import { NOBODY } from '../wait-queues.js';

/** How many ports one thread can make. */
export const MAX_PORTS = 4096;

/** For each thread how many ports it has made, and then a record of these words for each port. */
export const enum PortWord {
  /** The thread that has used it, or `NOBODY`. */
  owner = 0,
  /** How many messages have been sent to it, and how many of those it has taken. */
  posted = 1,
  taken = 2,
  /** 1 once either end of its channel has been closed. */
  closed = 3,
  /** 1 while its owner takes messages as they come, and 1 while the owner listens for `close`. */
  started = 4,
  hearsClose = 5,
  /** The stamp of the operation that closed it. */
  closedBy = 6,
  /** Its maker, or for a port of the initial state the thread that used it while `learnsUsers` was set, or `NOBODY`. */
  firstUser = 7,
  /** 1 once it has been used in this schedule. */
  isUsed = 8,
  /** While it is in a message, the port that this was sent to. Otherwise `NOBODY`. */
  sentTo = 9,
}
const RECORD_WORDS = 10;

/** The other end of a port's channel. */
export function peerOf(port: number): number {
  return port ^ 1;
}

/** A port's number depends only on who made it and how many that thread had made, so it is the same in every schedule. */
export class PortTable {
  readonly #words: Int32Array;
  readonly #threads: number;

  static allocate(threads: number): SharedArrayBuffer {
    return new SharedArrayBuffer(threads * (1 + MAX_PORTS * RECORD_WORDS) * Int32Array.BYTES_PER_ELEMENT);
  }

  constructor(buffer: SharedArrayBuffer, threads: number) {
    this.#words = new Int32Array(buffer);
    this.#threads = threads;
  }

  get(port: number, word: PortWord): number {
    return this.#words[this.#threads + port * RECORD_WORDS + word] as number;
  }

  set(port: number, word: PortWord, value: number): void {
    this.#words[this.#threads + port * RECORD_WORDS + word] = value;
  }

  /** Makes a channel, and returns the first of its two ports, or `undefined` if the thread has made too many. */
  createChannel(thread: number): number | undefined {
    const made = this.#words[thread] as number;
    if (made === MAX_PORTS) return undefined;
    this.#words[thread] = made + 2;
    const first = thread * MAX_PORTS + made;
    for (const port of [first, peerOf(first)]) {
      for (let word = 0; word < RECORD_WORDS; word++) this.set(port, word, 0);
      this.set(port, PortWord.owner, NOBODY);
      this.set(port, PortWord.sentTo, NOBODY);
      this.set(port, PortWord.firstUser, thread);
    }
    return first;
  }

  queued(port: number): number {
    return this.get(port, PortWord.posted) - this.get(port, PortWord.taken);
  }

  /** Whether the port has a message or a `close` event for its owner's event loop. `close` comes after all messages. */
  hasEvent(port: number): boolean {
    if (this.queued(port) > 0) return this.get(port, PortWord.started) === 1;
    return this.get(port, PortWord.closed) === 1 && this.get(port, PortWord.hearsClose) === 1;
  }

  /**
   * Closes a port's channel, and has `wake` called for each thread that hears of it. Unless the port `keepsMessages`,
   * the ports inside those close too, and it tells whether there were any.
   */
  close(port: number, stamp: number, wake: (thread: number) => void, keepsMessages = false): boolean {
    if (this.get(port, PortWord.closed) === 0) {
      for (const end of [port, peerOf(port)]) {
        this.set(end, PortWord.closed, 1);
        this.set(end, PortWord.closedBy, stamp);
      }
    }
    if (this.hasEvent(peerOf(port))) wake(this.get(peerOf(port), PortWord.owner));
    const carried = keepsMessages ? [] : this.#carriedTo(port);
    for (const each of carried) {
      this.set(each, PortWord.sentTo, NOBODY);
      this.close(each, stamp, wake);
    }
    return carried.length > 0;
  }

  /** The thread that has a port, or is known to be going to use it. Otherwise `NOBODY`. */
  holderOf(port: number): number {
    return this.get(port, this.get(port, PortWord.isUsed) === 1 ? PortWord.owner : PortWord.firstUser);
  }

  /** `learnsUsers`: this schedule is run to find out which thread each port of the initial state is meant for. */
  claim(port: number, thread: number, learnsUsers = false): void {
    if (learnsUsers && this.get(port, PortWord.isUsed) === 0) this.set(port, PortWord.firstUser, thread);
    this.set(port, PortWord.owner, thread);
    this.set(port, PortWord.isUsed, 1);
    this.set(port, PortWord.sentTo, NOBODY);
  }

  /** The ports that must still be closed when a thread ends. */
  openPortsOf(thread: number): number[] {
    const isOpen = (port: number): boolean => this.get(port, PortWord.closed) === 0 || this.#carriedTo(port).length > 0;
    return this.all().filter((port) => this.holderOf(port) === thread && isOpen(port));
  }

  /** Whether an open port of the initial state has no known holder, so that no thread's end closes it. */
  isStray(port: number): boolean {
    const isAtRest = this.get(port, PortWord.isUsed) === 0 && this.get(port, PortWord.sentTo) === NOBODY;
    return isAtRest && this.holderOf(port) === NOBODY && this.get(port, PortWord.closed) === 0;
  }

  /** Every port that has been made. */
  all(): number[] {
    const ports: number[] = [];
    for (let thread = 0; thread < this.#threads; thread++) {
      for (let made = 0; made < (this.#words[thread] as number); made++) ports.push(thread * MAX_PORTS + made);
    }
    return ports;
  }

  /** Returns a function that puts the table back as it is now, but with no port owned. */
  checkpoint(): () => void {
    const words = this.#words;
    const counts = Array.from({ length: this.#threads }, (_, thread) => words[thread] as number);
    const kept = [PortWord.posted, PortWord.taken, PortWord.closed, PortWord.sentTo];
    const records = this.all().map((port) => ({ port, values: kept.map((word) => this.get(port, word)) }));
    for (const port of this.all()) this.set(port, PortWord.firstUser, NOBODY);
    return () => {
      for (let thread = 0; thread < counts.length; thread++) words[thread] = counts[thread] as number;
      for (const { port, values } of records) {
        for (const [at, word] of kept.entries()) this.set(port, word, values[at] as number);
        this.disown(port);
        this.set(port, PortWord.isUsed, 0);
      }
    };
  }

  disown(port: number): void {
    this.set(port, PortWord.owner, NOBODY);
    this.set(port, PortWord.started, 0);
    this.set(port, PortWord.hearsClose, 0);
  }

  #carriedTo(port: number): number[] {
    return this.all().filter((each) => this.get(each, PortWord.sentTo) === port);
  }
}
