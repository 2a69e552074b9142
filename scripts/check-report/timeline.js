// The timeline: what it draws, its tips, and moving about in it.
import assert from 'node:assert/strict';
import { hold, profileOf, wait } from '../../test/report/made-up-profiles.js';
import { settle } from './browser.js';
import { check, DESKTOP, isOnScreen, PHONE } from './check.js';
import { cross, planted } from './sources.js';

check('bars are drawn where their events are, in either theme', planted, async ({ page, timeline, isPhone }) => {
  assert.deepEqual(await timeline.coloursAt(0.4, 0, 'hold'), ['hold']);
  assert.deepEqual(await timeline.coloursAt(0.65, 0, 'hold'), ['card']);
  assert.deepEqual(await timeline.coloursAt(0.1, 1, 'wait'), ['card']);
  assert.deepEqual(await timeline.coloursAt(0.4, 1, 'wait'), ['wait', 'wait-stripe']);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const before = await background();
  await page.emulateMedia({ colorScheme: isPhone ? 'light' : 'dark' });
  await settle(page);
  assert.notEqual(await background(), before);
  assert.deepEqual(await timeline.coloursAt(0.8, 0, 'hold'), ['card', 'hold']);
});

check('a click or a tap shows a tip, and one beside all events closes it', planted, async ({ page, timeline }) => {
  await timeline.mark(0.3, 1, 'wait');
  assert.match(await timeline.tip(), /^T2 waited 30 ms for L0 Held by T1 30 ms From/);
  assert.ok(await isOnScreen(page.locator('.tip')));
  await timeline.mark(0.3, 0, 'hold');
  assert.match(await timeline.tip(), /^T1 held L0 for 50 ms Kept waiting T2 30 ms/);
  await timeline.mark(0.7, 1, 'hold');
  assert.match(await timeline.tip(), /Handed over by T1/);
  await timeline.mark(0.8, 0, 'hold');
  assert.match(await timeline.tip(), /^T1 held L1 for 1 µs/);
  await timeline.mark(0.62, 0, 'hold');
  assert.equal(await timeline.tip(), '');
});

check(
  "pointing shows a tip in place of the marked event's, for as long as it lasts",
  planted,
  async ({ timeline }) => {
    await timeline.mark(0.3, 1, 'wait');
    await timeline.point(0.3, 0, 'hold');
    assert.match(await timeline.tip(), /^T1 held/);
    await timeline.point(0.62, 0, 'hold');
    assert.match(await timeline.tip(), /^T2 waited/);
  },
  [DESKTOP],
);

check(
  "a wait's tip lists its holders by time held",
  profileOf([hold(1, 0, 0, 10), hold(2, 0, 10, 30), hold(3, 0, 30, 80), hold(1, 0, 80, 95), wait(4, 0, 5, 100, 3)]),
  async ({ timeline, press }) => {
    await press('Longest wait');
    assert.match(await timeline.tip(), /Held by T3 50 ms T1 20 ms T2 20 ms No hold is recorded for 5 ms of it/);
  },
);

check(
  "a nested hold doesn't hide the outer one",
  profileOf([hold(1, 0, 0, 100), hold(1, 1, 1, 80)]),
  async ({ timeline }) => {
    assert.deepEqual(await timeline.coloursAt(0.7, 0, 'nested'), ['hold']);
    assert.deepEqual(await timeline.coloursAt(0.9, 0, 'nested'), ['card']);
    await timeline.mark(0.3, 0, 'hold');
    assert.match(await timeline.tip(), /^T1 held L0 for 100 ms From/);
    await timeline.mark(0.7, 0, 'nested');
    assert.match(await timeline.tip(), /^T1 held L1 for 79 ms While holding L0/);
  },
);

check('threads sort worst first, for the selected lock too', cross, async ({ page, timeline, rows }) => {
  async function order() {
    const names = [];
    await timeline.keys('ArrowUp', 'ArrowUp', 'ArrowUp');
    for (let row = 0; row < 3; row++) {
      await timeline.keys('n');
      names.push((await timeline.tip()).split(' ')[0]);
      await timeline.keys('ArrowDown');
    }
    return names.join();
  }
  assert.equal((await rows('Threads')).map(([name]) => name).join(), 'T1,T3,T2');
  assert.equal(await order(), 'T1,T3,T2');
  await page.getByLabel('Order').selectOption('Most waited');
  assert.equal(await order(), 'T2,T1,T3');
  await page.getByLabel('Order').selectOption('Most wait caused');
  await page.locator('#lock-picker').selectOption('North');
  assert.equal(await order(), 'T3,T2,');
});

