// A function as the scenario: it runs in the test's own thread, and must leave no trace there.
import { createHook } from 'node:async_hooks';
import { execFile, spawn } from 'node:child_process';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { promisify } from 'node:util';
import workerThreads from 'node:worker_threads';
import { createGzip } from 'node:zlib';
import { anyTime, assertScenario, explore, reach } from 'chestlock/explore';
import { Condition, Mutex } from 'chestlock/sync';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';

const OWNERS = [globalThis, Atomics, process, performance, Date, Math, console, AbortSignal, fs, workerThreads];
const isData = ([owner, key]) => typeof Object.getOwnPropertyDescriptor(owner, key).value === 'function';
// Node's lazy globals are getters until their first use, and reading some of them prints a warning.
const FUNCTIONS = OWNERS.flatMap((owner) => Reflect.ownKeys(owner).map((key) => [owner, key])).filter(isData);
const readGlobals = () => [...FUNCTIONS.map(([owner, key]) => owner[key]), performance.now, performance.timeOrigin];
const globals = readGlobals();

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  expect(readGlobals().filter((value, at) => value !== globals[at])).toEqual([]);
});

async function addTwoCoins(save, guard = (work) => work()) {
  let gold = 0;
  const add = async (name) => {
    await anyTime(`${name} arrives`);
    await guard(async () => {
      const seen = gold;
      await save(name);
      gold = seen + 1;
    });
  };
  await Promise.all([add('ada'), add('bo')]);
  expect(gold).toBe(2);
}

function runNode(source) {
  const words = ['--test-reporter=tap', '--input-type=module', '-e', source];
  return promisify(execFile)(process.execPath, words, { timeout: 50_000 });
}

const loseACoin = () => addTwoCoins(anyTime);

test('a lost update is found, with its tasks and lines, and replays', async () => {
  const { failure } = await assertScenario(loseACoin).catch((error) => error);
  expect(failure.message).toMatch(/function-scenario\.test\.js:\d+: AssertionError/);
  expect(failure.steps.map(({ operation }) => operation)).toEqual([
    'starts',
    'anyTime(ada arrives) settles',
    'anyTime(bo arrives) settles',
    'anyTime(ada) settles',
    'anyTime(bo) settles',
  ]);
  expect((await explore(loseACoin, { replay: failure.replay })).failure).toEqual(failure);
});

test('steps picks tasks by their labels', async () => {
  expect((await explore(loseACoin, { steps: ['ada arrives', 'ada'] })).status).toBe('passed');
  expect((await explore(loseACoin, { steps: ['bo arrives', 'ada arrives'] })).status).toBe('failed');
  await expect(explore(loseACoin, { steps: ['bo'] })).rejects.toThrow('only these tasks: ada arrives, bo arrives');
});

test('a mock and a lock from outside work, also under fake timers', async () => {
  vi.useFakeTimers();
  const save = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 100)));
  const mutex = new Mutex();
  const outcome = await assertScenario(() => addTwoCoins(save, (work) => mutex.withLockAsync(work)));
  expect(outcome.complete).toBe(true);
  expect(save.mock.calls.length).toBeGreaterThanOrEqual(2 * outcome.schedules);
  expect(vi.getTimerCount()).toBe(0);
  expect(mutex.tryLock()).toBe(true);
});

test.each([
  ['a throw in a timer', () => void setTimeout(() => expect(1).toBe(2)), 'assertion'],
  ['a throw in a tick', () => process.nextTick(() => expect(1).toBe(2)), 'assertion'],
  ['an unhandled rejection', () => void anyTime().then(() => Promise.reject(new Error('lost'))), 'assertion'],
  ['a promise that nothing settles', () => new Promise(() => {}), 'deadlock'],
  ['an endless interval', () => void setInterval(() => {}, 10), 'step-limit'],
])('%s fails', async (_, scenario, kind) => {
  expect((await explore(scenario, { maxSteps: 200 })).failure.kind).toBe(kind);
});

test('a deadlock names the line that waits, also in a function with no name', async () => {
  const { failure } = await explore(() => {
    const [mutex, condition] = [new Mutex(), new Condition()];
    return mutex.withLockAsync(async () => await (async () => await condition.waitAsync(mutex))());
  });
  expect(failure.message).toMatch(/waits for Condition .* at test.explore.function-scenario\.test\.js:\d+/);
});

test('a label that no schedule reaches fails, and one that some schedule reaches passes', async () => {
  const scenario = async () => reach(await Promise.race(['ada', 'bo'].map((name) => anyTime().then(() => name))));
  expect((await explore(scenario, { mustReach: ['ada', 'bo'] })).status).toBe('passed');
  expect((await explore(scenario, { mustReach: ['bo', 'cy'] })).failure).toMatchObject({
    kind: 'unreached',
    message: expect.stringContaining('nothing reached "cy"'),
  });
  const cutShort = await explore(scenario, { mustReach: ['cy'], maxSchedules: 1 });
  expect(cutShort.failure.message).toMatch(/the search is incomplete$/);
});

