import { Barrier, Mutex, RwLock } from 'chestlock/sync';
import { afterEach, expect, test } from 'vitest';
import { runScript } from './fixtures/run-script.js';
import { killAll, open, sharedWords, spawn, spawnMany } from './fixtures/spawn.js';

afterEach(killAll);

/** Each thread takes its own lock and then, once all have, its neighbour's. It is given only those two. */
async function closeRing(locks, { lastOptions, lastIsAsync, afterError } = {}) {
  const start = new Barrier({ parties: locks.length }).handle;
  const threads = locks.map(([own, ownSide], index) =>
    spawn(
      async ({ Mutex, RwLock, Barrier }, { own, ownSide, next, start, options, isAsync }) => {
        const open = (handle, side = 'write') =>
          handle.kind === 'Mutex' ? Mutex.from(handle) : RwLock.from(handle)[side];
        const guard = open(own, ownSide).guard();
        Barrier.from(start).wait();
        try {
          return await open(next)[isAsync ? 'withLockAsync' : 'withLock'](() => undefined, options);
        } catch ({ code, message }) {
          return { code, message };
        } finally {
          guard.release();
        }
      },
      {
        own: own.handle,
        ownSide,
        next: locks[(index + 1) % locks.length][0].handle,
        start,
        ...(index === locks.length - 1 && { options: lastOptions, isAsync: lastIsAsync }),
      },
    ),
  );
  await Promise.race(threads.map(({ result }) => result)).then(afterError);
  const errors = (await Promise.all(threads.map(({ result }) => result))).filter(Boolean);
  return { errors, ids: threads.map(({ threadId }) => threadId) };
}

test.each(['adaptive', 'fair', 'spin'])(
  'under %s, one thread of a cycle is told every thread and lock in it',
  async (policy) => {
    const { errors, ids } = await closeRing(['a', 'b', 'c'].map((name) => [new Mutex({ name, policy })]));
    const [a, b, c] = ids.map((id) => `thread ${id}`);
    const waits = [
      `${c} waits for Mutex "a", held by ${a}`,
      `${a} waits for Mutex "b", held by ${b}`,
      `${b} waits for Mutex "c", held by ${c}`,
    ];
    expect(errors).toEqual([{ code: 'ERR_DEADLOCK', message: `deadlock: ${waits.join('; ')}` }]);
  },
);

test.each(['write', 'read'])('a cycle through an RwLock held to %s is found', async (side) => {
  const { errors } = await closeRing([[new Mutex()], [new RwLock({ name: 'table' }), side]]);
  expect(errors).toEqual([{ code: 'ERR_DEADLOCK', message: expect.stringContaining('RwLock "table"') }]);
});

test('a cycle through a reader is found while another thread, which is in no cycle, reads too', async () => {
  const table = new RwLock();
  table.read.tryLock();
  const { errors } = await closeRing([[new Mutex()], [table, 'read']], { afterError: () => table.read.unlock() });
  expect(errors.map(({ code }) => code)).toEqual(['ERR_DEADLOCK']);
});

test('a task that waits to write makes no cycle when its thread blocks', async () => {
  const [table, mutex] = [new RwLock(), new Mutex()];
  const data = { table: table.handle, mutex: mutex.handle, gate: sharedWords() };
  table.read.tryLock();
  const reader = spawn(({ Mutex, RwLock, reach, awaitGate }, { table, mutex, gate }) => {
    return Mutex.from(mutex).withLock(() => {
      reach('holding');
      awaitGate(gate);
      return RwLock.from(table).read.withLock(() => 'read');
    });
  }, data);
  await reader.reached('holding');
  const writer = spawn(({ Mutex, RwLock, reportWaiting }, { table, mutex }) => {
    const task = RwLock.from(table).write.withLockAsync(() => 'wrote');
    reportWaiting();
    return Mutex.from(mutex).withLock(() => ({ task })).task;
  }, data);
  await writer.reached('waiting');
  open(data.gate);
  const read = await reader.result;
  table.read.unlock();
  expect([read, await writer.result]).toEqual(['read', 'wrote']);
});

test.each([false, true])('a cycle with a timed wait in it is no deadlock (async: %s)', async (lastIsAsync) => {
  const { errors } = await closeRing([[new Mutex()], [new Mutex()]], { lastOptions: { timeoutMs: 250 }, lastIsAsync });
  expect(errors.map(({ code }) => code)).toEqual(['ERR_LOCK_TIMEOUT']);
});

test('what a slow thread published earlier does not make a false cycle', async () => {
  const data = {
    a: new Mutex().handle,
    b: new Mutex().handle,
    start: new Barrier({ parties: 2 }).handle,
    gate: sharedWords(),
  };
  // This thread holds b, publishes that it waits for the other's a, and then stands still for a long time.
  const slow = spawn(({ Mutex, Barrier, replaceEnvironment, reach }, { a, b, start }) => {
    Barrier.from(start).wait();
    let sleeps = 0;
    const nap = new Int32Array(new SharedArrayBuffer(4));
    replaceEnvironment({
      sleep() {
        if (++sleeps === 3) reach('published');
        Atomics.wait(nap, 0, 0, sleeps === 3 ? 300 : 20);
      },
    });
    return Mutex.from(b).withLock(() => Mutex.from(a).withLock(() => 'held both'));
  }, data);
  const other = spawn(({ Mutex, Barrier, awaitGate }, { a, b, start, gate }) => {
    Mutex.from(a).withLock(() => {
      Barrier.from(start).wait();
      awaitGate(gate);
    });
    return Mutex.from(b).withLock(() => 'held b');
  }, data);
  await slow.reached('published');
  open(data.gate);
  expect([await slow.result, await other.result]).toEqual(['held both', 'held b']);
});

test('threads that keep swapping roles, with every look a recheck, see no deadlock', async () => {
  const handles = [new Mutex().handle, new Mutex().handle, new Mutex().handle];
  const rounds = await spawnMany(
    4,
    ({ Mutex, Barrier, replaceEnvironment }, { handles, start, index }) => {
      const locks = handles.map((handle) => Mutex.from(handle));
      const nap = new Int32Array(new SharedArrayBuffer(4));
      replaceEnvironment({
        now: () => performance.now() * 1000,
        sleep: ({ words, at, value }) => Atomics.wait(words, at, value, 0.02),
      });
      Barrier.from(start).wait();
      let round = 0;
      for (; round < 400; round++) {
        const [outer, inner] = locks.toSpliced((round + index) % 3, 1);
        outer.withLock(() => inner.withLock(() => Atomics.wait(nap, 0, 0, 0.05)));
      }
      return round;
    },
    { handles, start: new Barrier({ parties: 4 }).handle },
  );
  expect(rounds).toEqual([400, 400, 400, 400]);
});

test("a cycle is found through a thread that has let another home's locks be collected", async () => {
  expect(await runScript('collected-home.js', { nodeFlags: ['--expose-gc'] })).toBe('ERR_DEADLOCK');
});
