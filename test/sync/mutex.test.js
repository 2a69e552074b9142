import { Barrier, LockError, Mutex } from 'chestlock/sync';
import { afterEach, describe, expect, test } from 'vitest';
import { codeOf, killAll, open, sharedWords, spawn, spawnMany } from './fixtures/spawn.js';

afterEach(killAll);

const POLICIES = ['adaptive', 'fair', 'spin'];

describe.each(POLICIES)('under %s', (policy) => {
  test.each([
    ['wasm', ['wasm']],
    ['atomics', ['atomics']],
    ['both back ends at once', ['wasm', 'atomics']],
  ])('threads exclude each other and lose no wake-up on %s', async (_, backends) => {
    const mutex = new Mutex({ policy });
    const words = sharedWords(2);
    const used = await spawnMany(
      4,
      ({ Mutex, Barrier, stopRechecks }, { handle, start, words, backends, index }) => {
        const mutex = Mutex.from(handle, { backend: backends[index % backends.length] });
        stopRechecks();
        Barrier.from(start).wait();
        for (let round = 0; round < 3000; round++) {
          mutex.lock();
          const count = words[0];
          // Now and then, sleep inside, so that others queue up even on one core.
          if (round % 200 === 0) Atomics.wait(words, 1, 0, 0.3);
          words[0] = count + 1;
          mutex.unlock();
        }
        return mutex.backend;
      },
      { handle: mutex.handle, start: new Barrier({ parties: 4 }).handle, words, backends },
    );
    expect(words[0]).toBe(12_000);
    expect(new Set(used)).toEqual(new Set(backends));
  });

  test('blocking, async, timed and trying callers share one lock, and those that give up strand nobody', async () => {
    const mutex = new Mutex({ policy });
    const words = sharedWords(2);
    const counts = await spawnMany(
      5,
      async ({ Mutex, Barrier, stopRechecks }, { handle, start, words, index }) => {
        const mutex = Mutex.from(handle);
        const take = [
          () => mutex.lock(),
          () => mutex.lock(),
          () => mutex.lock({ timeoutMs: 1.2 }),
          () => mutex.lockAsync({ timeoutMs: 3 }),
          () => mutex.tryLock(),
        ][index];
        stopRechecks();
        Barrier.from(start).wait();
        let taken = 0;
        for (let round = 0; round < 400; round++) {
          try {
            if ((await take()) === false) continue;
          } catch (error) {
            if (error.code === 'ERR_LOCK_TIMEOUT') continue;
            throw error;
          }
          const count = words[0];
          if (round % 10 === 0) Atomics.wait(words, 1, 0, 0.5);
          words[0] = count + 1;
          mutex.unlock();
          taken++;
        }
        return taken;
      },
      { handle: mutex.handle, start: new Barrier({ parties: 5 }).handle, words },
    );
    expect(words[0]).toBe(counts.reduce((sum, count) => sum + count));
    expect(mutex.tryLock()).toBe(true);
  });

  test("another thread's lock times out, refuses tryLock and cannot be unlocked", async () => {
    const mutex = new Mutex({ name: 'ledger', policy });
    mutex.tryLock();
    const seen = await spawn(({ Mutex, errorOf }, handle) => {
      const mutex = Mutex.from(handle);
      return [
        errorOf(() => mutex.lock({ timeoutMs: 5 })),
        errorOf(() => mutex.unlock()),
        mutex.tryLock(),
        mutex.isHeld,
      ];
    }, mutex.handle).result;
    expect(seen).toEqual([
      { code: 'ERR_LOCK_TIMEOUT', message: 'gave up waiting for Mutex "ledger" after 5 ms: the main thread holds it' },
      { code: 'ERR_NOT_OWNER', message: expect.stringContaining('Mutex "ledger": the main thread holds it') },
      false,
      false,
    ]);
    mutex.unlock();
    expect(mutex.tryLock()).toBe(true);
  });
});

