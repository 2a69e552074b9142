// The benchmark's scenario: three threads each add one to a counter, with a load and a compare-and-swap that may fail.
import { defineScenario } from '../../lib/explore/index.js';

function increment({ counter }: { counter: Int32Array }): void {
  for (;;) {
    const seen = Atomics.load(counter, 0);
    if (Atomics.compareExchange(counter, 0, seen, seen + 1) === seen) return;
  }
}

export default defineScenario({
  setup: () => ({ counter: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)) }),
  threads: { ada: increment, bo: increment, cy: increment },
  check({ counter }) {
    if (counter[0] !== 3) throw new Error(`the counter is ${counter[0]}`);
  },
});
