// A thread's pending calls of `Atomics.waitAsync`: their places in the wait queues, and the tasks that settle them.
import type { WaitQueues } from '../wait-queues.js';
import type { EventLoop } from './event-loop.js';
import type { Task } from './task.js';

export interface AsyncWaitRequest<About> {
  readonly address: number;
  /** When it times out, and when it wakes to look for dead threads. Both may be infinite. */
  readonly dueMs: number;
  readonly recheckMs: number;
  /** Whether its timeout keeps the thread alive. */
  readonly keepsAlive: boolean;
  /** What its owner wants to know about it later. */
  readonly about: About;
  settle(result: 'ok' | 'timed-out'): void;
}

interface Pending<About> extends AsyncWaitRequest<About> {
  readonly waiter: number;
  readonly timeout: Task;
}

export class AsyncWaits<About> {
  readonly #thread: number;
  readonly #queues: WaitQueues;
  readonly #loop: EventLoop;
  readonly #onNotified: (stamp: number, id: number) => void;
  readonly #pending = new Set<Pending<About>>();
  /** As in V8, one task settles all the waits that have been notified by then. */
  #settling: Task | undefined;

  /** `onNotified` is told the notifier's stamp and the wait's own id, just before a notified wait settles. */
  constructor(thread: number, queues: WaitQueues, loop: EventLoop, onNotified: (stamp: number, id: number) => void) {
    this.#thread = thread;
    this.#queues = queues;
    this.#loop = loop;
    this.#onNotified = onNotified;
  }

  get pending(): AsyncWaitRequest<About>[] {
    return [...this.#pending];
  }

  /** Returns false if the thread has too many waits already. */
  add(request: AsyncWaitRequest<About>): boolean {
    const { address, dueMs, recheckMs, keepsAlive } = request;
    const waiter = this.#queues.waitAsync(this.#thread, address);
    if (waiter === undefined) return false;
    const timeout = this.#loop.add({
      kind: 'timeout',
      address,
      dueMs,
      recheckMs,
      keepsAlive: keepsAlive && Number.isFinite(dueMs),
      isReady: () => this.#notifiedAt(wait) === 0,
      run: () => this.#settle(wait, 'timed-out'),
    });
    const wait: Pending<About> = { ...request, waiter, timeout };
    this.#pending.add(wait);
    this.#settling ??= this.#loop.add({
      kind: 'notified',
      stays: true,
      keepsAlive: false,
      isReady: () => this.#notified().length > 0,
      run: () => this.#settleNotified(),
    });
    return true;
  }

  #notifiedAt({ waiter }: Pending<About>): number {
    return this.#queues.notifiedAt(this.#thread, waiter);
  }

  #notified(): Pending<About>[] {
    return [...this.#pending].filter((wait) => this.#notifiedAt(wait) > 0);
  }

  #settleNotified(): void {
    (this.#settling as Task).id = this.#loop.newId();
    for (const wait of this.#notified().sort((a, b) => this.#notifiedAt(a) - this.#notifiedAt(b))) {
      this.#onNotified(this.#queues.stampOf(this.#thread, wait.waiter), wait.timeout.id);
      this.#settle(wait, 'ok');
    }
  }

  #settle(wait: Pending<About>, result: 'ok' | 'timed-out'): void {
    this.#pending.delete(wait);
    this.#queues.remove(this.#thread, wait.waiter);
    this.#loop.remove(wait.timeout);
    if (this.#pending.size === 0) {
      this.#loop.remove(this.#settling as Task);
      this.#settling = undefined;
    }
    wait.settle(result);
  }
}
