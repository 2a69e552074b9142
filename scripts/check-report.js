// Checks the HTML report in headless Chromium: `npm run test:report`.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { generateWorld, simulate } from 'chestlock';
import { renderReport, renderTrace } from 'chestlock/report';
import { HOSTILE_NAME, hold, profileOf, queueingEvents, wait, withProfile } from '../test/report/made-up-profiles.js';
import { launchBrowser, openPage, settle } from './check-report-browser.js';
import { timelineOf } from './check-report-timeline.js';

const browser = await launchBrowser();
after(() => browser.close());

/** A test on the report of `source`. It fails if the page logs an error, makes a request or opens a dialog. */
function check(name, source, run, options) {
  test(name, { timeout: 120_000 }, async (context) => {
    const { page, problems } = await openPage(browser, renderReport(source), options);
    context.after(() => page.close());
    assert.deepEqual(problems, []);
    await run({ page, timeline: timelineOf(page), text: (selector) => page.locator(selector).innerText(), context });
    assert.deepEqual(problems, []);
  });
}

const world = generateWorld({ places: 4 });
const game = await simulate({
  players: [HOSTILE_NAME, 'Bob', 'Cy', 'Dee'].map((name) => ({ name })),
  world: { ...world, places: world.places.map((place) => ({ ...place, name: `${HOSTILE_NAME} ${place.id}` })) },
  moves: 60,
  holdMs: 2,
  profile: true,
});
/** Over 100 ms, T1 holds L0 for the first half, while T2 comes to wait for it. L1 is held for a microsecond. */
const planted = profileOf([hold(1, 0, 0, 50), wait(2, 0, 20, 50, 1), hold(2, 0, 50, 100), hold(1, 1, 80, 80.001)]);

check('a real game has every part, and hostile names stay text', game, async ({ page, timeline, text }) => {
  assert.deepEqual(await page.locator('h2').allInnerTexts(), [
    'Timeline',
    'Map',
    'How long waits took',
    'Locks',
    'Who made whom wait',
    'Threads',
    'Standings',
  ]);
  assert.match(await text('#bottleneck'), /\w.*\.$/);
  await timeline.press('l');
  assert.match(await timeline.tip(), /waited .* for .*\n+Held by /);
  await page.locator('.place').first().hover();
  for (const part of ['.tip', '#map .details', '#locks', '#blame', '#threads', '#standings']) {
    assert.ok((await text(part)).includes(HOSTILE_NAME), part);
  }
  assert.equal(await page.locator('img').count(), 0);
  assert.equal(await page.locator('script').count(), 2);
});

test("a real game's trace has hand-overs", () =>
  assert.ok(JSON.parse(renderTrace(game)).traceEvents.some(({ ph }) => ph === 'f')));

check('bars are drawn where their events are, and only waits are striped', planted, async ({ timeline }) => {
  assert.deepEqual(await timeline.coloursAt(0.25, 0, 'hold'), ['hold']);
  assert.deepEqual(await timeline.coloursAt(0.65, 0, 'hold'), ['card']);
  assert.deepEqual(await timeline.coloursAt(0.8, 0, 'hold'), ['card', 'hold']);
  assert.deepEqual(await timeline.coloursAt(0.1, 1, 'wait'), ['card']);
  assert.deepEqual(await timeline.coloursAt(0.4, 1, 'wait'), ['wait', 'wait-stripe']);
});

check('the timeline follows a change of theme', planted, async ({ page, timeline }) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  await settle(page);
  assert.notEqual(await background(), light);
  assert.deepEqual(await timeline.coloursAt(0.8, 0, 'hold'), ['card', 'hold']);
});

check('hovering names the lock and its holder', planted, async ({ timeline }) => {
  await timeline.point(0.3, 1, 'wait');
  assert.match(await timeline.tip(), /^T2 waited 30 ms for L0\n+Held by T1\n/);
  await timeline.point(0.3, 0, 'hold');
  assert.match(await timeline.tip(), /^T1 held L0 for 50 ms\n+Kept waiting: T2\n/);
  await timeline.point(0.7, 1, 'hold');
  assert.match(await timeline.tip(), /Handed over by T1/);
  await timeline.point(0.8, 0, 'hold');
  assert.match(await timeline.tip(), /^T1 held L1 for 1 µs/);
  await timeline.point(0.6, 0, 'hold');
  assert.equal(await timeline.tip(), '');
});

