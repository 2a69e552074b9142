import { beforeAll, expect, test } from 'vitest';
import { isTracked, trackedView as tracked } from '../../dist/lib/explore/internal.js';
import { inWorker } from './instrument/in-worker.js';
import { BUILT_INS, CHANGING, PURE, REFUSED, SYNTAX, TRACKED } from './instrument/snippets.js';

const OBSERVED = [...SYNTAX, ...BUILT_INS, ...TRACKED];
let results;

beforeAll(async () => {
  const snippets = [...[...OBSERVED, ...REFUSED].map(([code]) => code), ...PURE, ...CHANGING];
  results = await inWorker('run-snippets.js', snippets);
});

test.each(OBSERVED)('behaves as before, and reports its accesses: %s', (code, log) => {
  const { original, unobserved, observed, stepwise } = results[code];
  for (const run of [unobserved, observed, stepwise]) expect(run.behaviour).toBe(original.behaviour);
  expect(observed.log).toBe(log);
  // Element by element, a call reports no span, and still reports each kind of access.
  expect(stepwise.log).not.toContain(':');
  for (const kind of [/\br\d/, /\bw\d/]) if (kind.test(log)) expect(stepwise.log).toMatch(kind);
});

test.each(REFUSED)('is refused, but only under an observer: %s', (code, what) => {
  const { original, unobserved, observed } = results[code];
  expect(unobserved.behaviour).toBe(original.behaviour);
  expect(observed.log).toContain(what);
});

test.each(PURE)('changes nothing of its own: %s', (code) => {
  expect(results[code].observed).toMatchObject({ changes: 0, thrown: undefined });
});

test.each(CHANGING)('changes state of its own: %s', (code) => {
  expect(results[code].observed.thrown).toBeUndefined();
  expect(results[code].observed.changes).toBeGreaterThan(0);
});

test('a tracked array is a real view of the same bytes, and so are its parts', () => {
  const bytes = Buffer.from(new SharedArrayBuffer(8));
  const view = tracked(bytes);
  new TextEncoder().encodeInto('hi', view);
  expect(bytes.toString('utf8', 0, 2)).toBe('hi');
  expect(Buffer.isBuffer(view) && bytes.equals(view)).toBe(true);
  expect(tracked(view)).toBe(view);
  expect([view, view.subarray(1).subarray(1), view.slice(1), bytes, 1].map(isTracked)).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
  expect(() => tracked(new Int32Array(1))).toThrow('a typed array on a SharedArrayBuffer');
});
