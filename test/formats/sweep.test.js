import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPool, loadWorld, mergeSweeps, sweep } from 'chestlock';
import { afterAll, expect, test, vi } from 'vitest';
import { identify } from '../../lib/game/sweep/identity.ts';
import { readManifest } from '../../lib/package-files.ts';
import { renderSweepCsv } from '../../lib/report/text/sweep-csv.ts';
import { scratchFolder } from '../cli/chestlock.js';
import { expectEveryColumn, expectEveryField, sampleJson, samplePath, sampleText } from './samples.js';

vi.mock('../../lib/package-files.ts', { spy: true });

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

test('such a sweep goes on with more seeds', async () => {
  const stored = sampleText('sweep-1-robots.jsonl');
  const options = { pool, world: await loadWorld(samplePath('world-1.json')), seeds: 5, moves: 40, jobs: 1 };
  const played = [];
  const summary = await sweep({
    ...options,
    out: fileWith('few.jsonl', stored),
    onGame: ({ seed }) => played.push(seed),
  });
  expect([summary, played]).toEqual([await sweep(options), [5, 5, 5]]);
});

// Only the version that began such a sweep resumes it.
test.runIf(readManifest().version === '0.1.0').each(['jsonl', 'csv'])(
  'a sweep under free goes on in %s, though its games have no throughput',
  async (format) => {
    const stored = sampleText('sweep-1-free.jsonl');
    const out = join(scratchFolder(), `begun.${format}`);
    await mergeSweeps([fileWith('first.jsonl', stored.slice(0, stored.indexOf('\n') + 1))], { out });
    const world = await loadWorld(samplePath('world-1.json'));
    const summary = await sweep({
      pool,
      world,
      strategies: ['random'],
      playerCounts: [2],
      schedule: 'free',
      seeds: 2,
      out,
    });
    expect(summary.cells).toMatchObject([{ seeds: 2, threads: 2, movesPerSecond: expect.any(Number) }]);
    expect(await mergeSweeps([out])).toEqual(summary);
  },
);

test.each(['jsonl', 'csv'])('a stored contention sweep is read whole from %s', async (format) => {
  const summary = await mergeSweeps([samplePath(`sweep-1-contention.${format}`)]);
  expect(summary).toMatchObject(sampleJson('sweep-summary-1-contention.json'));
});

test('under a later version number, only a sweep under turns keeps its id', async () => {
  const schedules = ['turns', 'seeded', 'free'];
  const now = schedules.map((schedule) => identify(schedule, {}));
  vi.mocked(readManifest).mockReturnValue({ version: '99.0.0' });
  expect(schedules.map((schedule, at) => identify(schedule, {}) === now[at])).toEqual([true, false, false]);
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
