// A long-lived thread that joins a seeded schedule for each job that it is sent.
import { parentPort } from 'node:worker_threads';
import { Mutex } from 'chestlock/sync';
import { joinSchedule } from '../../dist/lib/runtime/internal.js';
import { replaceEnvironment } from '../../dist/lib/sync/internal.js';

const { load } = Atomics;

/** Appends the thread's number to a shared log, whose first word is its length. */
function sign(log, thread) {
  log[++log[0]] = thread;
}

const jobs = {
  async race({ thread, log, words }, schedule) {
    for (let round = 0; round < 50; round++) {
      const seen = words[0];
      schedule.point();
      words[0] = seen + 1;
      sign(log, thread);
      await null;
    }
  },
  lock({ thread, log, words, lock }, schedule) {
    for (let round = 0; round < 50; round++) {
      Mutex.from(lock).withLock(() => {
        const seen = words[0];
        schedule.point();
        words[0] = seen + 1;
        sign(log, thread);
      });
    }
  },
  sleep({ words }, schedule) {
    return [Atomics.wait(words, 0, 0, 3_600_000), schedule.now() >= 3_600_000];
  },
  raiseLate({ words }) {
    Atomics.wait(words, 0, 0, 1000);
    Atomics.store(words, 0, 1);
  },
  awaitFlag({ words }) {
    parentPort.postMessage('running');
    while (Atomics.load(words, 0) === 0) Atomics.wait(words, 0, 0);
  },
  hog() {
    parentPort.postMessage('running');
    for (;;);
  },
  spin({ words }) {
    parentPort.postMessage('running');
    while (Atomics.load(words, 0) === 0);
  },
};

parentPort.on('message', async (job) => {
  const schedule = joinSchedule(job.handle, job.thread, [job.words.buffer, job.lock.buffer]);
  const restore = replaceEnvironment({ now: () => schedule.now(), spinRounds: 0, detectDeadlocks: false });
  const result = await jobs[job.name](job, schedule);
  restore();
  schedule.leave();
  parentPort.postMessage({ result, isRestored: Atomics.load === load });
});
