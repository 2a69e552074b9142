import { expect, test } from 'vitest';
import { behaviourExplorer } from './checks/behaviours.js';

const explore = behaviourExplorer();

/** The lines of a case's trace, without its heading, columns and source lines. */
async function linesOf(name) {
  const { failure } = await explore(name);
  const lines = failure.trace.split('\n').slice(2);
  return lines.map((line) => line.replace(/behaviours\.js:\d+$/, '').trim());
}

test('a call to a primitive shows what it returned, on the line where it ends', async () => {
  expect((await linesOf('calls with answers')).filter((line) => /^(lock|post)\./.test(line))).toEqual([
    'lock.tryLock() -> true',
    'lock.tryLock() -> false',
    'lock.isHeld',
    'post.receive()',
    'post.trySend() -> true',
    'post.receive() goes on -> 7',
  ]);
});

test('a cycle is shown once, and what follows it in full', async () => {
  expect(await linesOf('long loop, then a bug')).toEqual([
    'store(w[0], 1)',
    'store(w[0], 2)',
    '... the last 2 lines repeat 9 more times ...',
    'store(w[0], 1)',
    '(throws AssertionError)',
  ]);
});

test('64-bit values are exact', async () => {
  const { trace } = (await explore('large values')).failure;
  expect(trace).toContain('add(big[0], 2) -> 1152921504606846977');
  expect(trace).toContain('read big[0] -> 1152921504606846979');
});
