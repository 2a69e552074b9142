// When a thread of a scenario ends. As a worker does, it ends once nothing keeps its event loop alive.
import type { EventLoop, Task } from '../../runtime/internal.js';

const isTimer = ({ kind }: Task): boolean => kind === 'timer' || kind === 'immediate';

/** Whether a loop has only timers and immediates left, or nothing. Those don't run unless they keep it alive. */
export function hasOnlyTimers(loop: EventLoop): boolean {
  return loop.isEmpty || loop.pending.every(isTimer);
}

export function hasTimers(loop: EventLoop): boolean {
  return !loop.isEmpty && loop.pending.some(isTimer);
}

/** Whether a `waitAsync` is pending, or a port is halfway through its queue. Either comes before the thread's end. */
function owesEvent(loop: EventLoop): boolean {
  if (loop.pending.some(({ kind }) => kind === 'notified')) return true;
  return [...loop.polledPorts].some(({ isDraining }) => isDraining);
}

/** A thread that listens only to ports which are not ref'd ends by one more task, which may beat their events. */
export class ThreadEnd {
  /** That task, while it is on offer. It keeps its id, or fair turns would never come to it. */
  #exit: Task | undefined;
  #hasExited = false;

  /** For a new schedule. */
  reset(): void {
    this.#exit = undefined;
    this.#hasExited = false;
  }

  /** Called between tasks. It tells whether the thread ends now, and otherwise adds the tasks that may lead to its end. */
  prepare(loop: EventLoop, hasWork: boolean): boolean {
    const isHeld = hasWork || loop.refedPorts.size > 0;
    if (!isHeld && (this.#hasExited || hasOnlyTimers(loop))) return true;
    if (!hasWork) for (const port of loop.refedPorts) port.awaitClose();
    if (isHeld || owesEvent(loop)) this.#withdrawExit(loop);
    else this.#offerExit(loop);
    return false;
  }

  #offerExit(loop: EventLoop): void {
    const run = (): void => {
      this.#hasExited = true;
    };
    this.#exit ??= loop.add({ kind: 'exit', keepsAlive: false, run });
  }

  #withdrawExit(loop: EventLoop): void {
    if (this.#exit) loop.remove(this.#exit);
    this.#exit = undefined;
  }
}
