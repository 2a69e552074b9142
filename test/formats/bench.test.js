import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compareResults } from '../../bench/report/compare.ts';
import { renderCsv } from '../../bench/report/csv.ts';
import { parseResult } from '../../bench/report/read-result.ts';
import { chestlock, scratchFolder } from '../cli/chestlock.js';
import { expectEveryColumn, expectEveryField, sampleJson, samplePath, sampleText } from './samples.js';

const sample = sampleJson('bench-1.json');

test('a result is read whole, and still gives its CSV', () => {
  const read = parseResult('old.json', readFileSync(samplePath('bench-1.json')));
  expect(read).toEqual(sample);
  expect(compareResults(read, read).changes).toHaveLength(6);
  const lines = renderCsv(read).split('\n');
  const stored = sampleText('bench-1.csv').split('\n');
  expect(lines.map((line, at) => line.slice(0, stored[at].length))).toEqual(stored);
});

test('a new run is compared with it, and has every field', async () => {
  const csv = join(scratchFolder(), 'new.csv');
  const flags =
    'bench --only uncontended,empty/2 locks --rows adaptive,textbook,pthread --rounds 2 --duration-ms 1 --json';
  // Without a compiler pthread is skipped, which gives that list an entry on any machine.
  const env = { ...process.env, CC: `${csv}.no-compiler` };
  const args = [...flags.split(' '), '--compare', samplePath('bench-1.json'), '--csv', csv];
  const today = JSON.parse((await chestlock(args, '', { env })).stdout);
  expect(today.comparison.changes.map(({ id }) => id)).toEqual(['locks/uncontended', 'locks/empty/2']);
  // The other case adds only the `atMost` of a target, which needs pthread.
  expectEveryField(today, { ...sample, cases: sample.cases.slice(1) });
  expectEveryColumn(readFileSync(csv, 'utf8'), sampleText('bench-1.csv'));
});

test('a newer result is refused', () => {
  const newer = Buffer.from(JSON.stringify({ kind: sample.kind, format: 2 }));
  expect(() => parseResult('new.json', newer)).toThrow('new.json: it has format 2, and this chestlock reads format 1');
});
