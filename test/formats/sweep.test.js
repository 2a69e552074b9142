import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createPool, loadWorld, mergeSweeps, sweep } from 'chestlock';
import { afterAll, expect, test } from 'vitest';
import { renderSweepCsv } from '../../dist/lib/report/sweep-csv.js';
import { scratchFolder } from '../cli/chestlock.js';
import { expectEveryColumn, expectEveryField, sampleJson, samplePath, sampleText } from './samples.js';

const pool = createPool();
afterAll(() => pool.close());

function fileWith(name, text) {
  const file = join(scratchFolder(), name);
  writeFileSync(file, text);
  return file;
}
const gamesIn = (text) => text.trimEnd().split('\n').map(JSON.parse);

test.each(['sweep-1.jsonl', 'sweep-1.csv'])('%s is read whole, and written with every field', async (name) => {
  const out = join(scratchFolder(), name);
  const summary = await mergeSweeps([samplePath(name)], { out });
  expect(summary).toMatchObject(sampleJson('sweep-summary-1.json'));
  expectEveryColumn(renderSweepCsv(summary), sampleText('sweep-summary-1.csv'));
  const written = readFileSync(out, 'utf8');
  if (name.endsWith('.csv')) expectEveryColumn(written, sampleText(name));
  else expectEveryField(gamesIn(written), gamesIn(sampleText(name)));
});

// If games have to play differently, raise TURNS_PLAY_ALIKE_SINCE and store a new sample for this test. If only the id
// differs, a new setting has got into it: leave that out of the id while it has its default.
test('a sweep of the built-in robots is resumed, with the games that its own release played', async () => {
  const stored = sampleText('sweep-1-robots.jsonl');
  const out = fileWith('begun.jsonl', stored.slice(0, stored.indexOf('\n') + 1));
  await sweep({ pool, world: await loadWorld(samplePath('world-1.json')), seeds: 4, moves: 40, jobs: 1, out });
  expect(gamesIn(readFileSync(out, 'utf8'))).toMatchObject(gamesIn(stored));
});

test('under a later version number, only a sweep under turns keeps its id', async () => {
  const later = scratchFolder();
  const identity = 'dist/lib/scheduler/sweep/identity.js';
  const root = fileURLToPath(new URL('../..', import.meta.url));
  cpSync(join(root, 'dist/lib'), join(later, 'dist/lib'), { recursive: true, filter: (path) => !path.endsWith('.ts') });
  symlinkSync(join(root, 'node_modules'), join(later, 'node_modules'));
  writeFileSync(join(later, 'package.json'), '{ "type": "module", "version": "99.0.0" }');
  const [now, then] = await Promise.all([root, later].map((folder) => import(join(folder, identity))));
  const keepsId = (schedule) => now.identify(schedule, {}) === then.identify(schedule, {});
  expect(['turns', 'seeded', 'free'].map(keepsId)).toEqual([true, false, false]);
});

test.each([
  ['new.jsonl', '{"format":2,"sweep":"s3bde51bfb827","rounds":[]}\n', /:1: it has format 2, .* reads format 1/],
  ['new.csv', sampleText('sweep-1.csv').replace(/^1,(.*),c\w+/gm, '2,$1,longer-checksum'), /:2: it has format 2/],
  ['new.csv', 'format,sweep,round\n2,s3bde51bfb827,1\n', /:1: .* aren't games in format 1/],
])('a newer file is refused, and left as it is (%#)', async (name, text, message) => {
  const out = fileWith(name, text);
  await expect(mergeSweeps([out])).rejects.toThrow(message);
  await expect(sweep({ pool, seeds: 1, out })).rejects.toThrow(message);
  expect(readFileSync(out, 'utf8')).toBe(text);
});