test('fair serves waiters in order, past one that gave up and one that died, and nobody overtakes them', async () => {
  const mutex = new Mutex({ policy: 'fair' });
  const order = sharedWords(8);
  const gate = sharedWords();
  mutex.tryLock();
  const waiters = [];
  for (const id of [1, 2, 3, 4, 5, 6]) {
    const waiter = spawn(
      ({ Mutex, reportWaiting, errorOf, awaitGate }, { handle, order, id, gate }) => {
        const mutex = Mutex.from(handle);
        reportWaiting();
        if (id === 2) return errorOf(() => mutex.lock({ timeoutMs: 100 })).code;
        return mutex.withLock(() => {
          order[++order[0]] = id;
          awaitGate(gate);
        });
      },
      { handle: mutex.handle, order, id, gate },
    );
    await waiter.reached('waiting');
    waiters.push(waiter);
  }
  expect(await waiters[1].result).toBe('ERR_LOCK_TIMEOUT');
  await waiters[3].kill();
  mutex.unlock();
  expect(mutex.tryLock()).toBe(false);
  open(gate);
  await Promise.all(waiters.map(({ result }) => result));
  expect([...order.subarray(1, 1 + order[0])]).toEqual([1, 3, 5, 6]);
});

test.each([
  { waitedMs: 5, keptMs: 1, lapsedMs: 3 },
  { waitedMs: 60, keptMs: 14, lapsedMs: 16 },
  { waitedMs: 60_000, keptMs: 49, lapsedMs: 51 },
])('adaptive keeps a released lock for $keptMs ms for one who has waited $waitedMs ms', async (times) => {
  const mutex = new Mutex();
  const [clock, gate] = [sharedWords(), sharedWords()];
  // Both threads read a clock that the test moves, and the starved one stands still once it has claimed the lock.
  const hog = spawn(
    ({ Mutex, replaceEnvironment, reach, awaitGate }, { handle, clock, gate, waitedMs, keptMs, lapsedMs }) => {
      replaceEnvironment({ now: () => clock[0] });
      const mutex = Mutex.from(handle);
      mutex.lock();
      reach('holding');
      awaitGate(gate);
      mutex.unlock();
      clock[0] = waitedMs + keptMs;
      const overtook = mutex.tryLock();
      clock[0] = waitedMs + lapsedMs;
      return { overtook, tookLater: mutex.tryLock() };
    },
    { handle: mutex.handle, clock, gate, ...times },
  );
  await hog.reached('holding');
  await spawn(
    ({ Mutex, replaceEnvironment, reach, hang }, { handle, clock, waitedMs }) => {
      replaceEnvironment({
        now: () => clock[0],
        sleep() {
          if (clock[0] === 0) clock[0] = waitedMs;
          else hang(reach('starved'));
        },
      });
      Mutex.from(handle).lock();
    },
    { handle: mutex.handle, clock, ...times },
  ).reached('starved');
  open(gate);
  expect(await hog.result).toEqual({ overtook: false, tookLater: true });
});

test('blocking calls on the main thread throw even when the lock is free, unless the caller opts in', () => {
  const mutex = new Mutex();
  expect(() => mutex.lock()).toThrow(/use lockAsync\(\)/);
  expect(() => mutex.withLock(() => {})).toThrow(/use withLockAsync\(\)/);
  expect(codeOf(() => mutex.guard())).toBe('ERR_BLOCKS_MAIN_THREAD');
  expect(mutex.withLock(() => 7, { blockMainThread: true })).toBe(7);
  expect(Mutex.from(mutex.handle, { blockMainThread: true }).withLock(() => mutex.isHeld)).toBe(true);
});

