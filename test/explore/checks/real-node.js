// Runs the programs of `fixtures/loop-programs.js` on Node itself, with random delays between their callbacks.
import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { isMainThread, MessageChannel, parentPort, Worker, workerData } from 'node:worker_threads';
import { createRandom } from '../../../dist/lib/random.js';
import { cells } from '../fixtures/cells.js';
import { allActionsOf, createLogs, loggerOf, outcomeOf, runActions } from '../fixtures/loop-programs.js';

/** One thread's part. It ends once every action of the program has been logged, and tells whether the run counts. */
function playReally({ program, port, words, logs, thread, seed }) {
  const random = createRandom(seed, thread);
  const log = loggerOf(logs[thread]);
  // The explorer assumes that a task sets its timers within 1 ms. A run in which one was preempted is left out.
  let firstTimerMs;
  let isSlow = false;
  const onTimer = () => {
    firstTimerMs ??= performance.now();
    isSlow ||= performance.now() - firstTimerMs >= 0.9;
  };
  const beLate = () => Atomics.wait(cells(), 0, 0, random.pick([0, 0, 0, 1, 3, 6]));
  const all = allActionsOf(program);
  const tasks = all.filter(({ kind }) => ['timer', 'immediate', 'io', 'send'].includes(kind));
  const onCallback = (entry) => {
    if (tasks.some(({ id }) => id === entry)) {
      beLate();
      firstTimerMs = undefined;
    }
    log(entry);
    Atomics.add(words, 1, 1);
  };
  return new Promise((resolve) => {
    setImmediate(() => {
      runActions(program[thread], {
        port,
        words,
        onTimer,
        log: onCallback,
        io: (callback) => void stat('.').then(callback),
      });
      const poll = setInterval(() => {
        if (Atomics.load(words, 1) < all.length) return;
        clearInterval(poll);
        port.removeAllListeners();
        resolve(!isSlow);
      }, 7);
    });
  });
}

if (!isMainThread && workerData === import.meta.url) {
  parentPort.on('message', async (job) => parentPort.postMessage(await playReally(job)));
}

/** Gives `work` a function that runs a program so many times on two workers, and gives its distinct outcomes. */
export async function withRealNode(work) {
  const workers = [0, 1].map(() => new Worker(new URL(import.meta.url), { workerData: import.meta.url }));
  async function outcomesOf(program, runs) {
    const outcomes = new Set();
    for (let seed = 0; seed < runs; seed++) {
      const ports = Object.values(new MessageChannel());
      const shared = { words: cells(2), logs: createLogs(), program, seed };
      const ends = workers.map((worker, thread) => {
        worker.postMessage({ ...shared, thread, port: ports[thread] }, [ports[thread]]);
        return once(worker, 'message', { signal: AbortSignal.timeout(30_000) });
      });
      if ((await Promise.all(ends)).every(([counts]) => counts)) outcomes.add(outcomeOf(shared.logs));
    }
    return [...outcomes];
  }
  try {
    return await work(outcomesOf);
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
