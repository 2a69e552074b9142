// Works a report's timeline as a reader does. A point is a share of the plot's width, a row, and `wait` or `hold`.
import { settle } from './check-report-browser.js';

/** How far from a row's middle its bars are looked at, in pixels. */
const LANE_OFFSET = { wait: -4, hold: 3 };
/** In a timeline of a few threads. */
const ROW_HEIGHT = 48;

/** Runs in the page: the names of the theme's colours on a short level line of the canvas. */
function coloursAround(canvas, { x, y }) {
  const { left, top } = canvas.getBoundingClientRect();
  const copy = new OffscreenCanvas(8, 1).getContext('2d');
  copy.drawImage(canvas, Math.round(left - x) + 4, Math.round(top - y));
  const seen = [...copy.getImageData(0, 0, 8, 1).data]
    .map((byte) => byte.toString(16).padStart(2, '0'))
    .join('')
    .match(/.{8}/g);
  const style = getComputedStyle(canvas);
  const names = ['card', 'hold', 'wait', 'wait-stripe'];
  const nameOf = (rgba) => names.find((name) => `${style.getPropertyValue(`--${name}`)}ff` === `#${rgba}`) ?? rgba;
  return [...new Set(seen.map(nameOf))].sort();
}

/** Runs in the page: zooms from the whole run in and out again, and times the script's work in each frame. */
async function timeZooming(canvas) {
  const { left, top, width } = canvas.getBoundingClientRect();
  const timesMs = [];
  for (let frame = 0; frame < 120; frame++) {
    let startMs;
    // A frame's callbacks run in the order in which they were asked for, so these two enclose the redraw.
    requestAnimationFrame(() => {
      startMs = performance.now();
    });
    canvas.dispatchEvent(
      new WheelEvent('wheel', { deltaY: frame < 60 ? -30 : 30, clientX: left + width / 2, clientY: top }),
    );
    await new Promise(requestAnimationFrame);
    timesMs.push(performance.now() - startMs);
  }
  const sorted = timesMs.sort((a, b) => a - b).map((timeMs) => timeMs.toFixed(1));
  return `redraw: median ${sorted[60]} ms, p95 ${sorted[114]} ms, longest ${sorted[119]} ms`;
}

export function timelineOf(page) {
  const canvas = page.locator('.pinned > canvas');

  async function locate(share, row, kind) {
    // The chart above the rows has the same time axis.
    const [plot, rows] = [await page.locator('#timeline .u-over').boundingBox(), await canvas.boundingBox()];
    return { x: plot.x + share * plot.width, y: rows.y + (row + 0.5) * ROW_HEIGHT + LANE_OFFSET[kind] };
  }

  return {
    tip: () => page.locator('.tip').innerText(),
    range: () => page.locator('.range').innerText(),
    coloursAt: async (...point) => canvas.evaluate(coloursAround, await locate(...point)),
    timeRedraws: () => canvas.evaluate(timeZooming),
    async point(...point) {
      const { x, y } = await locate(...point);
      await page.mouse.move(x, y);
      await settle(page);
    },
    async wheel(pixels) {
      await page.mouse.wheel(0, pixels);
      await settle(page);
    },
    async press(...keys) {
      await page.getByRole('application').focus();
      for (const key of keys) await page.keyboard.press(key);
      await settle(page);
    },
  };
}
