// Reported bugs of unmodified packages. No scenario forces an order: each lets its work take any time.
import { Mutex as MutexBefore } from 'async-mutex-0.3.2';
import { Mutex as MutexAfter } from 'async-mutex-0.4.0';
import { anyTime, explore } from 'chestlock/explore';
import fastqBefore from 'fastq-1.20.1';
import fastqAfter from 'fastq-1.20.2';
import QueueBefore from 'p-queue-7.3.0';
import QueueAfter from 'p-queue-7.3.3';
import { describe, expect, test } from 'vitest';

async function abortingAJob(Queue) {
  const queue = new Queue({ concurrency: 1 });
  const controller = new AbortController();
  const jobs = [
    queue.add(() => anyTime('first')),
    queue.add(() => anyTime('second'), { signal: controller.signal }).catch(() => {}),
    queue.add(() => anyTime('third')),
  ];
  await anyTime('abort');
  controller.abort();
  await Promise.all(jobs);
}

async function waitingForUnlock(Mutex) {
  const mutex = new Mutex();
  let holders = 0;
  const hold = async (name) => {
    await anyTime(`${name} arrives`);
    await mutex.runExclusive(async () => {
      holders++;
      await anyTime(`${name} works`);
      holders--;
    });
  };
  const watch = async () => {
    await anyTime('watcher arrives');
    await mutex.waitForUnlock();
    expect(holders, 'holders when waitForUnlock resolved').toBe(0);
  };
  await Promise.all([hold('ada'), hold('bo'), watch()]);
}

async function abortingAQueue(fastq) {
  let running = 0;
  const queue = fastq(async (name, done) => {
    expect(++running, 'jobs at once').toBe(1);
    await anyTime(`${name} works`);
    running--;
    done();
  }, 1);
  const push = async (name) => {
    await anyTime(`${name} arrives`);
    queue.push(name, () => {});
  };
  await Promise.all([push('ada'), push('bo'), push('cy'), anyTime('abort').then(() => queue.abort())]);
}

describe.each([
  ['p-queue', abortingAJob, QueueBefore, QueueAfter, { kind: 'deadlock' }],
  ['async-mutex', waitingForUnlock, MutexBefore, MutexAfter, { message: expect.stringContaining('waitForUnlock') }],
  ['fastq', abortingAQueue, fastqBefore, fastqAfter, { message: expect.stringContaining('jobs at once') }],
])('%s', (_, scenario, before, after, failure) => {
  test('the bug is found, and replays', async () => {
    const outcome = await explore(() => scenario(before));
    expect(outcome).toMatchObject({ status: 'failed', failure });
    const again = await explore(() => scenario(before), { replay: outcome.failure.replay });
    expect(again.failure.trace).toBe(outcome.failure.trace);
  });

  test('the mended release passes every schedule', async () => {
    expect(await explore(() => scenario(after))).toMatchObject({ status: 'passed', complete: true });
  });
});