test.each([
  ['fs.readFile()', () => fs.readFile('package.json', () => {})],
  ['fs.promises.readFile()', () => fs.promises.readFile('package.json')],
  ['fs.readFileSync()', () => fs.readFileSync('package.json')],
  ['spawn()', () => spawn(process.execPath, ['--version'])],
  ['server.listen()', () => createServer().listen(0, '127.0.0.1')],
  ['made a Worker', () => new workerThreads.Worker('', { eval: true })],
  ['process.exit()', () => process.exit(1)],
])('%s is refused with its line, even if the scenario catches the error', async (what, call) => {
  const scenario = async () => {
    try {
      await call();
    } catch {}
  };
  const error = await explore(scenario).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'ERR_NOT_MODELLED', message: expect.stringContaining(`${what} at `) });
  expect(error.message).toMatch(/function-scenario\.test\.js:\d+; /);
});

test.each([
  ['a tick', (callback, value) => process.nextTick(callback, value)],
  ['an immediate', (callback, value) => setImmediate(callback, value)],
  ['a promise', (callback, value) => Promise.resolve(value).then(callback)],
])('so is I/O that is itself the callback of %s', (_, call) =>
  expect(explore(() => call(fs.readFileSync, 'package.json'))).rejects.toThrow('called fs.readFileSync()'),
);

test('a buffer is modelled even if its first use is a bare callback', async () => {
  const words = new Int32Array(new SharedArrayBuffer(8));
  const scenario = async () => {
    process.nextTick(Atomics.store, words, 1, 0);
    await new Promise(setImmediate);
    setTimeout(() => Atomics.notify(words, 0), 5);
    expect(await Atomics.waitAsync(words, 0, 0, 10).value).toBe('ok');
  };
  expect((await explore(scenario)).failure.message).toContain('timed-out');
});

test('I/O is refused on a handle from before the search', async () => {
  const worker = new workerThreads.Worker('setInterval(() => {}, 1000)', { eval: true });
  const gzip = createGzip();
  onTestFinished(() => Promise.all([worker.terminate(), gzip.destroy()]));
  await expect(explore(() => worker.postMessage(1))).rejects.toThrow('called worker.postMessage() at');
  await expect(explore(() => gzip.write('x'))).rejects.toThrow('called zlib.transform() at');
  await expect(explore(() => void import('./fixtures/cells.js'))).rejects.toMatchObject({ code: 'ERR_NOT_MODELLED' });
});

test("a test's date is where the clock starts, and advancing its fake timers is refused", async () => {
  vi.useFakeTimers({ now: new Date(2001, 5) });
  await assertScenario(() => expect(new Date().getFullYear()).toBe(2001));
  await expect(explore(() => vi.advanceTimersByTime(100))).rejects.toThrow(/advanced fake timers at .*await a timer/);
});

test('fake timers that a scenario leaves on are refused, and can still be turned off', async () => {
  // In a process of its own, since they put back the stand-ins that they found, which only pass calls on.
  const source = `import { mock } from 'node:test';
    import { explore } from 'chestlock/explore';
    const error = await explore(() => void mock.method(globalThis, 'setTimeout')).catch((thrown) => thrown);
    console.log(error.code, setTimeout.mock !== undefined);
    mock.restoreAll();
    setTimeout(() => console.log('fired'), 1);`;
  expect((await runNode(source)).stdout).toBe('ERR_NOT_MODELLED true\nfired\n');
});

test('a pass says that it drew random values from node:crypto', async () => {
  expect((await explore(() => void crypto.randomUUID())).assumptions).toEqual([expect.stringContaining('node:crypto')]);
});

test('Math.random() is refused unless it is mocked', async () => {
  const scenario = () => void Math.random();
  await expect(explore(scenario)).rejects.toMatchObject({ code: 'ERR_NOT_DETERMINISTIC' });
  vi.spyOn(Math, 'random').mockReturnValue(0.5);
  expect((await explore(scenario)).status).toBe('passed');
});

const realNextTick = process.nextTick;
const loopOnPromises = async () => {
  for (;;) await undefined;
};
const loopOnTicks = () => process.nextTick(loopOnTicks);
const loopOnRealTicks = () => realNextTick(loopOnRealTicks);
const loopOnMicrotasks = () => queueMicrotask(loopOnMicrotasks);
const loopForGood = () => {
  for (;;);
};
const startAll =
  (...starts) =>
  () => {
    for (const start of starts) start();
  };

