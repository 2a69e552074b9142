// The model of `Atomics.wait`, `waitAsync` and `notify`, after the waiter lists of the ECMAScript specification. Each
// address has one queue for both kinds of waiter. A waiter leaves it only by a notify, oldest first, or by its timeout:
// a change of the word wakes nobody.

/**
 * Doubles, touched only by the thread that has the turn: the last ticket given out, then a record for each thread.
 * A record is a header and then the thread's waiters. The first waiter is its blocking one, and the rest are async.
 *
 * | Part   | Field    | Holds                                                                                   |
 * | ------ | -------- | --------------------------------------------------------------------------------------- |
 * | header | DEADLINE | when the thread would wake by itself, or infinity                                       |
 * | header | RECHECK  | when it would wake to look for dead threads, or infinity                                |
 * | header | USED     | how many of its async waiters have ever been in use                                     |
 * | waiter | TICKET   | 0: unused; positive: its place in the queue; negative: notified, in the order of -TICKET |
 * | waiter | ADDRESS  | what it waits on                                                                        |
 * | waiter | STAMP    | what its notifier left for it                                                           |
 */
const LAST_TICKET = 0;
const DEADLINE = 0;
const RECHECK = 1;
const USED = 2;
const TICKET = 0;
const ADDRESS = 1;
const STAMP = 2;
/** A header is as long as a waiter. */
const FIELDS = 3;

export const NOBODY = -1;
/** The number of a thread's blocking waiter. Its async waiters follow. */
export const BLOCKING = 0;

export class WaitQueues {
  readonly #fields: Float64Array;
  readonly #threads: number;
  readonly #recordFields: number;

  /** The shared memory for threads that each have at most `asyncWaiters` pending calls of `waitAsync`. */
  static allocate(threads: number, asyncWaiters: number): SharedArrayBuffer {
    return new SharedArrayBuffer((1 + threads * (2 + asyncWaiters) * FIELDS) * Float64Array.BYTES_PER_ELEMENT);
  }

  constructor(buffer: SharedArrayBuffer, threads: number) {
    this.#fields = new Float64Array(buffer);
    this.#threads = threads;
    this.#recordFields = (this.#fields.length - 1) / threads;
  }

  /** Empties every queue. */
  reset(): void {
    this.#fields[LAST_TICKET] = 0;
    for (let thread = 0; thread < this.#threads; thread++) this.removeAll(thread);
  }

  /** Queues a thread's blocking waiter. */
  sleep(thread: number, address: number, deadlineMs: number, recheckMs = Number.POSITIVE_INFINITY): void {
    this.setAlarms(thread, deadlineMs, recheckMs);
    this.#enqueue(this.#waiterAt(thread, BLOCKING), address);
  }

  /** Queues an async waiter and returns its number, or `undefined` if the thread has too many. */
  waitAsync(thread: number, address: number): number | undefined {
    const used = this.#header(thread, USED);
    let waiter = 1;
    while (waiter <= used && this.#fields[this.#waiterAt(thread, waiter) + TICKET] !== 0) waiter++;
    if ((waiter + 1) * FIELDS === this.#recordFields) return undefined;
    this.#fields[this.#recordAt(thread) + USED] = Math.max(used, waiter);
    this.#enqueue(this.#waiterAt(thread, waiter), address);
    return waiter;
  }

  /** Notifies up to `count` waiters, oldest first, and tells `onWoken` of each. An async one keeps `stamp`. */
  notify(address: number, count: number, stamp: number, onWoken?: (thread: number, waiter: number) => void): number {
    let woken = 0;
    for (; woken < count; woken++) {
      const at = this.#oldestOn(address);
      if (at === NOBODY) break;
      const thread = Math.floor((at - 1) / this.#recordFields);
      const waiter = (at - this.#waiterAt(thread, BLOCKING)) / FIELDS;
      this.#fields[at + TICKET] = waiter === BLOCKING ? 0 : -this.#nextTicket();
      this.#fields[at + STAMP] = stamp;
      onWoken?.(thread, waiter);
    }
    return woken;
  }

  /** Takes a waiter out: after its timeout, or once its thread has heard that it was notified. */
  remove(thread: number, waiter = BLOCKING): void {
    this.#fields[this.#waiterAt(thread, waiter) + TICKET] = 0;
  }

  removeAll(thread: number): void {
    for (let waiter = this.#header(thread, USED); waiter >= BLOCKING; waiter--) this.remove(thread, waiter);
    this.#fields[this.#recordAt(thread) + USED] = 0;
  }

  isAsleep(thread: number): boolean {
    return this.#fields[this.#waiterAt(thread, BLOCKING) + TICKET] !== 0;
  }

  /** For an async waiter that was notified, a number that is higher the later that was. Otherwise 0. */
  notifiedAt(thread: number, waiter: number): number {
    return Math.max(-(this.#fields[this.#waiterAt(thread, waiter) + TICKET] as number), 0);
  }

  stampOf(thread: number, waiter: number): number {
    return this.#fields[this.#waiterAt(thread, waiter) + STAMP] as number;
  }

  addressOf(thread: number): number {
    return this.#fields[this.#waiterAt(thread, BLOCKING) + ADDRESS] as number;
  }

  /** Says when a thread that sleeps, or whose event loop is idle, would wake by itself. */
  setAlarms(thread: number, deadlineMs: number, recheckMs: number): void {
    this.#fields[this.#recordAt(thread) + DEADLINE] = deadlineMs;
    this.#fields[this.#recordAt(thread) + RECHECK] = recheckMs;
  }

  deadlineOf(thread: number): number {
    return this.#header(thread, DEADLINE);
  }

  recheckOf(thread: number): number {
    return this.#header(thread, RECHECK);
  }

  /** Every queued waiter, oldest first. */
  list(): { readonly thread: number; readonly address: number }[] {
    const waiters: { thread: number; address: number; ticket: number }[] = [];
    for (let thread = 0; thread < this.#threads; thread++) {
      for (let waiter = this.#header(thread, USED); waiter >= BLOCKING; waiter--) {
        const at = this.#waiterAt(thread, waiter);
        const ticket = this.#fields[at + TICKET] as number;
        if (ticket > 0) waiters.push({ thread, ticket, address: this.#fields[at + ADDRESS] as number });
      }
    }
    return waiters.sort((a, b) => a.ticket - b.ticket);
  }

  #oldestOn(address: number): number {
    const fields = this.#fields;
    let oldest = NOBODY;
    for (let thread = 0; thread < this.#threads; thread++) {
      const last = this.#waiterAt(thread, this.#header(thread, USED));
      for (let at = this.#waiterAt(thread, BLOCKING); at <= last; at += FIELDS) {
        const ticket = fields[at + TICKET] as number;
        if (ticket <= 0 || fields[at + ADDRESS] !== address) continue;
        if (oldest === NOBODY || ticket < (fields[oldest + TICKET] as number)) oldest = at;
      }
    }
    return oldest;
  }

  #enqueue(at: number, address: number): void {
    this.#fields[at + ADDRESS] = address;
    this.#fields[at + TICKET] = this.#nextTicket();
  }

  #nextTicket(): number {
    this.#fields[LAST_TICKET] = (this.#fields[LAST_TICKET] as number) + 1;
    return this.#fields[LAST_TICKET];
  }

  #header(thread: number, field: number): number {
    return this.#fields[this.#recordAt(thread) + field] as number;
  }

  #recordAt(thread: number): number {
    return 1 + thread * this.#recordFields;
  }

  #waiterAt(thread: number, waiter: number): number {
    return this.#recordAt(thread) + (1 + waiter) * FIELDS;
  }
}
