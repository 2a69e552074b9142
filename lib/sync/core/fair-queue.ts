import { environment } from './environment.js';
import { RECORD, type ThreadTable } from './thread-table.js';
import { ring } from './wait.js';

const NOBODY = -1;

/**
 * The blocking waiters of one fair lock, in order. A thread blocks on one lock at a time, so its place is a ticket in
 * its own record of the thread table, and the first waiter is the live thread with the oldest ticket. There are no
 * links to mend when a waiter gives up or dies. The queue decides only who may try next: the lock word alone excludes.
 */
export class FairQueue {
  readonly #threads: ThreadTable;
  readonly #key: number;
  #record = NOBODY;

  constructor(threads: ThreadTable, key: number) {
    this.#threads = threads;
    this.#key = key;
  }

  /** Where this thread sleeps while others are ahead, in the thread table's words. */
  get bellAt(): number {
    return this.#record + RECORD.bell;
  }

  /** False if this thread has no record, and so cannot queue. */
  join(ticket: number): boolean {
    const slot = this.#threads.slotOf(environment.thread);
    if (slot < 0) return false;
    const { words } = this.#threads;
    this.#record = this.#threads.recordAt(slot);
    // The store that follows publishes this one.
    words[this.#record + RECORD.ticket] = ticket;
    Atomics.store(words, this.#record + RECORD.queue, this.#key);
    return true;
  }

  leave(): void {
    Atomics.store(this.#threads.words, this.#record + RECORD.queue, 0);
    this.#record = NOBODY;
  }

  /** Whether nobody is ahead of this thread. One that has not joined is behind everybody. */
  isMyTurn(thorough: boolean): boolean {
    return this.#findFirst(thorough) === this.#record;
  }

  /** Wakes the first waiter, and tells whether there was one. */
  wakeFirst(): boolean {
    const first = this.#findFirst(false);
    if (first !== NOBODY) ring(this.#threads.words, first + RECORD.bell);
    return first !== NOBODY;
  }

  #findFirst(thorough: boolean): number {
    const threads = this.#threads;
    const { words } = threads;
    for (;;) {
      let first = NOBODY;
      let firstTicket = 0;
      let firstThread = 0;
      for (let slot = 0, used = threads.used; slot < used; slot++) {
        const record = threads.recordAt(slot);
        const thread = threads.threadIn(slot);
        if (thread === environment.thread) {
          if (record !== this.#record) continue;
        } else if (Atomics.load(words, record + RECORD.queue) !== this.#key) continue;
        const ticket = words[record + RECORD.ticket] as number;
        if (first !== NOBODY && ((ticket - firstTicket) | 0) > 0) continue;
        if (record !== this.#record && environment.hasEnded(thread, threads, false)) continue;
        first = record;
        firstTicket = ticket;
        firstThread = thread;
      }
      // A death that only a thorough look finds is recorded by it, so the next pass skips that thread.
      if (!thorough || first === NOBODY || first === this.#record) return first;
      if (!environment.hasEnded(firstThread, threads, true)) return first;
    }
  }
}