// Of several chains, all but one are still queued when the scenario is cut short.
test.each([
  ['promises', loopOnPromises],
  ['ticks', loopOnTicks],
  ['ticks, beside others', startAll(...Array(200).fill(loopOnTicks))],
  ['ticks that go round the stand-in', startAll(...Array(200).fill(loopOnRealTicks))],
  ['ticks, with promises and microtasks behind it', startAll(loopOnTicks, loopOnPromises, loopOnMicrotasks)],
  ['one tick, with more such behind it', startAll(...Array(3).fill(() => process.nextTick(loopForGood)))],
])('an endless chain of %s is an error, and the next search works', async (_, scenario) => {
  await expect(explore(scenario, { stallTimeoutMs: 20 })).rejects.toMatchObject({ code: 'ERR_SCENARIO_STALLED' });
  expect((await explore(loseACoin)).status).toBe('failed');
});

const refuse = async () => {
  throw new Error('busy');
};
test.each([
  [
    'retries',
    async () => {
      for (;;) await refuse().catch(() => {});
    },
  ],
  ['ticks', loopOnTicks],
  ['ticks that go round the stand-in', loopOnRealTicks],
  [
    'stack readings',
    () => {
      for (;;) Atomics.load(new Int32Array(1), 0);
    },
  ],
])('after endless %s, stacks, new async hooks and a spied-on process are as they were', async (_, scenario) => {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const emit = vi.spyOn(process, 'emit');
  await expect(explore(scenario, { stallTimeoutMs: 20 })).rejects.toMatchObject({ code: 'ERR_SCENARIO_STALLED' });
  expect([Error.prepareStackTrace, Error.stackTraceLimit]).toEqual([prepareStackTrace, stackTraceLimit]);
  expect(emit.mock.calls.map(([event]) => event)).not.toContain('uncaughtException');
  const init = vi.fn();
  const hook = createHook({ init }).enable();
  await new Promise(setImmediate);
  hook.disable();
  expect(init).toHaveBeenCalled();
});

test.each([
  ['ticks', (callback) => process.nextTick(callback)],
  ['microtasks', (callback) => queueMicrotask(callback)],
  ['timers', (callback) => clearTimeout(setTimeout(callback))],
])('a loop that only asks for %s is not stopped inside an async hook', async (_, ask) => {
  // Nearly all of the loop's time is spent in this hook.
  const slow = createHook({ init: () => void JSON.stringify(new Array(1000).fill(0.5)) }).enable();
  onTestFinished(() => slow.disable());
  const scenario = () => {
    for (;;) ask(() => {});
  };
  await expect(explore(scenario, { stallTimeoutMs: 20 })).rejects.toMatchObject({ code: 'ERR_SCENARIO_STALLED' });
  const init = vi.fn();
  const hook = createHook({ init }).enable();
  await new Promise(setImmediate);
  hook.disable();
  expect(init).toHaveBeenCalled();
});

test("clearing a scenario's immediate after the search leaves the real ones working", async () => {
  const source = `import { explore } from 'chestlock/explore';
    let immediate;
    await explore(() => void (immediate = setImmediate(() => {})));
    await new Promise((resolve) => setTimeout(resolve));
    clearImmediate(immediate);
    setImmediate(() => console.log('fired'));
    setTimeout(() => setTimeout(process.exit, 20), 20).unref();`;
  expect((await runNode(source)).stdout).toBe('fired\n');
});

test('a chain of ticks that go round the stand-in and throw gives the first error', async () => {
  let count = 0;
  const tick = () => {
    realNextTick(tick);
    throw new Error(`tick ${++count}`);
  };
  await expect(explore(() => realNextTick(tick))).rejects.toThrow('tick 1');
  expect((await explore(loseACoin)).status).toBe('failed');
});

test("an abort ends the search, and the caller's own timers run meanwhile", async () => {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(new Error('enough')), 10);
  onTestFinished(() => clearTimeout(timer));
  const wide = () => Promise.all(Array.from({ length: 20 }, () => anyTime()));
  const options = { signal: controller.signal, maxSchedules: Number.POSITIVE_INFINITY };
  await expect(explore(wide, options)).rejects.toThrow('enough');
});

test('two searches at once do not disturb each other', async () => {
  const alone = await explore(loseACoin);
  const safe = () => addTwoCoins(() => {});
  const [failed] = await Promise.all([explore(loseACoin), explore(safe)]);
  expect(failed).toEqual(alone);
});

test('it works under node:test', async () => {
  const source = `import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { anyTime, assertScenario, explore } from 'chestlock/explore';
    test('passes', (t) => assertScenario(t.mock.fn(() => anyTime())));
    test('keeps a mock', (t) => {
      t.mock.method(Date, 'now', () => 5);
      return assertScenario(() => assert.equal(Date.now(), 5));
    });
    test('refuses to advance mock timers', (t) => {
      t.mock.timers.enable({ apis: ['setTimeout'] });
      return assert.rejects(explore(() => t.mock.timers.tick(1)), /advanced fake timers/);
    });
    test('finds a rejection', async () => {
      const outcome = await explore(() => void anyTime().then(() => assert.fail('lost')));
      assert.equal(outcome.failure.kind, 'assertion');
    });`;
  expect((await runNode(source)).stdout).toMatch(/# pass 4\n# fail 0/);
});
