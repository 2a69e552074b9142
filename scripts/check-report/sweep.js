// The page that `chestlock sweep --html` writes.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { settle } from './browser.js';
import { check, DESKTOP } from './check.js';
import { assertFits } from './layout.js';

const MAIN = fileURLToPath(new URL('../../dist/lib/cli/main.js', import.meta.url));
const NAME = '</script><script>alert(1)</script><b>';

function pageOf(flags, ...more) {
  const folder = mkdtempSync(join(tmpdir(), 'chestlock-sweep-'));
  const file = join(folder, 'page.html');
  try {
    const args = [MAIN, 'sweep', '--clock', 'virtual', '--jobs', '1', '--html', file, ...flags.split(' '), ...more];
    execFileSync(process.execPath, args, { timeout: 100_000 });
    return readFileSync(file, 'utf8');
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const fixed = pageOf(
  '--places 1 --robots 1,2,4,8 --hold-ms 5,10 --think-ms 30 --seeds 2',
  '--player',
  `${NAME}=random`,
);

check('points that agree with the theory are drawn on its line', fixed, async ({ page, text, rows }) => {
  await settle(page);
  const onTheLine = await page.locator('#throughput .series').evaluateAll((all) =>
    all.flatMap((series) => {
      const line = series.querySelector('.theory');
      return [...series.querySelectorAll('.point [transform]')].map((marker) => {
        const { e: x, f: y } = marker.transform.baseVal[0].matrix;
        return line.getAttribute('d').includes(`${x.toFixed(2)} ${y.toFixed(2)}`);
      });
    }),
  );
  assert.deepEqual(onTheLine, Array(8).fill(true));
  assert.match(
    await text('#verdicts'),
    /With hold 10 ms, throughput stops growing at 4 players, with 100 moves a second/,
  );
  assert.ok((await text('main')).includes(`played by ${NAME}`));
  assert.deepEqual((await rows('Cells')).at(-1).slice(0, 3), ['8', '10', '100']);
  await assertFits(page);
});

const drawn = pageOf('--places 1,2,4 --robots 4 --timing exponential --hold-ms 5 --moves 40 --seeds 4');

check(
  'intervals are drawn, and a plot is saved as SVG that stands alone',
  drawn,
  async ({ page, button }) => {
    await settle(page);
    const heights = await page
      .locator('#throughput .interval')
      .evaluateAll((bars) => bars.map((bar) => bar.getBBox().height));
    assert.ok(heights.length === 3 && heights.every((height) => height > 1), String(heights));
    const [download] = await Promise.all([page.waitForEvent('download'), button('Save as SVG', '#throughput').click()]);
    const svg = readFileSync(await download.path(), 'utf8');
    assert.equal(download.suggestedFilename(), 'throughput.svg');
    assert.match(svg, /^<svg xmlns="http:\/\/www.w3.org\/2000\/svg".*>Places<.*>Moves a second</);
    assert.doesNotMatch(svg, /var\(|NaN/);
  },
  [DESKTOP],
);
