// Marks every exercise's stub, two right answers and its wrong ones. scripts/check-exercises.js marks more.
import { afterAll, describe, expect, test } from 'vitest';
import { listExercises } from '../../dist/lib/lab/internal.js';
import { answersTo, markerOf } from './answers.js';

const LIMIT_MS = 300_000;

describe.each(listExercises().map((exercise) => [exercise.name, exercise]))(
  '%s',
  { timeout: LIMIT_MS },
  (_, exercise) => {
    const [right, wrong] = ['right', 'wrong'].map((kind) =>
      answersTo(exercise).filter(({ name }) => name.startsWith(kind)),
    );
    const { mark, close } = markerOf(exercise, [exercise.file, ...[...right, ...wrong].map(({ file }) => file)]);
    afterAll(close);

    test('the stub fails', async () => {
      expect([right.length >= 2, wrong.length >= 3]).toEqual([true, true]);
      expect(await mark(exercise.file)).toMatchObject({ verdict: 'failed' });
    });

    test.each(right)('$name passes', async ({ file }) => {
      const { verdict, message, trials } = await mark(file);
      expect({ verdict, message }).toMatchObject({ verdict: 'passed' });
      expect(trials[0].outcome.complete).toBe(true);
    });

    test.each(wrong)('$name fails', async ({ file, failsWith }) => {
      expect(await mark(file)).toMatchObject({ verdict: 'failed', message: expect.stringContaining(failsWith) });
    });
  },
);
