// Two threads take two locks in opposite orders.
import { defineScenario } from 'chestlock/explore';
import { Mutex } from 'chestlock/sync';

function takeBoth(outer, inner) {
  Mutex.from(outer).withLock(() => {
    Mutex.from(inner).withLock(() => {});
  });
}

export default defineScenario({
  setup: ({ mended = false } = {}) => ({ mended, a: new Mutex().handle, b: new Mutex().handle }),
  threads: {
    forward: ({ a, b }) => takeBoth(a, b),
    backward: ({ mended, a, b }) => (mended ? takeBoth(a, b) : takeBoth(b, a)),
  },
});