check('the wheel zooms about the pointer, and dragging moves', planted, async ({ page, timeline }) => {
  assert.equal(await timeline.range(), 'Showing 100 ms, from 0 ms');
  await timeline.point(0.4, 0, 'hold');
  await timeline.wheel(-150);
  assert.equal(await timeline.range(), 'Showing 50 ms, from 20.0 ms');
  await page.mouse.down();
  await timeline.point(0.2, 0, 'hold');
  await page.mouse.up();
  assert.equal(await timeline.range(), 'Showing 50 ms, from 30.0 ms');
  assert.deepEqual(await timeline.coloursAt(0.45, 0, 'hold'), ['card']);
  await timeline.wheel(600);
  assert.equal(await timeline.range(), 'Showing 100 ms, from 0 ms');
});

check('the keyboard reaches the timeline, zooms, moves and reads events', planted, async ({ page, timeline }) => {
  for (let stop = 0; stop < 6; stop++) await page.keyboard.press('Tab');
  assert.equal(await page.locator(':focus').getAttribute('aria-label'), 'Timeline');
  await timeline.press('+', 'ArrowRight');
  assert.equal(await timeline.range(), 'Showing 50 ms, from 35.0 ms');
  await timeline.press('0', 'ArrowDown', 'ArrowDown', 'n');
  assert.match(await timeline.tip(), /^T2 waited/);
  await timeline.press('n');
  assert.match(await timeline.tip(), /^T2 held/);
  await timeline.press('p');
  assert.match(await timeline.tip(), /^T2 waited/);
  await timeline.press('Escape');
  assert.equal(await timeline.tip(), '');
});

check('a lock can be picked, and a table sorted', planted, async ({ page, timeline, text }) => {
  assert.equal(await page.locator('#map, #standings, .gap').count(), 0);
  await page.locator('#timeline select').selectOption('L1');
  await settle(page);
  assert.deepEqual(await timeline.coloursAt(0.25, 0, 'hold'), ['card']);
  assert.deepEqual(await timeline.coloursAt(0.8, 0, 'hold'), ['card', 'hold']);
  await page.locator('#waits select').selectOption('L1');
  assert.match(await text('#waits'), /Waits in the timeline: 0/);
  const heading = page.locator('#locks').getByRole('button', { name: 'Total wait' });
  await heading.press('Enter');
  assert.match(await text('#locks tbody'), /^L0/);
  await heading.press('Enter');
  assert.match(await text('#locks tbody'), /^L1/);
});

check('the arrow keys walk the map', game, async ({ page, text }) => {
  await page.locator('.place[tabindex="0"]').focus();
  const seen = new Set();
  for (const _ of world.places) {
    await page.keyboard.press('ArrowRight');
    seen.add(await text('#map .details'));
  }
  assert.equal(seen.size, world.places.length);
});

check(
  'a phone needs no sideways scrolling',
  game,
  async ({ page }) => assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360),
  { viewport: { width: 360, height: 700 }, deviceScaleFactor: 2.5, colorScheme: 'dark' },
);

check(
  'dropped events and sampled holds are told',
  { ...planted, droppedEvents: 6, holdsAreSampled: true },
  async ({ text }) => assert.match(await text('#timeline'), /lacks 6 of 10 events.*Only a sample/s),
);

check('an empty profile says so', profileOf([]), async ({ text }) =>
  assert.match(await text('main'), /No wait or hold was recorded.*Nobody waited/s),
);

check(
  'a microsecond in an hour can be seen and reached',
  profileOf([hold(1, 0, 0, 1), wait(1, 0, 18e5, 18e5 + 0.001), hold(1, 0, 36e5, 36e5)]),
  async ({ timeline }) => {
    assert.ok((await timeline.coloursAt(0.5, 0, 'wait')).length > 1);
    await timeline.press('l');
    assert.match(await timeline.range(), /^Showing 2 µs, from 1799\.9999995/);
    assert.match(await timeline.tip(), /^T1 waited 1 µs for L0\n+Its holder is not known/);
  },
);

const large = { ...game, world: generateWorld({ places: 100_000, items: 0 }) };
check(
  '100,000 places',
  withProfile(large, queueingEvents({ count: 50_000, threads: 8, locks: 100_000 })),
  async ({ page, text }) => {
    assert.equal(await page.locator('.place').count(), 64);
    assert.match(await text('#map'), /of 100,000/);
  },
);

for (const threads of [1, 8, 256]) {
  const profile = profileOf(queueingEvents({ count: 200_000, threads, locks: 20 }));
  check(`200,000 events on ${threads} threads`, profile, async ({ timeline, context }) => {
    context.diagnostic(await timeline.timeRedraws());
    await timeline.press(...Array(threads).fill('ArrowDown'), 'n');
    assert.match(await timeline.tip(), new RegExp(`^T${threads - 1} `));
  });
}
