import { assertScenario, explore, exploreLock, ScenarioError } from 'chestlock/explore';
import { expect, test } from 'vitest';
import { BEHAVIOURS } from './checks/behaviours.js';

const example = (name) => new URL(`../../examples/scenarios/${name}`, import.meta.url);
const lockOf = (source) => `data:text/javascript,${encodeURIComponent(`export default { ${source} }`)}`;

test('assertScenario throws the trace, with a column for each thread, values and source lines', async () => {
  const error = await assertScenario(example('lost-update.js'), { search: 'exhaustive' }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ScenarioError);
  expect(error.failure.trace.split('\n')).toEqual([
    'ada                  bo',
    '---------------------------------------',
    'load(gold[0]) -> 0                        lost-update.js:6',
    '(is preempted)',
    '                     load(gold[0]) -> 0   lost-update.js:6',
    '                     store(gold[0], 1)    lost-update.js:7',
    '                     (finishes)',
    'store(gold[0], 1)                         lost-update.js:7',
    '(finishes)',
  ]);
  for (const part of ['a coin was lost', error.failure.trace, error.failure.replay])
    expect(error.message).toContain(part);
});

test('assertScenario gives the outcome of a pass', async () => {
  expect(await assertScenario(BEHAVIOURS, { data: 'atomic add' })).toMatchObject({ status: 'passed', complete: true });
});

test('a TypeScript scenario keeps its line numbers', async () => {
  const { failure } = await explore(new URL('./fixtures/typed.ts', import.meta.url));
  expect(failure.message).toMatch(/typed\.ts:19: a coin was lost/);
  expect(failure.trace).toContain('typed.ts:12');
});

test("a scenario's text can't steer a terminal", async () => {
  const source = 'export default { setup() {}, threads: { "a\\x1b[2J"() { throw new Error("b\\x1b[2J") } } }';
  const { failure } = await explore(`data:text/javascript,${encodeURIComponent(source)}`);
  expect(failure.message + failure.trace).toContain('[2J');
  expect(failure.message + failure.trace).not.toContain('\x1b');
});

test('a signal ends an endless search', async () => {
  const controller = new AbortController();
  const onProgress = (schedules) => schedules > 0 && controller.abort(new Error('enough'));
  const options = { data: 'atomic add', search: 'random', maxSchedules: Number.POSITIVE_INFINITY, onProgress };
  await expect(explore(BEHAVIOURS, { ...options, signal: controller.signal })).rejects.toThrow('enough');
});

test('exploreLock finds a forgotten sleeper', async () => {
  const { failure } = await exploreLock(example('forgetful-lock.js'));
  expect(failure).toMatchObject({ kind: 'deadlock', message: expect.stringContaining('a wake-up was lost') });
});

test.each([
  ['lock', 'lock(w, at) { while (Atomics.load(w, at)); Atomics.store(w, at, 1); }'],
  ['tryLock', 'lock(w, at) { while (Atomics.exchange(w, at, 1)); }, tryLock: (w, at) => !!Atomics.store(w, at, 1)'],
])('exploreLock finds a %s that does not exclude', async (_, source) => {
  const { failure } = await exploreLock(lockOf(`${source}, unlock(w, at) { Atomics.store(w, at, 0); }`));
  expect(failure.message).toMatch(/took the lock while \w+ held it/);
});

test('exploreLock passes a sound lock that needs init and backs off at random', async () => {
  const lock = lockOf(`words: 2,
    init(w, at) { w[at + 1] = 1; },
    lock(w, at) { while (!Atomics.exchange(w, at + 1, 0)) Atomics.wait(w, at + 1, 0, 1 + Math.random()); },
    unlock(w, at) { Atomics.store(w, at + 1, 1); Atomics.notify(w, at + 1, 1); }`);
  expect(await exploreLock(lock, { search: 'exhaustive' })).toMatchObject({ status: 'passed', complete: true });
});

test('exploreLock refuses a module that is no lock', async () => {
  await expect(exploreLock(lockOf('lock() {}'))).rejects.toThrow("a lock's unlock must be a function");
});
