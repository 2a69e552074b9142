// A worker that runs function bodies as they are, and then rewritten, so that a test can compare the two.
import { createRequire } from 'node:module';
import { inspect } from 'node:util';
import { parentPort, workerData } from 'node:worker_threads';
import { installInstrumentation, isTracked, trackedView } from '../../../dist/lib/explore/internal.js';
import { record, settle } from './recorder.js';

const require = createRequire(import.meta.url);

/** `v` is four 32-bit words, `b` is a `Buffer` of eight bytes, and `t` is `v` tracked. */
async function run(code, call) {
  const v = new Int32Array(new SharedArrayBuffer(16));
  const b = Buffer.from(new SharedArrayBuffer(8));
  v.set([10, 20, 30, 40]);
  b.write('abcdefgh');
  const { constructor: AsyncFunction } = async () => {};
  const body = new AsyncFunction('v', 'b', 't', 'require', code);
  const { value, thrown, log, changes } = await call(() => body(v, b, trackedView(v), require));
  return { behaviour: inspect({ value, thrown, v, b }, { depth: 5 }), thrown, log, changes };
}

const results = {};
for (const code of workerData) results[code] = { original: await run(code, settle) };
await installInstrumentation();
for (const code of workerData) {
  results[code].unobserved = await run(code, settle);
  results[code].observed = await run(code, (body) => record(body, (span) => isTracked(span.through)));
  results[code].stepwise = await run(code, (body) => record(body, () => true));
}
parentPort.postMessage(results);
