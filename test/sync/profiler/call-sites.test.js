import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Condition, lockAll, lockAllAsync, Mutex, RwLock, Semaphore } from 'chestlock/sync';
import { build } from 'rolldown';
import { expect, onTestFinished, test } from 'vitest';
import { killAll, spawn } from '../fixtures/spawn.js';
import { plantClock, start } from './planted.js';

const THIS_FILE = fileURLToPath(import.meta.url);
const options = { blockMainThread: true };

/** Notes its caller's line in `lines`, and gives `value`. */
function marker(lines) {
  return (value) => {
    lines.push(Number(new Error().stack.split('\n')[2].match(/:(\d+):\d+\)?$/)[1]));
    return value;
  };
}

const linesOf = ({ sites }, entries) =>
  entries.map(({ site, waitMs }) => [sites[site]?.file, sites[site]?.line, waitMs]);

function releasing(guard, during) {
  during();
  guard.release();
}

function unlocking(lock, during) {
  during();
  lock.unlock();
}

/** Each holds `lock` while it calls `during`. */
const HOLDS = {
  lock: (lock, at, during) => [at(lock).lock(), unlocking(lock, during)],
  tryLock: (lock, at, during) => [at(lock).tryLock(), unlocking(lock, during)],
  withLock: (lock, at, during) => at(lock).withLock(during),
  guard: (lock, at, during) => releasing(at(lock).guard(), during),
  lockAsync: async (lock, at, during) => [await at(lock).lockAsync(), unlocking(lock, during)],
  withLockAsync: (lock, at, during) => at(lock).withLockAsync(during),
  guardAsync: async (lock, at, during) => releasing(await at(lock).guardAsync(), during),
  'lockAll of two': (lock, at, during) => releasing(lockAll([new Mutex(options), at(lock)]), during),
  'lockAll of one': (lock, at, during) => releasing(lockAll([at(lock)]), during),
  'lockAll in order': (lock, at, during) => releasing(lockAll([at(lock)], { timeoutMs: 1e6 }), during),
  lockAllAsync: async (lock, at, during) => releasing(await lockAllAsync([new Mutex(), at(lock)]), during),
};

/** The lock to hold, and one that must wait for it. */
const LOCKS = {
  Mutex: () => Array(2).fill(new Mutex(options)),
  'RwLock.read': ({ read, write } = new RwLock(options)) => [read, write],
  'RwLock.write': ({ read, write } = new RwLock(options)) => [write, read],
};

test.each(Object.keys(LOCKS).flatMap((lock) => Object.keys(HOLDS).map((way) => [lock, way])))(
  'waiting for a %s is blamed on the line of its %s',
  async (kind, way) => {
    const { pass } = plantClock();
    const [held, wanted] = LOCKS[kind]();
    // The first use of a read side opens its fast path.
    held.withLock(() => {});
    const lines = [];
    const at = marker(lines);
    const running = start();
    let waiting;
    await HOLDS[way](held, at, () => {
      waiting = at(wanted).lockAsync();
      pass(40);
    });
    await waiting;
    wanted.unlock();
    const profile = running.stop();
    expect(linesOf(profile, profile.holderSites)).toEqual([[THIS_FILE, lines[0], 40]]);
    expect(linesOf(profile, profile.waiterSites)).toEqual([[THIS_FILE, lines[1], 40]]);
  },
);

test.each([
  ['acquireAsync', (semaphore, at) => at(semaphore).acquireAsync()],
  ['withPermitAsync', (semaphore, at) => at(semaphore).withPermitAsync(() => {})],
])("a semaphore's %s has its line, though no holder has", async (_, take) => {
  const { pass } = plantClock();
  const semaphore = new Semaphore({ permits: 0 });
  const lines = [];
  const running = start();
  const waiting = take(semaphore, marker(lines));
  await new Promise(setImmediate);
  pass(25);
  semaphore.release();
  await waiting;
  const profile = running.stop();
  expect([profile.holderSites, linesOf(profile, profile.waiterSites)]).toEqual([[], [[THIS_FILE, lines[0], 25]]]);
});

test("a condition's wait for its lock has the line that awaits it", async () => {
  const { pass } = plantClock();
  const [mutex, condition] = [new Mutex(), new Condition()];
  const lines = [];
  const running = start();
  const waiting = mutex.withLockAsync(async () => void (await marker(lines)(condition).waitAsync(mutex)));
  await mutex.withLockAsync(async () => {
    condition.notifyAll();
    await expect.poll(() => running.snapshot().events.some(({ kind }) => kind === 'wait') || pass(1)).toBe(true);
  });
  await waiting;
  const profile = running.stop();
  expect(linesOf(profile, profile.waiterSites)).toEqual([[THIS_FILE, lines[0], expect.any(Number)]]);
});

test('calls that come too fast for a stack each are not blamed on the line that awaits them all', async () => {
  const { pass } = plantClock();
  const mutex = new Mutex();
  const lines = [];
  const at = marker(lines);
  const hold = async () => pass(1);
  const call = (_, index) => (index === 0 ? at(mutex) : mutex).withLockAsync(hold);
  const running = start();
  await Promise.all(Array.from({ length: 2100 }, call));
  const { sites, waiterSites } = running.stop();
  expect(sites.map(({ line }) => line)).toEqual(lines);
  expect(waiterSites.map(({ site }) => site)).toEqual([0, undefined]);
});

test('a thread that is stuck has its line, though earlier waits used up its stacks', async () => {
  onTestFinished(killAll);
  const { clock, pass } = plantClock();
  const mutex = new Mutex();
  mutex.tryLock();
  const running = start();
  const job = ({ Mutex, replaceEnvironment, reportWaiting, errorOf }, { handle, clock }) => {
    let readings = 0;
    replaceEnvironment({ now: () => Atomics.load(clock, 0) + readings++ * 1e-6, spinRounds: 0 });
    const mutex = Mutex.from(handle);
    const restore = replaceEnvironment({ sleep() {} });
    for (let round = 0; round < 1100; round++) errorOf(() => mutex.lock({ timeoutMs: 1e-7 }));
    restore();
    reportWaiting();
    mutex.lock();
  };
  await spawn(job, { handle: mutex.handle, clock }).reached('waiting');
  pass(100);
  const lastWaits = () =>
    running
      .snapshot()
      .events.filter(({ kind }) => kind === 'wait')
      .slice(-2);
  await expect
    .poll(() => lastWaits().map(({ site }) => site !== undefined), { timeout: 20_000 })
    .toEqual([false, true]);
});

test('a line is mapped to its source, also in a minified bundle that has the locks in it', async () => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'chestlock-')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [source, bundle] = ['app.ts', 'bundle.mjs'].map((name) => join(folder, name));
  const library = fileURLToPath(new URL('../../../dist/lib/sync/index.js', import.meta.url));
  const code = [
    `import { Mutex, startProfile } from ${JSON.stringify(library)};`,
    'interface Erased {}',
    'const running = startProfile();',
    'const mutex: Mutex = new Mutex();',
    'await mutex.withLockAsync(() => {});',
    'console.log(JSON.stringify(running.stop().sites));',
  ];
  writeFileSync(source, code.join('\n'));
  await build({ input: source, platform: 'node', output: { file: bundle, sourcemap: true, minify: true } });
  const sites = JSON.parse(execFileSync(process.execPath, [bundle], { encoding: 'utf8', timeout: 50_000 }));
  expect(sites).toMatchObject([{ file: source, line: 5 }]);
});
