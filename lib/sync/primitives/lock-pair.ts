// The fast path of `lockAll` for two mutexes, as in a transfer. It makes the swaps of `grabAll` and `release` in
// lock-all.ts, in the same order, with one call to WebAssembly for each pair of them.
import { homeThreads, swapBoth, THIS_THREAD } from '../core/home.js';
import { taskHeldLocks } from '../core/task-holds.js';
import { PROFILES } from '../core/thread-table.js';
import { Mutex } from './mutex.js';
import type { Guard } from './primitive.js';

// V8 folds a module's private constants into the fast path, but loads and checks whatever is imported or exported.
const swapTwo = swapBoth;
const addressOf = Mutex.blockingAddressOf;
const SELF = THIS_THREAD;
const switches = homeThreads.words;
const SWITCH = PROFILES;
const taskHeld = taskHeldLocks;

const RELEASED = 0;

/** Takes both if they are free mutexes on the fast path, and else neither. */
export function grabPair(first: Mutex, second: Mutex): Guard | undefined {
  const firstAddress = addressOf(first);
  const secondAddress = addressOf(second);
  const taken = (firstAddress | secondAddress) < 0 ? 0 : swapTwo(firstAddress, secondAddress, 0, SELF);
  if (taken !== 2) return void (taken === 1 && first.backOut());
  if (switches[SWITCH] !== 0) noteAcquired(first, second);
  let firstGuard = first.guards.begin();
  const secondGuard = second.guards.begin();
  const release = (): void => {
    if (firstGuard === RELEASED) return;
    const guard = firstGuard;
    firstGuard = RELEASED;
    const isKept = first.guards.endUndisturbed(guard) && second.guards.endUndisturbed(secondGuard);
    const isSimple = isKept && switches[SWITCH] === 0 && taskHeld[0] === 0;
    const released = isSimple ? swapTwo(secondAddress, firstAddress, SELF, 0) : 0;
    if (released !== 2) releaseRest(first, guard, released === 0 ? second : undefined, secondGuard);
  };
  return { release, [Symbol.dispose]: release };
}

function noteAcquired(first: Mutex, second: Mutex): void {
  first.acquired();
  second.acquired();
}

/** A mutex that the user has released already, or has left to a condition's wait, throws. It must not keep the other held. */
function releaseRest(first: Mutex, firstGuard: number, second: Mutex | undefined, secondGuard: number): void {
  try {
    if (second?.guards.end(secondGuard)) second.unlock();
  } finally {
    if (first.guards.end(firstGuard)) first.unlock();
  }
}
