import { explore, InputError } from 'chestlock/explore';
import { describe, expect, test } from 'vitest';
import { BEHAVIOURS, behaviourExplorer } from './checks/behaviours.js';

const exploreCase = behaviourExplorer();
const moduleOf = (source) => `data:text/javascript,${encodeURIComponent(source)}`;

async function expectRefusal(pending, code, text) {
  const error = await pending.then(
    (outcome) => outcome,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(InputError);
  expect(error).toMatchObject({ code, message: expect.stringContaining(text) });
}

test.each([
  ['export const x = 1', 'no default export'],
  ['export default 7', 'it must export { setup, threads }, not 7'],
  ['export default { setup() {}, threads: [() => {}] }', 'threads must be an object of named functions'],
  ['export default { setup() {}, threads: {} }', 'from 1 to 30 threads, not 0'],
  ['export default { threads: { a() {} } }', 'setup must be a function'],
  ['export default { setup() {}, threads: { a: 1 } }', 'thread "a" must be a function'],
  ['export default { setup() {}, threads: { a() {} }, chek() {} }', 'unknown key "chek"'],
  ['export default { setup() {}, threads: { a() {} }, mustReach: "x" }', 'mustReach must be an array of labels'],
  ['export default { setup() {}, threads: { *a() {} } }', 'thread "a" is a generator'],
  ['export default {', 'SyntaxError'],
  ['await new Promise(() => process.exit(4))', 'exit code 4'],
])('the module `%s` is refused', (source, text) =>
  expectRefusal(explore(moduleOf(source)), 'ERR_INVALID_MODULE', text),
);

test('a missing file is refused', () => expectRefusal(explore('no/such.js'), 'ERR_INVALID_MODULE', 'no such file'));

test.each([
  [{ maxSchedule: 1 }, 'unknown key "maxSchedule"'],
  [{ maxSchedules: 0 }, 'maxSchedules must be'],
  [{ search: 'dfs' }, 'search must be one of'],
  [{ seed: 1.5 }, 'seed must be'],
  [{ maxSteps: Number.POSITIVE_INFINITY }, 'maxSteps must be'],
  [{ data: () => {} }, 'data must be cloneable'],
  [{ steps: 'ada' }, 'steps must be an array'],
  [{ allowRaces: 1 }, 'allowRaces must be true or false'],
  [{ signal: true }, 'signal must be'],
])('the options %o are refused', (options, text) =>
  expectRefusal(explore(BEHAVIOURS, options), 'ERR_INVALID_OPTION', text),
);

test.each([
  ['setup starts a timer', 'ERR_ASYNC_SCENARIO', 'setup is async, or left a timer'],
  ['writes a module buffer', 'ERR_UNKNOWN_BUFFER', 'behaviours.js:'],
  ['grows a buffer', 'ERR_NOT_MODELLED', 'grew shared memory at'],
  ['module buffer', 'ERR_UNKNOWN_BUFFER', 'behaviours.js:'],
  ['module buffer in a bare callback', 'ERR_UNKNOWN_BUFFER', 'not a SharedArrayBuffer of the state'],
  ['unshared array', 'ERR_UNKNOWN_BUFFER', 'not a SharedArrayBuffer of the state'],
  ['hides Math.random', 'ERR_NOT_DETERMINISTIC', 'called Math.random()'],
  ['real randomness', 'ERR_NOT_DETERMINISTIC', 'ran differently twice'],
  ['counts its runs', 'ERR_NOT_DETERMINISTIC', 'ran differently twice'],
  ['wears out', 'ERR_NOT_DETERMINISTIC', 'ran differently twice'],
  ['lock in the state', 'ERR_INVALID_STATE', 'locks[0] is an instance of Mutex; return its .handle'],
  ['function in the state', 'ERR_INVALID_STATE', 'helper is a function'],
  ['setup throws', 'ERR_INVALID_MODULE', 'setup threw AssertionError: no world'],
])('a scenario is refused: %s', (data, code, text) => expectRefusal(exploreCase(data), code, text));

test("a lock from a copy of chestlock that is not the explorer's is refused", () => {
  const copy = new URL('../../dist/sync.js?copy', import.meta.url);
  const source = `import { Mutex } from '${copy}';
    export default { setup: () => ({ vault: new Mutex().handle }), threads: { a() {} } }`;
  return expectRefusal(explore(moduleOf(source)), 'ERR_INVALID_STATE', 'vault was made by another copy of chestlock');
});

test('a thread that exits is refused', () =>
  expectRefusal(explore(BEHAVIOURS, { data: 'exits' }), 'ERR_INVALID_MODULE', 'exit code 3'));

describe('code that never comes back', () => {
  test.each([
    ['setup loops', 'setup did not finish'],
    ['empty loop', 'thread "bo" ran for 700 ms without reaching a scheduling point'],
    ['endless microtasks', 'an endless chain of promises or microtasks'],
    ['check loops', 'check did not finish'],
    ['swallows the end', 'thread "ada" kept running after its schedule was over'],
  ])('%s', (data, text) =>
    expectRefusal(explore(BEHAVIOURS, { data, stallTimeoutMs: 700 }), 'ERR_SCENARIO_STALLED', text),
  );
});
