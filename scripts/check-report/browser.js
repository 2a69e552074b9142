// Opens pages in headless Chromium, which is found on PATH or named by the variable CHROMIUM.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome'];

export function launchBrowser() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const executablePath =
    process.env.CHROMIUM ?? PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (executablePath === undefined)
    throw new Error('Chromium is not on PATH. Install it, or set CHROMIUM to its path.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/**
 * A tab that is offline. `load` opens some HTML in it, from a file. `problems` has whatever that page did that it must
 * not: errors and warnings, requests, and dialogs. `options` are those of Playwright's `newPage`.
 */
export async function openPage(browser, options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  const problems = [];
  let url;
  page.setDefaultTimeout(20_000);
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.stack));
  page.on('request', (request) => request.url() !== url.href && problems.push(`request for ${request.url()}`));
  page.on('dialog', (dialog) => {
    problems.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });

  async function load(html) {
    const folder = mkdtempSync(join(tmpdir(), 'chestlock-page-'));
    url = pathToFileURL(join(folder, 'page.html'));
    writeFileSync(url, html);
    problems.length = 0;
    try {
      await page.emulateMedia({ colorScheme: options.colorScheme ?? 'light' });
      // A mouse that stayed where it was would point at something in the new page.
      if (!options.hasTouch) await page.mouse.move(0, 0);
      await page.goto(url.href);
    } finally {
      rmSync(folder, { recursive: true });
    }
    await settle(page);
  }
  return { page, problems, load };
}

/** Waits until the page has been laid out and has drawn what that, or the last input, called for. */
export function settle(page) {
  return page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });
}
