import { realProcess } from './this-thread.js';

/** Taken now, so that a test's fake timers do not stop the locks' clock. */
const { hrtime } = realProcess;

/** Real milliseconds, comparable between threads. */
export function realNow(): number {
  const time = hrtime();
  return time[0] * 1e3 + time[1] / 1e6;
}
