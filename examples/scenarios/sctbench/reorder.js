import assert from 'node:assert/strict';
import { defineScenario } from 'chestlock/explore';
import { Mutex } from 'chestlock/sync';
import { atomicCells } from './cells.js';

/** Mended, the pair is written and read under a lock. */
const together = ({ mended, lock }, body) => (mended ? Mutex.from(lock).withLock(body) : body());

function write(state) {
  together(state, () => {
    Atomics.store(state.a, 0, 1);
    Atomics.store(state.b, 0, -1);
  });
}

/** Writers set `a` and then `b`, and a checker expects both unset or both set. One finished writer hides the bug. */
export function reorder(writers) {
  return defineScenario({
    setup: ({ mended = false } = {}) => ({ mended, lock: new Mutex().handle, a: atomicCells(0), b: atomicCells(0) }),
    threads: {
      ...Object.fromEntries(Array.from({ length: writers }, (_, index) => [`writer${index + 1}`, write])),
      checker(state) {
        const holds = (a, b) => Atomics.load(state.a, 0) === a && Atomics.load(state.b, 0) === b;
        assert.ok(
          together(state, () => holds(0, 0) || holds(1, -1)),
          'only one of the pair is set',
        );
      },
    },
  });
}
