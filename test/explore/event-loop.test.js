// Which orders of one event loop the search tries: all that Node allows, and no other.
import { AsyncLocalStorage } from 'node:async_hooks';
import { createRequire } from 'node:module';
import { setTimeout as timersTimeout } from 'node:timers';
import { setImmediate as nextTurn, setInterval as rounds, scheduler, setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { anyTime, assertScenario, explore } from 'chestlock/explore';
import { expect, test } from 'vitest';
import { cells } from './fixtures/cells.js';

const workerThreads = createRequire(import.meta.url)('node:worker_threads');

/** The distinct orders in which a program logs. `log(word)` gives a callback that logs the word. */
async function ordersOf(program) {
  const logs = [];
  const outcome = await explore(
    () => {
      const words = [];
      logs.push(words);
      return program((word) => () => void words.push(word));
    },
    { search: 'exhaustive', maxPreemptions: Number.POSITIVE_INFINITY },
  );
  expect(outcome).toMatchObject({ status: 'passed', complete: true });
  return [...new Set(logs.map((words) => words.join(' ')))].sort();
}

test.each([
  [
    'ticks come before promise jobs, and both before any task',
    (log) => {
      setImmediate(log('immediate'));
      Promise.resolve().then(log('promise'));
      queueMicrotask(log('microtask'));
      process.nextTick(log('tick'));
    },
    ['tick promise microtask immediate'],
  ],
  [
    'a timer and an immediate come in either order',
    (log) => {
      setTimeout(log('timer'));
      setImmediate(log('immediate'));
    },
    ['immediate timer', 'timer immediate'],
  ],
  [
    'after I/O, the immediate comes first',
    async (log) => {
      await anyTime();
      setTimeout(log('timer'));
      setImmediate(log('immediate'));
    },
    ['immediate timer'],
  ],
  [
    'equal timers keep their order, and so do immediates',
    async (log) => {
      await Promise.all(['a', 'b', 'c'].map((word) => sleep(5).then(log(word))));
      for (const word of ['d', 'e']) setImmediate(log(word));
    },
    ['a b c d e'],
  ],
  [
    'timers that one task sets fire by their delays',
    (log) => {
      timersTimeout(log('slow'), 50);
      setTimeout(log('quick'), 10);
    },
    ['quick slow'],
  ],
  [
    'a timer that is set later may lose to a longer one, if the loop is late',
    (log) => {
      setTimeout(log('long'), 50);
      setTimeout(() => setTimeout(log('short'), 1), 1);
    },
    ['long short', 'short long'],
  ],
  [
    'two sleeps end after a timer of their sum that was set first, but may beat one that was set later',
    async (log) => {
      setTimeout(log('first'), 20);
      const slept = sleep(10).then(() => sleep(10));
      setTimeout(log('later'), 20);
      await slept.then(log('slept'));
    },
    ['first later slept', 'first slept later'],
  ],
  [
    'I/O may outlast any timer',
    (log) => {
      anyTime().then(log('io'));
      AbortSignal.timeout(60_000).addEventListener('abort', log('timeout'));
    },
    ['io', 'timeout io'],
  ],
  [
    'a timer that is cleared or keeps nothing alive does not fire',
    (log) => {
      clearTimeout(setTimeout(log('cleared')));
      clearImmediate(setImmediate(log('cleared')));
      setTimeout(log('unref'), 5).unref();
    },
    [''],
  ],
  [
    'intervals and the other promise forms work',
    async (log) => {
      let count = 0;
      for await (const word of rounds(10, 'round')) {
        log(word)();
        if (++count === 2) break;
      }
      log(await nextTurn('turn'))();
      log(await promisify(setTimeout)(1, 'promisified'))();
      await scheduler.wait(1).then(log('waited'));
    },
    ['round round turn promisified waited'],
  ],
  [
    'an abort ends a sleep, unless the sleep is over',
    async (log) => {
      const controller = new AbortController();
      anyTime().then(() => controller.abort());
      await sleep(10, undefined, { signal: controller.signal }).then(log('slept'), ({ name }) => log(name)());
    },
    ['AbortError', 'slept'],
  ],
  [
    'waitAsync is notified or times out',
    async (log) => {
      const words = cells();
      anyTime().then(() => Atomics.notify(words, 0));
      log(await Atomics.waitAsync(words, 0, 0, 10).value)();
    },
    ['ok', 'timed-out'],
  ],
  [
    'one port keeps its order, and two ports have none',
    (log) => {
      const [one, other] = [new MessageChannel(), new workerThreads.MessageChannel()];
      one.port2.on('message', (word) => log(word)());
      other.port2.onmessage = ({ data }) => log(data)();
      one.port1.postMessage('a');
      one.port1.postMessage('b');
      other.port1.postMessage('x');
    },
    ['a b x', 'a x b', 'x a b'],
  ],
  [
    "a message to the thread's own port comes within two rounds",
    async (log) => {
      const { port1, port2 } = new MessageChannel();
      port2.on('message', log('message'));
      port1.postMessage(1);
      for (const word of ['a', 'b']) await nextTurn().then(log(word));
    },
    ['a message b', 'message a b'],
  ],
  [
    "an interval's next round counts from before its callback",
    (log) => {
      let count = 0;
      const interval = setInterval(() => {
        log(`round${++count}`)();
        if (count === 2) return clearInterval(interval);
        Atomics.wait(cells(), 0, 0, 30);
        setTimeout(log('timer'), 5);
      }, 20);
    },
    ['round1 round2 timer'],
  ],
  [
    'a port closes after its messages',
    (log) => {
      const { port1, port2 } = new MessageChannel();
      for (const word of ['a', 'b']) port1.postMessage(word);
      port1.close();
      log(workerThreads.receiveMessageOnPort(port2).message)();
      port2.on('close', log('closed')).on('message', (word) => log(word)());
    },
    ['a b closed'],
  ],
  [
    "a port's close event waits for the immediates of its round",
    (log) => {
      const { port1, port2 } = new MessageChannel();
      port2.on('message', () => setImmediate(log('immediate'))).on('close', log('closed'));
      port1.postMessage(1);
      port1.close();
    },
    ['immediate closed'],
  ],
  [
    'a waitAsync does not time out between I/O and its immediate',
    async (log) => {
      Atomics.waitAsync(cells(), 0, 0, 5).value.then(log('timeout'));
      await anyTime().then(log('io'));
      setImmediate(log('immediate'));
    },
    ['io immediate timeout', 'timeout io immediate'],
  ],
  [
    'an immediate that keeps nothing alive runs if its round has begun',
    (log) => {
      setImmediate(() => setImmediate(log('next round')).unref());
      setImmediate(log('same round')).unref();
    },
    ['same round'],
  ],
  [
    'so does one that is set after I/O',
    (log) => anyTime().then(() => void setImmediate(log('immediate')).unref()),
    ['immediate'],
  ],
])('%s', async (_, program, orders) => {
  expect(await ordersOf(program)).toEqual(orders);
});

test('every clock is virtual, and they agree', async () => {
  const read = () => [
    performance.now(),
    Date.now(),
    new Date().setFullYear(2020),
    Number(process.hrtime.bigint()) / 1e6,
  ];
  const outcome = await explore(async () => {
    const before = read();
    await sleep(3_600_000);
    expect(read().map((time, at) => time - before[at])).toEqual(new Array(4).fill(3_600_000));
  });
  expect(outcome).toMatchObject({ status: 'passed', complete: true });
});

test('stamping many records takes no time, a busy wait ends, and the pass says what it took time to do', async () => {
  const scenario = () => {
    expect(new Set(Array.from({ length: 900 }, () => Date.now())).size).toBe(1);
    for (const endMs = Date.now() + 3_600_000; Date.now() < endMs; );
  };
  expect((await explore(scenario, { search: 'exhaustive' })).assumptions).toEqual([
    expect.stringContaining('Time passes only'),
  ]);
});

test("a port's listener gets a MessageEvent, in the context in which the port was made", async () => {
  const storage = new AsyncLocalStorage();
  const hear = (log) => {
    const { port1, port2 } = new MessageChannel();
    port2.onmessage = (event) =>
      log(`${storage.getStore()} ${event instanceof MessageEvent && !event.defaultPrevented}`)();
    port1.postMessage(1);
  };
  expect(await ordersOf((log) => storage.run('mine', hear, log))).toEqual(['mine true']);
});

test('a pass says if a close listener was added so late that it could have missed the event', async () => {
  const hearsClose = (isLate) => async () => {
    const { port1, port2 } = new MessageChannel();
    port1.close();
    if (isLate) await anyTime();
    await new Promise((resolve) => port2.once('close', resolve));
  };
  expect((await explore(hearsClose(false))).assumptions).toEqual([]);
  expect((await explore(hearsClose(true))).assumptions).toEqual([expect.stringContaining('close event')]);
});

test('a long run of stamped tasks takes little time', () =>
  assertScenario(
    async () => {
      const startMs = Date.now();
      for (let round = 0; round < 300; round++) await nextTurn().then(Date.now);
      expect(Date.now() - startMs).toBeLessThan(10);
    },
    { search: 'exhaustive' },
  ));
