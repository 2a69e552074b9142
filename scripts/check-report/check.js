// Runs a check on a desktop with a mouse, and on a phone with a touch screen.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { renderReport } from 'chestlock/report';
import { launchBrowser, openPage, settle } from './browser.js';
import { timelineOf } from './timeline-driver.js';

export const DESKTOP = { name: 'desktop', viewport: { width: 1280, height: 720 } };
export const PHONE = {
  name: 'phone',
  viewport: { width: 390, height: 844 },
  deviceScaleFactor: 1.5,
  hasTouch: true,
  isMobile: true,
  colorScheme: 'dark',
};

const browser = await launchBrowser();
after(() => browser.close());
/** A tab for each device, since opening one takes longer than most checks. */
const tabs = new Map();

function toolsFor(page, isPhone) {
  const button = (name, within = 'main') => page.locator(within).getByRole('button', { name, exact: true }).first();
  return {
    page,
    isPhone,
    button,
    timeline: timelineOf(page, isPhone),
    text: (selector) => page.locator(selector).innerText(),
    /** The cells of the table with this label, without its headings. */
    rows: (label) =>
      page
        .getByRole('table', { name: label, exact: true })
        .locator('tr:has(td)')
        .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))),
    /** Clicks or taps a locator, or the button with this name. */
    async press(target) {
      await (typeof target === 'string' ? button(target) : target)[isPhone ? 'tap' : 'click']();
      await settle(page);
    },
    async keys(...keys) {
      for (const key of keys) await page.keyboard.press(key);
      await settle(page);
    },
  };
}

/**
 * A test on a page, or on the report of a profile or a game. It also fails if the page logs an error, makes a request or
 * opens a dialog.
 */
export function check(name, source, run, devices = [DESKTOP, PHONE]) {
  for (const device of devices) {
    test(`${device.name}: ${name}`, { timeout: 120_000 }, async (context) => {
      if (!tabs.has(device)) tabs.set(device, await openPage(browser, device));
      const { page, problems, load } = tabs.get(device);
      await load(typeof source === 'string' ? source : renderReport(source));
      assert.deepEqual(problems, []);
      await run({ ...toolsFor(page, device === PHONE), context });
      assert.deepEqual(problems, []);
    });
  }
}

/** Whether all of an element is on the screen, and below the bar that stays at its top. */
export function isOnScreen(locator) {
  return locator.evaluate((element) => {
    const { top, bottom, left, right } = element.getBoundingClientRect();
    const barBottom = document.getElementById('selection').getBoundingClientRect().bottom;
    return top >= barBottom && bottom <= innerHeight + 1 && left >= 0 && right <= innerWidth;
  });
}