/** 60 threads. The longest wait is that of the last row, late in the run. */
const crowded = profileOf([
  ...Array.from({ length: 59 }, (_, at) => [hold(at, at, at, at + 2), wait(at + 1, at, at + 1, at + 2, at)]).flat(),
  wait(59, 58, 90, 95, 58),
  hold(0, 0, 99, 100),
]);

check('"Longest wait" scrolls its answer into view', crowded, async ({ page, timeline, button, press }) => {
  await button('Longest wait').evaluate((element) => element.scrollIntoView({ block: 'end' }));
  await press('Longest wait');
  assert.match(await timeline.tip(), /^T59 waited 5 ms/);
  assert.match(await timeline.range(), /^Showing 12.5 ms, from 86.3 ms, and threads \d+ to 60 of 60/);
  assert.ok(await isOnScreen(page.locator('.tip')));
  assert.ok(await isOnScreen(page.locator('.pinned > canvas')));
});

check('zooming keeps the marked event, and keys work after a button', planted, async ({ timeline, press, keys }) => {
  await timeline.mark(0.8, 0, 'hold');
  for (let times = 0; times < 3; times++) await press('Zoom in');
  assert.equal(await timeline.range(), 'Showing 12.5 ms, from 73.8 ms');
  assert.match(await timeline.tip(), /^T1 held L1/);
  await keys('+');
  assert.equal(await timeline.range(), 'Showing 6.25 ms, from 76.88 ms');
  await press('Whole run');
  assert.match(await timeline.tip(), /^T1 held L1/);
  await keys('l');
  assert.match(await timeline.tip(), /^T2 waited/);
});

check('dragging moves', planted, async ({ timeline, press }) => {
  await press('Zoom in');
  await timeline.drag(0.6, 0.4);
  assert.match(await timeline.range(), /^Showing 50 ms, from 3(4\.9|5\.[01]) ms/);
  assert.equal(await timeline.tip(), '');
});

const hasScrolled = (page, before) => page.waitForFunction((top) => scrollY !== top, before);

check(
  'the wheel scrolls the page, and with Ctrl zooms about the pointer',
  cross,
  async ({ page, timeline }) => {
    await timeline.point(0.4, 0, 'hold');
    await page.keyboard.down('Control');
    await page.mouse.wheel(0, -150);
    await page.keyboard.up('Control');
    await settle(page);
    assert.equal(await timeline.range(), 'Showing 50 ms, from 20.0 ms');
    for (const pixels of [40, -20]) {
      const before = await page.evaluate(() => scrollY);
      await page.mouse.wheel(0, pixels);
      await hasScrolled(page, before);
    }
    assert.equal(await timeline.range(), 'Showing 50 ms, from 20.0 ms');
  },
  [DESKTOP],
);

check(
  'a swipe over the timeline scrolls the page',
  cross,
  async ({ page, timeline, press }) => {
    await press('Zoom in');
    const { x, y } = await timeline.locate(0.5, 2, 'hold');
    const before = await page.evaluate(() => scrollY);
    await timeline.touch(...[0, 30, 60, 90].map((up) => ({ x, y: y - up })));
    await hasScrolled(page, before);
    assert.equal(await timeline.range(), 'Showing 50 ms, from 25.0 ms');
  },
  [PHONE],
);

check('the keyboard reaches the timeline, zooms, moves and reads events', planted, async ({ page, timeline, keys }) => {
  await keys(...Array(8).fill('Tab'));
  assert.equal(await page.locator(':focus').getAttribute('aria-label'), 'Timeline');
  await keys('+', 'ArrowRight');
  assert.equal(await timeline.range(), 'Showing 50 ms, from 35.0 ms');
  await keys('0', 'ArrowDown', 'ArrowDown', 'n');
  assert.match(await timeline.tip(), /^T2 waited/);
  await keys('n');
  assert.match(await timeline.tip(), /^T2 held/);
  await keys('p');
  assert.match(await timeline.tip(), /^T2 waited/);
  await keys('Escape');
  assert.equal(await timeline.tip(), '');
});

check(
  'a microsecond in an hour can be seen and reached',
  profileOf([hold(1, 0, 0, 1), wait(1, 0, 18e5, 18e5 + 0.001), hold(1, 0, 36e5, 36e5)]),
  async ({ timeline }) => {
    assert.ok((await timeline.coloursAt(0.5, 0, 'wait')).length > 1);
    await timeline.keys('l');
    assert.match(await timeline.range(), /^Showing 2.5 µs, from 1799\.999999/);
    assert.match(await timeline.tip(), /^T1 waited 1 µs for L0 Its holder is not known/);
  },
  [DESKTOP],
);
