import type { Failure } from '../../explore/index.js';
import type { Hint } from '../protocol.js';
import { titleOf } from './failure-title.js';
import { entryOf } from './moves.js';
import type { RemoteStepper } from './remote-stepper.js';

/** The failure that each stepper's last hint led to. */
const lastFailures = new WeakMap<RemoteStepper, Failure>();

/** Whoever follows a hint is led on to the same failure, which a new sample might miss. */
async function failureAfter(stepper: RemoteStepper, steps: readonly string[]): Promise<Failure | undefined> {
  const last = lastFailures.get(stepper);
  const isOnTheWay = (entry: string, at: number): boolean =>
    last?.steps[at] !== undefined && entryOf(last.steps[at]) === entry;
  if (last && steps.every(isOnTheWay)) return last;
  const failure = await stepper.call('failureAfter', steps);
  if (failure) lastFailures.set(stepper, failure);
  return failure;
}

/**
 * The next step towards a failure, from the latest position from which one is found. `stops` are the numbers of steps
 * at the person's positions so far, the present one last.
 */
export async function findHint(
  stepper: RemoteStepper,
  steps: readonly string[],
  stops: readonly number[],
): Promise<Hint | undefined> {
  async function hintAt(keptSteps: number): Promise<Hint | undefined> {
    const failure = await failureAfter(stepper, steps.slice(0, keptSteps));
    const next = failure?.steps[keptSteps];
    return next && { title: titleOf(failure), keptSteps, thread: next.thread, entry: entryOf(next) };
  }

  const here = await hintAt(steps.length);
  let best = here ?? (steps.length > 0 ? await hintAt(0) : undefined);
  if (here || !best) return best;
  // What can be reached from a position can be reached from every earlier one, so halving finds the last chance.
  for (let [low, high] = [0, stops.length - 1]; high - low > 1; ) {
    const middle = (low + high) >> 1;
    const hint = await hintAt(stops[middle] as number);
    if (hint) [low, best] = [middle, hint];
    else high = middle;
  }
  return best;
}
