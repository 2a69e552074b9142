import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openGuide } from './guide.js';

// The guide's sweep takes minutes. `npm run test:scale` runs it whole, and the usual suite stops at 4 players.
const isFull = process.env.FULL_SCALE === '1';
const limitMs = isFull ? 3_600_000 : 55_000;
const edit = (command) => (isFull ? command : command.replace(',8,16,32,64,128,256', ''));
const COUNTS = [1, 2, 4, 8, 16, 32, 64, 128, 256].slice(0, isFull ? undefined : 3);

test('one command plots throughput against players for three hold times', { timeout: limitMs + 5000 }, async () => {
  const { folder, blocks, start, run } = openGuide('contention');
  const read = (file) => readFileSync(join(folder, file), 'utf8');
  const { code, stdout, stderr } = await start('--clock virtual', { edit, limitMs }).ended;
  expect([code, stderr]).toEqual([0, '']);

  const { plots, verdicts } = JSON.parse(/id="data">(.*?)<\/script>/.exec(read('curves.html'))[1]);
  const [throughput] = plots;
  expect(throughput.series.map(({ label }) => label)).toEqual(['hold 5 ms', 'hold 20 ms', 'hold 80 ms']);
  for (const { points, theory } of throughput.series) {
    expect(points.map(({ x }) => x)).toEqual(COUNTS);
    for (const { x, y, interval } of points) {
      expect(interval[0] < y && y < interval[1]).toBe(true);
      expect(Math.abs(y / theory[x - 1].y - 1)).toBeLessThan(0.15);
    }
  }
  for (const verdict of verdicts) expect(stdout).toContain(verdict);
  // The virtual clock repeats, so the guide shows the very figures.
  const shown = blocks
    .find(({ language }) => language === 'text')
    .code.trimEnd()
    .split('\n');
  const squeezed = (line) => line.trim().replace(/ +/g, ' ');
  const expected = shown.filter((line) => line !== '...' && (isFull || /^ +[124] /.test(line)));
  expect(expected.length).toBeGreaterThan(0);
  expect(stdout.split('\n').map(squeezed)).toEqual(expect.arrayContaining(expected.map(squeezed)));

  expect(await run('--summary-csv')).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(read('cells.csv').trimEnd().split('\r\n')).toHaveLength(1 + 3 * COUNTS.length);
  expect(read('again.html')).toBe(read('curves.html'));
});
