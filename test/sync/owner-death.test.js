import { Mutex } from 'chestlock/sync';
import { Piscina } from 'piscina';
import { afterEach, describe, expect, test } from 'vitest';
import { runScript } from './fixtures/run-script.js';
import { codeOf, killAll, open, sharedWords, spawn } from './fixtures/spawn.js';

afterEach(killAll);

const isLinux = process.platform === 'linux';
const ownerDied = { code: 'ERR_OWNER_DIED' };

function holdForEver({ Mutex, reach, hang }, handle) {
  Mutex.from(handle).lock();
  hang(reach('holding'));
}

async function orphan(options) {
  const mutex = new Mutex({ name: 'ledger', ...options });
  const owner = spawn(({ Mutex }, handle) => Mutex.from(handle).lock(), mutex.handle);
  await owner.result;
  return { mutex, threadId: owner.threadId };
}

describe.each([
  ['adaptive', 'wasm'],
  ['adaptive', 'atomics'],
  ['fair', 'wasm'],
  ['spin', 'atomics'],
])('under %s on %s', (policy, backend) => {
  test('blocking and async waiters learn that the owner was terminated, and hold nothing', async () => {
    const mutex = new Mutex({ name: 'ledger', policy, backend });
    const owner = spawn(holdForEver, mutex.handle);
    await owner.reached('holding');
    const waiters = [1, 2].map(() =>
      spawn(({ Mutex, reportWaiting, errorOf }, handle) => {
        const mutex = Mutex.from(handle);
        reportWaiting();
        return { ...errorOf(() => mutex.lock()), isHeld: mutex.isHeld };
      }, mutex.handle),
    );
    await Promise.all(waiters.map((waiter) => waiter.reached('waiting')));
    const task = mutex.lockAsync().catch((error) => error);
    await owner.kill();
    const expected = {
      ...ownerDied,
      message: expect.stringContaining(`thread ${owner.threadId} ended while holding Mutex "ledger"`),
    };
    expect(await task).toMatchObject(expected);
    for (const { result } of waiters) expect(await result).toEqual({ ...expected, isHeld: false });
    expect(await mutex.withLockAsync(() => 'held', { recover() {} })).toBe('held');
    expect(mutex.tryLock()).toBe(true);
  });

  test('a thread that dies while waiting, or as it wakes, is not taken for an owner and strands nobody', async () => {
    const mutex = new Mutex({ policy, backend });
    const gate = sharedWords();
    mutex.tryLock();
    const wait = ({ Mutex, reportWaiting }, handle) => {
      reportWaiting();
      return Mutex.from(handle).withLock(() => 'held');
    };
    const killed = spawn(wait, mutex.handle);
    await killed.reached('waiting');
    const woken = spawn(
      ({ Mutex, replaceEnvironment, reach, awaitGate }, { handle, gate }) => {
        const dieAfter = (wait) => process.exit(void wait(reach('waiting')));
        replaceEnvironment({
          spinRounds: 0,
          sleep: ({ words, at, value }) => dieAfter(() => Atomics.wait(words, at, value, 500)),
          pause: () => dieAfter(() => awaitGate(gate)),
        });
        Mutex.from(handle).lock();
      },
      { handle: mutex.handle, gate },
    );
    await woken.reached('waiting');
    const survivor = spawn(wait, mutex.handle);
    await survivor.reached('waiting');
    await killed.kill();
    mutex.unlock();
    open(gate);
    expect(await survivor.result).toBe('held');
    await woken.result;
    await mutex.withLockAsync(() => {});
  });
});

test.each(['adaptive', 'fair'])(
  'under %s, a death at each step of a contended unlock strands nobody',
  async (policy) => {
    const outcomes = [];
    for (let step = 1, isPastEnd = false; !isPastEnd; step++) {
      const mutex = new Mutex({ policy, backend: 'atomics' });
      const gate = sharedWords();
      const owner = spawn(
        ({ Mutex, reach, awaitGate, dieAtStep }, { handle, gate, step }) => {
          const mutex = Mutex.from(handle);
          mutex.lock();
          reach('holding');
          awaitGate(gate);
          dieAtStep(step);
          mutex.unlock();
          return true;
        },
        { handle: mutex.handle, gate, step },
      );
      const waiter = await owner.reached('holding').then(() =>
        spawn(({ Mutex, reportWaiting, replaceEnvironment }, handle) => {
          let outcome = 'clean';
          // A claim adds steps to the unlock, and would come or not with the load on the machine.
          replaceEnvironment({ starvedMs: Number.POSITIVE_INFINITY });
          reportWaiting();
          return Mutex.from(handle).withLock(() => outcome, { recover: () => (outcome = 'recovered') });
        }, mutex.handle),
      );
      await waiter.reached('waiting');
      open(gate);
      isPastEnd = await owner.result;
      outcomes.push(await waiter.result);
    }
    // Two clean ends mean that at least one death came between the release and its notify.
    expect(outcomes.join(' ')).toMatch(/^(recovered )+(clean )+clean$/);
  },
);

test('a crash counts as a death', async () => {
  const mutex = new Mutex();
  const crash = spawn(({ Mutex }, handle) => JSON.parse(Mutex.from(handle).lock()), mutex.handle);
  await expect(crash.result).rejects.toThrow(/JSON/);
  await expect(mutex.lockAsync()).rejects.toMatchObject(ownerDied);
});

