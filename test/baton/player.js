// A long-lived thread that joins a seeded baton for each job that it is sent.
import { parentPort } from 'node:worker_threads';
import { Mutex } from 'chestlock/sync';
import { joinBaton } from '../../dist/lib/baton/seeded.js';
import { replaceEnvironment } from '../../dist/lib/sync/environment.js';

const { load } = Atomics;

/** Appends the seat's number to a shared log, whose first word is its length. */
function sign(log, seat) {
  log[++log[0]] = seat;
}

const jobs = {
  async race({ seat, log, words }, baton) {
    for (let round = 0; round < 50; round++) {
      const seen = words[0];
      baton.point();
      words[0] = seen + 1;
      sign(log, seat);
      await null;
    }
  },
  lock({ seat, log, words, lock }, baton) {
    for (let round = 0; round < 50; round++) {
      Mutex.from(lock).withLock(() => {
        const seen = words[0];
        baton.point();
        words[0] = seen + 1;
        sign(log, seat);
      });
    }
  },
  sleep({ words }, baton) {
    return [Atomics.wait(words, 0, 0, 3_600_000), baton.now() >= 3_600_000];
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
  const baton = joinBaton(job.handle, job.seat, [job.words.buffer, job.lock.buffer]);
  const restore = replaceEnvironment({ now: () => baton.now(), spinRounds: 0, detectDeadlocks: false });
  const result = await jobs[job.name](job, baton);
  restore();
  baton.leave();
  parentPort.postMessage({ result, isRestored: Atomics.load === load });
});
