// How a thread waits for a moment without sleeping.
import { instantiateInHome } from './home.js';
import spinBytes from './spin.wat';

/** See spin.wat. */
interface Spinning {
  pause(steps: number): void;
  spinToSwap(address: number, thread: number, looks: number, steps: number, laterSteps: number): number;
}

const compiled = instantiateInHome<Spinning>(spinBytes);
let noise = 1;

function pauseInJavaScript(steps: number): void {
  let result = noise;
  for (let step = steps; step > 0; step--) result = Math.imul(result, result) ^ step;
  noise = result & 0xff;
}

/** Keeps off shared memory for so many steps of about a nanosecond. */
export const pauseFor = compiled?.pause ?? pauseInJavaScript;

/**
 * Before it sleeps, a waiter for a mutex looks again `LOOKS` times. The first is almost at once, for threads that take
 * turns tend to meet just before a release. The rest are further apart: each look takes the lock's cache line from the
 * holder, which must fetch it back to unlock, and between distant cores that takes longer than a short section does.
 */
export const LOOKS = 8;
const FIRST = 32;
const LATER = 256;

const spinToSwap = compiled?.spinToSwap as Spinning['spinToSwap'];

/** Repeats a mutex's fast path for a moment, and tells whether that took it. Only for an address in the home memory. */
export function spinToTake(address: number, thread: number): boolean {
  return spinToSwap(address, thread, LOOKS, FIRST, LATER) !== 0;
}
