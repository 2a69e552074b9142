// Works a report's timeline as a reader does. A point is a share of the plot's width, a row, and a lane of that row.
import { settle } from './browser.js';

/** How far below a row's top its lanes are looked at, in the pixels of a timeline that has a few threads. */
const LANES = { wait: 20, line: 24, hold: 26, nested: 47 };

/** Runs in the page: the names of the theme's colours on a short level line of the canvas. */
function coloursAround(canvas, { x, y }) {
  const { left, top } = canvas.getBoundingClientRect();
  const copy = new OffscreenCanvas(8 * devicePixelRatio, 1).getContext('2d');
  copy.drawImage(canvas, Math.round((left - x + 4) * devicePixelRatio), Math.round((top - y) * devicePixelRatio));
  const seen = [...copy.getImageData(0, 0, copy.canvas.width, 1).data]
    .map((byte) => byte.toString(16).padStart(2, '0'))
    .join('')
    .match(/.{8}/g);
  const style = getComputedStyle(canvas);
  const names = ['card', 'hold', 'wait', 'wait-stripe', 'estimate', 'unrecorded', 'running', 'crowd'];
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
      new WheelEvent('wheel', {
        ctrlKey: true,
        deltaY: frame < 60 ? -30 : 30,
        clientX: left + width / 2,
        clientY: top,
      }),
    );
    await new Promise(requestAnimationFrame);
    timesMs.push(performance.now() - startMs);
  }
  const sorted = timesMs.sort((a, b) => a - b).map((timeMs) => timeMs.toFixed(1));
  return `redraw: median ${sorted[60]} ms, p95 ${sorted[114]} ms, longest ${sorted[119]} ms`;
}

export function timelineOf(page, isPhone) {
  const canvas = page.locator('.pinned > canvas');
  // The chart above the rows has the same time axis.
  const crowd = page.locator('#timeline .u-over');
  const rowCount = () => page.evaluate(() => JSON.parse(document.getElementById('data').textContent).run.tracks.length);

  async function locate(share, row, lane) {
    await canvas.evaluate((element) => element.scrollIntoView({ block: 'nearest' }));
    const [plot, rows] = [await crowd.boundingBox(), await canvas.boundingBox()];
    return { x: plot.x + share * plot.width, y: rows.y + (row * rows.height) / (await rowCount()) + LANES[lane] };
  }

  /** Puts a finger on the first point, moves it through the others, and lifts it. */
  async function touch(first, ...others) {
    const session = await page.context().newCDPSession(page);
    const send = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
    await send('touchStart', first);
    for (const point of others) await send('touchMove', point);
    await send('touchEnd');
    await session.detach();
  }

  return {
    locate,
    touch,
    tip: async () => (await page.locator('.tip').innerText()).replace(/\s+/g, ' '),
    range: () => page.locator('.range').innerText(),
    coloursAt: async (...point) => canvas.evaluate(coloursAround, await locate(...point)),
    timeRedraws: () => canvas.evaluate(timeZooming),
    /** In the chart of threads waiting, at a share of its width and of its height. */
    async crowdColoursAt(share, up) {
      const { x, y, width, height } = await crowd.boundingBox();
      return page
        .locator('#timeline .uplot canvas')
        .evaluate(coloursAround, { x: x + share * width, y: y + (1 - up) * height });
    },
    /** Clicks, or taps with a finger that slips a little, as fingers do. */
    async mark(...point) {
      const { x, y } = await locate(...point);
      await (isPhone ? touch({ x, y }, { x: x + 1, y }) : page.mouse.click(x, y));
      await settle(page);
    },
    async point(...point) {
      const { x, y } = await locate(...point);
      await page.mouse.move(x, y);
      await settle(page);
    },
    async drag(from, to) {
      const [start, end] = [await locate(from, 0, 'hold'), await locate(to, 0, 'hold')];
      if (isPhone) await touch(start, end);
      else {
        await page.mouse.move(start.x, start.y);
        await page.mouse.down();
        await page.mouse.move(end.x, end.y);
        await page.mouse.up();
      }
      await settle(page);
    },
    async keys(...keys) {
      await page.getByRole('application').focus();
      for (const key of keys) await page.keyboard.press(key);
      await settle(page);
    },
  };
}
