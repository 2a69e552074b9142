// What a scenario's code can tell the search. Outside a search, both do what ordinary code would expect.
import { invalidOption } from '../../errors.js';

/** @internal What answers them while a scenario's code runs. */
export interface ProbeListener {
  anyTime(label: string | undefined, settle: () => void): void;
  reach(label: string): void;
}

/** @internal A registered symbol, so that the probes of another copy of this package are heard too. */
export const PROBE_LISTENER = Symbol.for('chestlock.explore.probes');

function listener(): ProbeListener | undefined {
  return (Reflect.get(globalThis, PROBE_LISTENER) as (() => ProbeListener | undefined) | undefined)?.();
}

/**
 * Stands for I/O: it resolves in whichever later turn of the event loop the search likes. Traces show the label.
 * Outside a search it resolves in the next turn.
 *
 * @example
 * const database = { save: () => anyTime('save') };
 */
export function anyTime(label?: string): Promise<void> {
  if (label !== undefined && typeof label !== 'string')
    throw invalidOption('the label of anyTime()', 'a string', label);
  return new Promise((resolve) => {
    const search = listener();
    if (search) search.anyTime(label, resolve);
    else setImmediate(resolve);
  });
}

/**
 * Says that a schedule has come this far. A search fails if no schedule reaches a label that is in `mustReach`.
 *
 * @example
 * const enter = (readers: Int32Array) => {
 *   if (Atomics.add(readers, 0, 1) === 1) reach('two readers at once');
 * };
 */
export function reach(label: string): void {
  if (typeof label !== 'string') throw invalidOption('the label of reach()', 'a string', label);
  listener()?.reach(label);
}
