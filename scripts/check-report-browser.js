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
 * Opens `html` from a file, offline. `problems` collects whatever a page must not do: errors and warnings, requests,
 * and dialogs. `options` are those of Playwright's `newPage`.
 */
export async function openPage(browser, html, options = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'chestlock-page-'));
  const url = pathToFileURL(join(folder, 'page.html'));
  writeFileSync(url, html);
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, offline: true, ...options });
  const problems = [];
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.stack));
  page.on('request', (request) => request.url() !== url.href && problems.push(`request for ${request.url()}`));
  page.on('dialog', (dialog) => {
    problems.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  try {
    await page.goto(url.href);
  } finally {
    rmSync(folder, { recursive: true });
  }
  await settle(page);
  return { page, problems };
}

/** Waits until the page has been laid out and has drawn what that, or the last input, called for. */
export function settle(page) {
  return page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });
}
