import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { openGuide } from './guide.js';

/** Ctrl-C once some games are saved. It comes from the sweep's own event loop, so the sweep can't outrun it. */
const PRESS_CTRL_C = `
  import { statSync } from 'node:fs';
  import { isMainThread } from 'node:worker_threads';
  const timer = setInterval(() => {
    if (!isMainThread || !(statSync('games.csv', { throwIfNoEntry: false })?.size > 2000)) return;
    clearInterval(timer);
    process.kill(process.pid, 'SIGINT');
  }, 1).unref();`;

test('a strategy is swept, interrupted, resumed and summed up as CSV', async () => {
  const { folder, blocks, run } = openGuide('researcher');
  const rowsOf = (file) => readFileSync(join(folder, file), 'utf8').trimEnd().split('\r\n').slice(1);
  expect(await run('chestlock play')).toMatchObject({ code: 0, stdout: expect.stringContaining('Audit: clean') });

  vi.stubEnv('NODE_OPTIONS', `--import=data:text/javascript,${encodeURIComponent(PRESS_CTRL_C)}`);
  const interrupted = run('--seeds 500');
  vi.unstubAllEnvs();
  expect(await interrupted).toMatchObject({ code: 130, stderr: expect.stringContaining('the same command resumes') });
  const saved = rowsOf('games.csv');
  expect(saved.length).toBeLessThan(2000);

  const summary = blocks.find(({ language }) => language === 'text').code;
  expect(await run('--seeds 500')).toEqual({ code: 0, stdout: summary, stderr: '' });
  const rows = rowsOf('games.csv');
  expect([rows.length, rows.slice(0, saved.length)]).toEqual([2000, saved]);

  expect(await run('--summary-csv')).toEqual({ code: 0, stdout: '', stderr: '' });
  const wins = rows.filter((row) => row.includes(",'=1+1,")).map((row) => Number(row.split(',')[14]));
  const winRate = wins.reduce((sum, win) => sum + win) / 1000;
  expect(rowsOf('summary.csv')).toContainEqual(expect.stringContaining(`2,adaptive,'=1+1,${winRate},`));
});

test('a parameter is varied from code', async () => {
  const { code, stdout } = await openGuide('researcher').run('node study.mjs');
  expect(stdout.match(/scout|stay \d+%/g).sort()).toEqual(['scout', 'stay 10%', 'stay 90%']);
  expect(code).toBe(0);
});
