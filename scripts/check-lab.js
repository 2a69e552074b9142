// Uses the lab in headless Chromium, as a student would: `npm run test:lab`.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { launchBrowser } from './check-report/browser.js';

const ROOT = fileURLToPath(new URL('../', import.meta.url));
const LIMIT_MS = 240_000;

const browser = await launchBrowser();
const folder = mkdtempSync(join(tmpdir(), 'chestlock-lab-'));
mkdirSync(join(folder, 'node_modules'));
symlinkSync(ROOT, join(folder, 'node_modules', 'chestlock'), 'junction');
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Runs a command in the student's folder until the test ends, and gives the address that it prints. */
async function serve(context, ...args) {
  const child = spawn(process.execPath, [join(ROOT, 'dist/lib/cli/main.js'), ...args], {
    cwd: folder,
    timeout: LIMIT_MS,
  });
  const ended = once(child, 'close');
  context.after(() => child.kill('SIGINT') && ended);
  const [text] = await once(args[0] === 'play' ? child.stderr : child.stdout, 'data');
  return { child, url: /http:\S+/.exec(text)[0] };
}

/** A tab that fails the test if it logs an error, opens a dialog, or asks anything of another server. */
async function open(url, options) {
  const page = await browser.newPage({ permissions: ['clipboard-read', 'clipboard-write'], ...options });
  const problems = [];
  page.setDefaultTimeout(60_000);
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.stack));
  page.on('request', (request) => request.url().startsWith(url) || problems.push(request.url()));
  page.on('dialog', (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  await page.goto(url);
  return {
    page,
    /** Waits until an element has this text. */
    sees: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor(),
    press: (name) => page.getByRole('button', { name, exact: true }).click(),
    async keys(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    async close() {
      await page.close();
      assert.deepEqual(problems, []);
    },
  };
}

function edit(name, from, to) {
  const file = join(folder, name);
  const text = readFileSync(file, 'utf8');
  assert.ok(text.includes(from), `${name} has no ${from}`);
  writeFileSync(file, text.replace(from, to));
}

const check = (name, run) => test(name, { timeout: LIMIT_MS }, run);
const thread = (name) => `.thread[aria-label="${name}"]`;
const STORE = 'Atomics.store(coins, 0, total + 5);';

check('a lesson is broken by hand, stepped back, fixed in an editor and searched', async (context) => {
  const { url } = await serve(context, 'lab');
  const { page, sees, press, keys, close } = await open(url);
  await page.getByRole('link', { name: 'Lost update' }).click();
  await page.locator(`${thread('Marrow')} .step`).click();
  await sees(`${thread('Marrow')} [aria-current=true]`, STORE);
  assert.doesNotMatch(await page.locator(`${thread('Marrow')} .source`).innerText(), /withLock/);
  await keys('h');
  await sees(`${thread('Quill')} .hinted`, 'load(coins[0])');
  await keys('2', '1', '2');
  await sees('#news', /You broke it.*the chest holds 5/);
  await press('Copy');
  await sees('.command button', 'Copied');
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /--steps Marrow,Quill,Marrow,Quill$/);

  await keys('ArrowLeft', 'ArrowLeft', 'ArrowLeft');
  await sees(`${thread('Quill')} .step`, 'load(coins[0])');
  await sees('#memory .cell', /^0$/);
  await keys('1', '2', '2');
  await sees('#news', 'This order is harmless');
  await sees('#memory .cell', /^10$/);

  // A second tab has a run of its own.
  const second = await open(url);
  await second.page.getByRole('link', { name: 'Lost update' }).click();
  await second.press('Search for the shortest failure');
  await second.sees('#news', /Assertion failed, found in/);
  await second.keys('r', 'ArrowRight');
  await second.sees('#news', "Step 1 of 4 of the explorer's");
  await second.close();
  await sees('#memory .cell', /^10$/);

  await press('Make a copy to edit');
  await sees('#news', 'Open lost-update.mjs in your editor');
  edit('lost-update.mjs', STORE, 'Atomics.add(coins, 0, 5;');
  await sees('#news', 'Syntax error: lost-update.mjs:');
  await sees('.listing [aria-current=true]', 'Atomics.add(coins, 0, 5;');
  edit('lost-update.mjs', '0, 5;', '0, 5);');
  await sees('#news', 'Reloaded lost-update.mjs');
  await keys('s');
  await sees('#news', 'That covers every schedule.');
  await page.getByRole('link', { name: 'Contents' }).click();
  await sees('#lessons li', /Lost update\s*passed/);
  await close();
});

check('an exercise is failed with its schedule, answered and passed', async (context) => {
  const { url } = await serve(context, 'lab', 'mine');
  const { page, sees, press, close } = await open(url);
  await page.getByRole('link', { name: 'Harbour dues' }).click();
  await press('Make a copy to edit');
  await sees('#news', 'in your editor');
  await press('Mark my answer');
  await sees('#news', /Failed the trial.*broke a rule/);
  await sees('.thread .tag', 'failed');
  edit('mine/harbour-dues.mjs', 'return {};', 'return { locks: Array.from({ length: chests }, () => new Mutex()) };');
  edit('mine/harbour-dues.mjs', '  putCoinsIn();', '  shared.locks[chest].withLock(putCoinsIn);');
  await sees('.source', 'withLock(putCoinsIn)');
  await press('Mark my answer');
  await sees('#news', /^Passed: /);
  await close();
});

check('a livelock is pointed out once the threads have gone round in step', async (context) => {
  const { url } = await serve(context, 'lesson', 'livelock', '--step');
  const { sees, keys, close } = await open(url);
  await sees(thread('Quill'), 'east.lock()');
  await keys(...'121212');
  await sees('#news', /Going in circles.*the last 6 steps/);
  await keys('ArrowLeft');
  await sees('#news', 'You are the scheduler');
  await close();
});

check("a lock's holder and queue show on a phone, names stay text, and a server's end is told", async (context) => {
  const markup = '<img src=x onerror=alert(1)>';
  const source = `import { Mutex } from 'chestlock/sync';
const visit = ({ door }) => Mutex.from(door).withLock(() => {}); // </script>${markup}
export default { setup: () => ({ door: new Mutex({ name: '<b>' }).handle }), threads: { '${markup}': visit, bo: visit } };`;
  writeFileSync(join(folder, 'door.mjs'), source);
  const { url, child } = await serve(context, 'explore', 'door.mjs', '--step', '--steps', markup);
  const { page, sees, keys } = await open(url, { colorScheme: 'dark', viewport: { width: 390, height: 800 } });
  await sees('#locks td', markup);
  await keys('2');
  await sees(`${thread('bo')} .step`, `Waits for Mutex "<b>"; ${markup} holds it.`);
  assert.deepEqual(await page.locator('#locks td').allInnerTexts(), [markup, 'bo']);
  assert.equal(await page.locator('main img, main b').count(), 0);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  child.kill('SIGINT');
  await sees('[role=alert]', 'The server does not answer');
  await page.close();
});

check('a queue forms at a chest while a human thinks, and clears when they leave', async (context) => {
  const flags = '--places 1 --slots 1 --human Me --robots 2 --moves 1000 --hold-ms 0 --think-ms 50';
  const { url, child } = await serve(context, 'play', '--watch', ...flags.split(' '));
  const { page, sees, close } = await open(url);
  await sees('#locks tr', /Me(Robot\d){2}$/);
  await sees('#locks tr', /^the terminalMe$/);
  assert.equal(await page.locator('.place.queued').count(), 1);
  assert.deepEqual(await page.locator('.token.waiting title').allTextContents(), ['Robot1', 'Robot2']);
  await sees('#players tr', /Robot1waits for Me/);
  await page.locator('.timeline path.wait[d^=M]').waitFor();
  child.stdin.end('q\n');
  await sees('#players tr', /Mequit/);
  child.kill('SIGINT');
  await sees('#news', 'The game is over');
  assert.equal(await page.locator('.place.queued').count(), 0);
  await close();
});
