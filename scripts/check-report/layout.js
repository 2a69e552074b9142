// Tables and charts on a screen of either width.
import assert from 'node:assert/strict';
import { settle } from './browser.js';
import { check } from './check.js';
import { game, planted, profileWithSites } from './sources.js';

/** Runs in the page: scrolls to each cell of each table, and lists what can't then be read whole beside its row's name. */
function unreadableCells() {
  const faults = [];
  for (const details of document.querySelectorAll('details')) details.open = true;
  for (const cell of document.querySelectorAll('.scroller th, .scroller td')) {
    const [scroller, name] = [cell.closest('.scroller'), cell.parentElement.cells[0]];
    scroller.scrollLeft += cell.getBoundingClientRect().right - scroller.getBoundingClientRect().right;
    const [frame, own, names] = [scroller, cell, name].map((each) => each.getBoundingClientRect());
    const isCut = [cell, ...cell.querySelectorAll('div')].some((each) => each.scrollWidth > each.clientWidth + 1);
    if (isCut || own.right > frame.right + 1) faults.push(`cut: ${cell.textContent}`);
    if (names.left < frame.left - 1) faults.push(`out of view: ${name.textContent}`);
    if (cell !== name && own.left < names.right - 1) faults.push(`covered: ${cell.textContent}`);
  }
  return faults;
}

export async function assertFits(page) {
  assert.deepEqual(await page.evaluate(unreadableCells), []);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width);
}

const items = Array.from({ length: 12 }, (_, at) => ({ name: `an item with a long name, number ${at}` }));
const laden = { ...game, standings: game.standings.map((standing) => ({ ...standing, items })) };

check("a game's tables keep their row names in view, and cut nothing off", laden, async ({ page, rows, press }) => {
  assert.ok((await rows('Standings'))[0].at(-1).endsWith('number 11'));
  await press(page.locator('.place[tabindex="0"]'));
  await press('Longest wait');
  await assertFits(page);
});

check('so do the tables of lines', profileWithSites(), ({ page }) => assertFits(page));

check('a table sorts, and the histogram tells of a bar', planted, async ({ page, text, rows, press, isPhone }) => {
  assert.equal(await page.locator('#map, #standings, #causes, .gap').count(), 0);
  for (const first of ['L1', 'L0']) {
    await press(page.locator('#locks button', { hasText: 'Total wait' }));
    assert.equal((await rows('Locks'))[0][0], first);
  }
  const plot = page.locator('#waits .u-over');
  // The one wait is in the second of eight bars.
  const position = { x: (1.5 / 8) * (await plot.boundingBox()).width, y: 100 };
  await (isPhone ? plot.tap({ position }) : plot.hover({ position }));
  await settle(page);
  assert.match(await text('#waits .u-legend'), /under 33.6 ms\s*Waits\s*1$/);
});
