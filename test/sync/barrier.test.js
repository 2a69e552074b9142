import { Barrier } from 'chestlock/sync';
import { afterEach, expect, test } from 'vitest';
import { codeOf, killAll, sharedWords, spawn, spawnMany } from './fixtures/spawn.js';

afterEach(killAll);

test('round after round, nobody passes early and one party leads', async () => {
  const results = await spawnMany(
    4,
    async ({ Barrier, stopRechecks }, { handle, arrivals, index }) => {
      const barrier = Barrier.from(handle);
      const result = { led: 0, early: 0 };
      stopRechecks();
      for (let round = 1; round <= 500; round++) {
        Atomics.add(arrivals, 0, 1);
        if (await barrier[index === 0 ? 'waitAsync' : 'wait']()) result.led++;
        if (Atomics.load(arrivals, 0) < round * 4) result.early++;
      }
      return result;
    },
    { handle: new Barrier({ parties: 4 }).handle, arrivals: sharedWords() },
  );
  expect(results.map(({ early }) => early)).toEqual([0, 0, 0, 0]);
  expect(results.reduce((sum, { led }) => sum + led, 0)).toBe(500);
});

test('a party that gives up no longer counts, unless the round was completed first', async () => {
  const barrier = new Barrier({ parties: 2, blockMainThread: true });
  expect(codeOf(() => barrier.wait({ timeoutMs: 1 }))).toBe('ERR_LOCK_TIMEOUT');
  await expect(barrier.waitAsync({ signal: AbortSignal.timeout(1) })).rejects.toMatchObject({ name: 'TimeoutError' });
  expect(barrier.waiting).toBe(0);
  const controller = new AbortController();
  const first = barrier.waitAsync({ signal: controller.signal });
  expect(barrier.wait()).toBe(true);
  controller.abort();
  expect(await first).toBe(false);
});

test('a party that dies after arriving still counts', async () => {
  const barrier = new Barrier({ parties: 2 });
  const party = spawn(
    ({ Barrier, reportWaiting }, handle) => Barrier.from(handle).wait(reportWaiting()),
    barrier.handle,
  );
  await party.reached('waiting');
  await party.kill();
  expect(await barrier.waitAsync()).toBe(true);
});

test('the round counter wraps', async () => {
  const barrier = new Barrier({ parties: 1, blockMainThread: true });
  let led = 0;
  for (let round = 0; round < 2 ** 19 + 2; round++) led += barrier.wait();
  expect([led, barrier.waiting]).toEqual([2 ** 19 + 2, 0]);
});

test('bad input is refused', () => {
  expect(() => new Barrier({ parties: 0 })).toThrow('parties must be a whole number from 1 to 4096');
  expect(() => new Barrier({ parties: 1 }).wait()).toThrow('use waitAsync()');
});

test('a party that gives up once the number of its round has come round again passes, and takes no count', async () => {
  const barrier = new Barrier({ parties: 2, blockMainThread: true });
  const controller = new AbortController();
  const sleeper = barrier.waitAsync({ signal: controller.signal });
  // It sleeps through so many rounds of other parties that the word is as it began.
  barrier.wait();
  barrier.site.words[barrier.site.at] = 0;
  controller.abort();
  expect([await sleeper, barrier.waiting]).toEqual([false, 0]);
});
