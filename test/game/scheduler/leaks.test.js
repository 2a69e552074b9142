import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const MANY_GAMES = fileURLToPath(new URL('./fixtures/many-games.js', import.meta.url));
// V8 would enlarge the young generation by steps, whatever it holds: on Node 24 by over 100 MB.
const FLAGS = ['--expose-gc', '--max-semi-space-size=2'];
const LIMIT_MS = 150_000;

test(
  '2,000 games in one process leave threads, handles and memory flat, and the process then ends by itself',
  async () => {
    const { stdout, stderr } = await promisify(execFile)(process.execPath, [...FLAGS, MANY_GAMES, '2000'], {
      timeout: LIMIT_MS,
    });
    const [first, , , last] = JSON.parse(stdout);
    expect(stderr).toBe('');
    expect(last).toMatchObject({ workers: 2, handles: first.handles, files: first.files, listeners: first.listeners });
    // Compiled code still grows a little. One game's world is over a megabyte, and its result about 10 kB.
    expect(last.heapMb - first.heapMb).toBeLessThan(2);
    expect(last.rssMb - first.rssMb).toBeLessThan(30);
  },
  2 * LIMIT_MS,
);