test('every form throws until one recovers, which runs once and holding the lock', async () => {
  const { mutex, threadId } = await orphan({ blockMainThread: true });
  for (const take of [() => mutex.tryLock(), () => mutex.lock(), () => mutex.withLock(() => {}), () => mutex.guard()]) {
    expect(codeOf(take)).toBe('ERR_OWNER_DIED');
  }
  const repairs = [];
  const recover = (death) => repairs.push({ ...death, isHeld: mutex.isHeld });
  mutex.withLock(() => {}, { recover });
  mutex.withLock(() => {}, { recover });
  expect(repairs).toEqual([{ name: 'ledger', threadId, isHeld: true }]);
});

test('a repair that throws, is async in a blocking call, or dies leaves the lock in need of one', async () => {
  const { mutex, threadId } = await orphan();
  expect(() => mutex.tryLock({ recover: () => JSON.parse('{') })).toThrow(SyntaxError);
  expect(codeOf(() => mutex.tryLock({ async recover() {} }))).toBe('ERR_ASYNC_CALLBACK');
  await expect(mutex.lockAsync({ recover: () => Promise.reject(new Error('no')) })).rejects.toThrow('no');
  expect(() => mutex.tryLock()).toThrow(`thread ${threadId} ended`);
  const repairer = spawn(
    ({ Mutex }, handle) => Mutex.from(handle).lock({ recover: () => process.exit() }),
    mutex.handle,
  );
  await repairer.result;
  expect(() => mutex.tryLock()).toThrow(`thread ${repairer.threadId} ended`);
});

test('a repair that unlocks and then throws leaves the same death behind', async () => {
  const { mutex, threadId } = await orphan();
  expect(() => mutex.tryLock({ recover: () => JSON.parse(mutex.unlock()) })).toThrow(SyntaxError);
  expect(() => mutex.tryLock()).toThrow(`thread ${threadId} ended`);
});

test('a call repairs with the recover that it was given, though its options change while it waits', async () => {
  const mutex = new Mutex();
  const holder = spawn(holdForEver, mutex.handle);
  await holder.reached('holding');
  let repairs = 0;
  const options = { recover: () => repairs++ };
  const taking = mutex.lockAsync(options);
  options.recover = undefined;
  await holder.kill();
  await taking;
  expect(repairs).toBe(1);
});

test("a worker's own workers die with it, even where the kernel cannot be asked", async () => {
  const mutex = new Mutex();
  const parent = spawn(
    async ({ spawn, reach }, { job, handle }) => {
      await spawn(job, handle).reached('holding');
      reach('holding');
    },
    { job: String(holdForEver), handle: mutex.handle },
  );
  await parent.reached('holding');
  await parent.kill();
  const seen = await spawn(({ Mutex, replaceEnvironment, errorOf }, handle) => {
    replaceEnvironment({ hasEnded: (thread, table) => table.hasEnded(thread, false) });
    return errorOf(() => Mutex.from(handle).tryLock());
  }, mutex.handle).result;
  expect(seen).toMatchObject(ownerDied);
});

test("aborting a task in a user's piscina pool is a death", async () => {
  const pool = new Piscina({ filename: new URL('./fixtures/piscina-task.js', import.meta.url).href, maxThreads: 1 });
  const mutex = new Mutex();
  const holding = sharedWords();
  const controller = new AbortController();
  const task = pool.run({ handle: mutex.handle, holding }, { signal: controller.signal }).catch(({ name }) => name);
  await Atomics.waitAsync(holding, 0, 0).value;
  controller.abort();
  await expect(mutex.lockAsync()).rejects.toMatchObject(ownerDied);
  expect(await task).toBe('AbortError');
  await pool.destroy();
});

test.runIf(isLinux)("a parent that is blocked on its worker's lock still learns of the death", async () => {
  const seen = await spawn(async ({ Mutex, spawn, errorOf }, job) => {
    const mutex = new Mutex();
    const owner = spawn(job, mutex.handle);
    await owner.reached('holding');
    owner.kill();
    return errorOf(() => mutex.lock());
  }, String(holdForEver)).result;
  expect(seen).toMatchObject(ownerDied);
});

test.runIf(isLinux)('fake timers do not hide that death from it', async () => {
  const seen = await spawn(async ({ Mutex, spawn, errorOf }, job) => {
    const mutex = new Mutex();
    const owner = spawn(job, mutex.handle);
    await owner.reached('holding');
    Date.now = () => 1;
    process.hrtime = () => [1, 0];
    mutex.tryLock();
    owner.kill();
    return errorOf(() => mutex.lock({ timeoutMs: 20_000 }));
  }, String(holdForEver)).result;
  expect(seen).toMatchObject(ownerDied);
});

test('a worker started before the import shares locks both ways', async () => {
  const code = isLinux ? 'ERR_OWNER_DIED' : 'ERR_LOCK_TIMEOUT';
  expect(await runScript('early-worker.js')).toEqual({
    backends: ['atomics', 'wasm'],
    whileHeld: [false, false],
    afterDeath: [code, code],
  });
});
