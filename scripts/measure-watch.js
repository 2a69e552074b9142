// What `play --watch` takes from a free-running game: `node scripts/measure-watch.js`, after a build, on Linux.
// Players do nothing for the page, so the cost is the processor time of the main thread and of the browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { launchBrowser } from './check-report/browser.js';

const MAIN = fileURLToPath(new URL('../dist/lib/cli/main.js', import.meta.url));
const FLAGS = '--watch --robots 4 --places 1000 --moves 2000000000 --seed 1'.split(' ');
/** Until the timeline is full. */
const WARM_UP_MS = 15_000;
const WINDOW_MS = 10_000;
const WINDOWS = 2;
const TICK_MS = 10;

const browser = await launchBrowser();
const session = await browser.newBrowserCDPSession();
const game = spawn(process.execPath, [MAIN, 'play', ...FLAGS], { timeout: 120_000 });
await (await browser.newPage()).goto(/http:\S+/.exec(await once(game.stderr, 'data'))[0]);

async function readTimes() {
  const fields = readFileSync(`/proc/${game.pid}/task/${game.pid}/stat`, 'utf8').split(') ')[1].split(' ');
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  return {
    wallMs: performance.now(),
    mainMs: (Number(fields[11]) + Number(fields[12])) * TICK_MS,
    browserMs: processInfo.reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0),
  };
}

await sleep(WARM_UP_MS);
for (let window = 0; window < WINDOWS; window++) {
  const before = await readTimes();
  await sleep(WINDOW_MS);
  const after = await readTimes();
  const share = (name) => `${((100 * (after[name] - before[name])) / (after.wallMs - before.wallMs)).toFixed(1)}%`;
  console.log(`Of one core: the main thread ${share('mainMs')}, Chromium ${share('browserMs')}`);
}
game.kill('SIGINT');
await browser.close();
