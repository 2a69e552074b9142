// A worker that loads modules as the explorer does, and calls each one's default export on shared memory.
import { parentPort, workerData } from 'node:worker_threads';
import 'comlink';
import { installInstrumentation, loadDefaultExport } from '../../../dist/lib/explore/internal.js';
import { record, settle } from './recorder.js';

const { hrefs, instrumented } = workerData;
if (instrumented) await installInstrumentation();
const results = {};
for (const [name, href] of Object.entries(hrefs)) {
  const loaded = await settle(() => loadDefaultExport('scenario', href));
  const v = new Int32Array(new SharedArrayBuffer(16));
  results[name] = loaded.thrown ? loaded : await record(() => loaded.value(v));
}
parentPort.postMessage(results);
