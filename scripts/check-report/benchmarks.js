// The page that `chestlock bench --html` writes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { renderHtml } from '../../dist/bench/internal.js';
import { HOSTILE_NAME } from '../../test/report/made-up-profiles.js';
import { check, DESKTOP } from './check.js';
import { assertFits } from './layout.js';

const stored = JSON.parse(readFileSync(new URL('../../test/formats/samples/bench-1.json', import.meta.url), 'utf8'));
const row = (name, perSecond, marginPercent, fault) => ({ name, perSecond, marginPercent, rounds: [1, 1], fault });
const point = (title, threads, rows) => ({
  ...stored.cases[0],
  id: `locks/${title}/${threads}`,
  curve: { title, threads },
  rows,
});
const html = renderHtml({
  ...stored,
  cases: [
    point('empty', 1, [row('ours', 80, 25), row(HOSTILE_NAME, 40, 5)]),
    point('empty', 2, [row('ours', 50, 10), row(HOSTILE_NAME, 52, 10)]),
    point('long', 1, [row('ours', 10, 1), row('peer', 5, 1), row('broken', 90, 1, 'it lost an update')]),
  ],
});

/** Runs in the page: the highest and lowest of the first line's pixels near the first point, as shares of the axis. */
function extentOfFirstPoint(plot) {
  const canvas = plot.parentElement.querySelector('canvas');
  const [area, whole] = [plot.getBoundingClientRect(), canvas.getBoundingClientRect()];
  const colour = getComputedStyle(plot).getPropertyValue('--series-0');
  const [left, top] = [area.left - whole.left, area.top - whole.top].map((each) => each * devicePixelRatio);
  const [width, height] = [area.width / 4, area.height].map((each) => Math.round(each * devicePixelRatio));
  const { data } = canvas.getContext('2d').getImageData(left, top, width, height);
  const hex = (at) => `#${[...data.subarray(at, at + 3)].map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
  const ys = [];
  for (let at = 0; at < data.length; at += 4) if (data[at + 3] > 0 && hex(at) === colour) ys.push(at / 4 / width);
  return [ys.at(-1), ys[0]].map((y) => 1 - y / height);
}

check(
  'the benchmark page names the fastest, draws margins and says which way is better',
  html,
  async ({ page, text, press }) => {
    assert.deepEqual(await page.locator('.fastest li').allInnerTexts(), [
      `1 thread: ours is fastest, at 80.0 locks/s, 2.00 times the rate of ${HOSTILE_NAME}.`,
      `2 threads: ${HOSTILE_NAME} is fastest, at 52.0 locks/s, but too close to call against ours.`,
      '1 thread: ours is fastest, at 10.0 locks/s, 2.00 times the rate of peer.',
    ]);
    for (const part of ['#curve-0', '#curve-1', '#figures', '#rows'])
      assert.match(await text(part), /Higher is better/);
    // 80 ± 25% on an axis that ends at 105.
    const plot = page.locator('.u-over').first();
    const [least, most] = (await plot.evaluate(extentOfFirstPoint)).map((share) => share * 105);
    assert.ok(Math.abs(least - 60) < 1.5 && Math.abs(most - 100) < 1.5, `${least} to ${most}`);
    await press(plot);
    assert.match(await text('#curve-0 .u-legend'), /ours\s*(80 ±25|50 ±10)%/);
    await assertFits(page);
  },
);

check(
  'the stored bench-1.json opens',
  renderHtml(stored),
  async ({ text }) =>
    assert.match(await text('.fastest'), /^1 thread: pthread is fastest, .* too close to call against adaptive/),
  [DESKTOP],
);