describe.each(['wasm', 'atomics'])('in one thread on %s', (backend) => {
  const create = () => new Mutex({ name: 'ledger', backend, blockMainThread: true });

  test('relocking and unlocking a free lock throw, and change nothing', () => {
    const mutex = create();
    expect(() => mutex.unlock()).toThrow(LockError);
    mutex.lock();
    expect(codeOf(() => mutex.lock())).toBe('ERR_DEADLOCK');
    expect(codeOf(() => mutex.lock({ timeoutMs: 10 }))).toBe('ERR_DEADLOCK');
    expect(mutex.tryLock()).toBe(false);
    mutex.unlock();
    expect(codeOf(() => mutex.unlock())).toBe('ERR_NOT_OWNER');
  });

  test('withLock releases after a throw, and refuses a promise', () => {
    const mutex = create();
    expect(() => mutex.withLock(() => JSON.parse('{'))).toThrow(SyntaxError);
    expect(codeOf(() => mutex.withLock(async () => JSON.parse('{')))).toBe('ERR_ASYNC_CALLBACK');
    expect(mutex.isHeld).toBe(false);
  });

  test('a guard releases once', async () => {
    const mutex = create();
    const guard = mutex.guard();
    guard[Symbol.dispose]();
    const later = await mutex.guardAsync();
    guard.release();
    expect(mutex.isHeld).toBe(true);
    later[Symbol.dispose]();
    expect(mutex.isHeld).toBe(false);
  });
});

test("mutexes live side by side in the caller's buffer, and touch nothing else", async () => {
  const buffer = new SharedArrayBuffer(4 + 2 * Mutex.BYTES + 3);
  const [first, second] = [4, 4 + Mutex.BYTES].map((byteOffset) => new Mutex({ buffer, byteOffset }));
  expect([first.tryLock(), first.backend]).toEqual([true, 'atomics']);
  const taken = await spawn(
    ({ Mutex }, { buffer, handle }) => [new Mutex({ buffer, byteOffset: 4 }).tryLock(), Mutex.from(handle).tryLock()],
    { buffer, handle: second.handle },
  ).result;
  expect(taken).toEqual([false, true]);
  const bytes = [...new Uint8Array(buffer)];
  expect([...bytes.slice(0, 4), ...bytes.slice(-3)]).toEqual(Array(7).fill(0));
});

test.each([
  [() => new Mutex({ policy: 'kind' }), /policy must be one of adaptive, fair, spin/],
  [() => new Mutex({ backend: 'c' }), /backend/],
  [() => new Mutex({ nmae: 'x' }), /unknown key "nmae"/],
  [() => new Mutex({ name: 7 }), /name must be a string/],
  [() => new Mutex('ledger'), /must be an object/],
  [() => new Mutex({ buffer: new ArrayBuffer(64) }), /SharedArrayBuffer/],
  [() => new Mutex({ buffer: new SharedArrayBuffer(64), byteOffset: 2 }), /multiple of 4/],
  [() => new Mutex({ buffer: new SharedArrayBuffer(64), byteOffset: 36 }), /needs 32 bytes/],
  [() => new Mutex().tryLock({ timeout: 5 }), /unknown key "timeout"/],
  [() => new Mutex().tryLock({ timeoutMs: Number.NaN }), /timeoutMs/],
  [() => new Mutex().tryLock({ recover: true }), /recover must be a function/],
  [() => new Mutex().tryLock({ signal: {} }), /AbortSignal/],
  [() => Mutex.from(undefined), /needs the .handle of a Mutex/],
  [() => Mutex.from(new Mutex()), /not the object itself/],
  [() => Mutex.from({ lock: new Mutex() }), /not {"lock":/],
  [() => Mutex.from(new Barrier({ parties: 1 }).handle), /not that of a Barrier/],
  [() => Mutex.from(JSON.parse(JSON.stringify(new Mutex().handle))), /not as JSON/],
])('bad input is refused: %#', (action, message) => {
  expect(action).toThrow(message);
  expect(action).toThrow(expect.objectContaining({ name: 'InputError' }));
});
