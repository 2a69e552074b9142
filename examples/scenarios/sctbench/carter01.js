// Each thread lets go of the outer lock and takes it again while it holds the inner one, which inverts their order.
import { defineScenario } from 'chestlock/explore';
import { Mutex } from 'chestlock/sync';

function visit(state) {
  const outer = Mutex.from(state.outer);
  const inner = Mutex.from(state.inner);
  outer.lock();
  inner.lock();
  outer.unlock();
  if (state.mended) inner.unlock();
  outer.lock();
  if (!state.mended) inner.unlock();
  outer.unlock();
}

export default defineScenario({
  setup: ({ mended = false } = {}) => ({ mended, outer: new Mutex().handle, inner: new Mutex().handle }),
  threads: { ada: visit, bo: visit },
});
