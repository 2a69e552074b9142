// One selection for the whole page, and the map.
import assert from 'node:assert/strict';
import { settle } from './browser.js';
import { check } from './check.js';
import { cross } from './sources.js';

const place = (page, name) => page.locator(`.place[aria-label^="${name}:"]`);

/** What each part of the page shows of the selection. */
async function seen({ page, timeline, text, rows }) {
  return {
    picker: await page.locator('#lock-picker :checked').innerText(),
    pressed: await page
      .locator('#map [aria-pressed=true] text:first-of-type, #locks [aria-pressed=true]')
      .allTextContents(),
    // The top row is that of the worst holder: T1, who holds Middle at 30 ms, or T3, who holds North at 85.
    topRow: [await timeline.coloursAt(0.36, 0, 'hold'), await timeline.coloursAt(0.85, 0, 'hold')].join(),
    causes: await text('.causes strong'),
    histogram: await text('#waits .count'),
    bars: await page
      .locator('#waits tbody td')
      .allTextContents()
      .then((counts) => counts.filter((count) => Number(count) > 0)),
    blame: (await rows('Who made whom wait')).map((cells) => cells.join(' ')),
    grid: (await rows('Waiting, by holder and waiter')).map((cells) => cells.join(' ')),
  };
}

const ALL = {
  picker: 'All locks',
  pressed: [],
  topRow: 'hold,card',
  causes: '45 ms',
  histogram: '3 waits, for all locks.',
  bars: ['1', '1', '1'],
  blame: ['T1 T2 30 ms 1 Middle', 'T3 T2 15 ms 2 North'],
  grid: ['T1 30 ms 30 ms', 'T3 15 ms 15 ms'],
};
const NORTH = {
  picker: 'North',
  pressed: ['North', 'North'],
  topRow: 'card,hold',
  causes: '15 ms',
  histogram: '2 waits for North.',
  bars: ['1', '1'],
  blame: ['T3 T2 15 ms 2 North'],
  grid: ['T3 15 ms 15 ms'],
};

check('a lock that is picked anywhere narrows every part', cross, async (tools) => {
  const { page, timeline, button, press } = tools;
  const ways = {
    map: () => press(place(page, 'North')),
    locks: () => press(button('North', '#locks')),
    blame: () => press(button('North', '#blame')),
    picker: () =>
      page
        .locator('#lock-picker')
        .selectOption('North')
        .then(() => settle(page)),
    timeline: () => timeline.mark(0.87, 2, 'wait').then(() => press('Select its lock')),
  };
  assert.deepEqual(await seen(tools), ALL);
  for (const [name, pick] of Object.entries(ways)) {
    await pick();
    assert.deepEqual(await seen(tools), NORTH, name);
    await press('Show all');
  }
  await timeline.keys('Escape');
  assert.deepEqual(await seen(tools), ALL);
});

check('a place where nobody came says so, and a second press shows all', cross, async ({ page, text, press }) => {
  await page.locator('#causes').evaluate((section) => section.scrollIntoView());
  const { y } = await place(page, 'West').boundingBox();
  await press(place(page, 'West'));
  assert.ok(Math.abs((await place(page, 'West').boundingBox()).y - y) < 4, 'the place stays under the pointer');
  assert.match(await text('#selection'), /Nobody waited for it/);
  assert.match(await text('#blame'), /No wait for this lock/);
  assert.match(await text('#map .details'), /^West: 0 of 0/);
  await press('Longest wait');
  assert.equal(await text('.remark'), 'Nobody waited for this lock.');
  await press(place(page, 'West'));
  assert.equal(await text('#waits .count'), ALL.histogram);
});

check("the map's arrow keys follow the compass", cross, async ({ page, text, keys }) => {
  await page.locator('.place[tabindex="0"]').focus();
  // West has no exit, and there the drawing decides.
  const walk =
    'Up North, Up North, Down Middle, Right East, Left Middle, Down South, Up Middle, Left West, Right Middle';
  for (const [direction, name] of walk.split(', ').map((step) => step.split(' '))) {
    await keys(`Arrow${direction}`);
    assert.match(await page.locator(':focus').getAttribute('aria-label'), new RegExp(`^${name}:`));
  }
  await keys('n', 'Enter');
  assert.match(await text('#map .details'), /^North: /);
  assert.equal(await text('#waits .count'), NORTH.histogram);
});
