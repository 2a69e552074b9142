// Thread ids and deaths, for the parts that supervise threads of their own.
import { environment } from './environment.js';

export { markEnded, threadOf } from './home.js';

/** The positive id that this thread writes in lock words. */
export function currentThread(): number {
  return environment.thread;
}

/** True only if the thread with this id will never run again. */
export function hasEnded(thread: number): boolean {
  return environment.hasEnded(thread, environment.threads, true);
}
