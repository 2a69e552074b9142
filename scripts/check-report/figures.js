// What the figures say: causes, lines of code, estimates and what was not recorded.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { renderProfile } from 'chestlock/report';
import { HOSTILE_NAME, hold, profileOf, wait } from '../../test/report/made-up-profiles.js';
import { check, DESKTOP } from './check.js';
import { game, planted, profileWithSites } from './sources.js';

const profile = profileWithSites();
const ownTask = profileOf([wait(1, 0, 0, 30, 1), hold(2, 0, 30, 50), wait(1, 0, 40, 50, 2)]);
const HOSTILE_LINE = `/app/${HOSTILE_NAME}.js:7`;
const WAITER_LINE = '/app/a/folder/that/is/nested/rather/deeply/waiter.ts:12';

check("holders' and waiters' lines are text, and follow the selection", profile, async ({ rows, button, press }) => {
  const slow = `${HOSTILE_LINE} in ${HOSTILE_NAME}`;
  assert.deepEqual(await rows('Lines that held the lock'), [
    [slow, '30 ms', '42.9%', 'L0'],
    ['/app/quick.js:3', '~20 ms', '~28.6%', 'L0 and 1 more'],
  ]);
  assert.deepEqual(await rows('Lines that waited'), [
    [`${WAITER_LINE} in serve`, '60 ms', '85.7%', 'L0'],
    ['(line not recorded)', '10 ms', '14.3%', 'L1'],
  ]);
  await press(button('L1', '#causes'));
  assert.deepEqual(await rows('Lines that held the lock'), [['/app/quick.js:3', '10 ms', '100.0%', 'L1']]);
  assert.equal((await rows('Lines that waited')).length, 1);
});

check("a wait's tip and the causes divide the waiting alike", profile, async ({ page, timeline, press, keys }) => {
  await press('Longest wait');
  assert.equal(
    await timeline.tip(),
    `T3 waited 60 ms for L0 At …/deeply/waiter.ts:12 Held by T2 at …${HOSTILE_LINE.slice(4)} 30 ms T1 at /app/quick.js:3 10 ms ` +
      "Other causes the waiter's own event loop 15 ms hand-overs between holds 5 ms From 0 ns",
  );
  await keys('s');
  assert.deepEqual(await page.locator('.causes li').allInnerTexts(), [
    '40 ms (66.7%) somebody held the lock',
    "15 ms (25.0%) the waiter's own event loop",
    '5 ms (8.3%) hand-overs between holds',
  ]);
});

check('estimates are marked, and time with no record is not drawn as zero', profile, async ({ timeline, rows }) => {
  assert.deepEqual(
    (await rows('Locks')).map((cells) => cells[7]),
    ['~80 ms', '20 ms'],
  );
  assert.deepEqual(await timeline.coloursAt(0.05, 1, 'hold'), ['estimate']);
  assert.deepEqual(await timeline.coloursAt(0.83, 0, 'hold'), ['unrecorded']);
  assert.deepEqual(await timeline.coloursAt(0.52, 0, 'line'), ['running']);
  assert.deepEqual(await timeline.crowdColoursAt(0.9, 0.5), ['unrecorded']);
  assert.deepEqual(await timeline.crowdColoursAt(0.3, 0.5), ['crowd']);
  await timeline.mark(0.05, 1, 'hold');
  assert.match(await timeline.tip(), /^T1 held L0 for at least 10 ms /);
});

check(
  'an older profile that lacks events and holds says so wherever they are missed',
  {
    ...planted,
    events: planted.events.filter(({ threadId }) => threadId === 1),
    droppedEvents: 2,
    holdsAreSampled: true,
  },
  async ({ timeline, text, rows, button, press }) => {
    assert.match(await text('#timeline'), /lacks 2 of 4 events.*sample/s);
    assert.deepEqual(await timeline.coloursAt(0.1, 1, 'hold'), ['unrecorded']);
    assert.equal((await rows('Locks'))[0][7], '~100 ms');
    await press('Longest wait');
    assert.equal(await text('.remark'), 'The longest wait took 30 ms, and the timeline lacks it.');
    await press(button('L0', '#locks'));
    assert.match(await text('#waits .count'), /^Only 0 of 1 wait for L0/);
  },
);

check(
  "a real game's page agrees with its text report, and hostile names stay text",
  game,
  async ({ page, timeline, text, rows, press }) => {
    const report = renderProfile(game);
    const lineOf = (name) => report.split('\n').find((line) => line.startsWith(name));
    assert.ok(report.includes(await text('#bottleneck')));
    const [[lock, waited, acquired]] = await rows('Locks');
    assert.match(lineOf(lock), new RegExp(` ${acquired} .* ${waited} `));
    for (const label of ['Lines that held the lock', 'Lines that waited']) {
      const [[line, waiting]] = await rows(label);
      const site = line.replace(/ in \S+$/, '');
      assert.ok(
        report.split('\n').some((each) => each.startsWith(site) && each.includes(` ${waiting}`)),
        label,
      );
    }
    const [[thread, caused]] = await rows('Threads');
    assert.ok(lineOf(thread).endsWith(` ${caused}`));
    assert.deepEqual((await rows('Waiting, by holder and waiter'))[0].slice(0, 2), [thread, caused]);
    await press(page.locator('.place[tabindex="0"]'));
    await press('Longest wait');
    assert.match(await timeline.tip(), /waited .* for .* Held by /);
    for (const part of ['#selection', '.tip', '#map .details', '#waits', '#locks', '#blame', '#threads', '#standings'])
      assert.ok((await text(part)).includes(HOSTILE_NAME), part);
    assert.equal(await page.locator('img').count(), 0);
    assert.equal(await page.locator('script').count(), 2);
  },
);

check(
  "a thread's wait for its own task is not wait caused, in the grid as in the table",
  ownTask,
  async ({ rows }) => {
    const caused = async (label) => (await rows(label)).map((cells) => cells.slice(0, 2).join(' '));
    assert.deepEqual(await caused('Waiting, by holder and waiter'), ['T2 10 ms', 'T1 –']);
    assert.deepEqual(await caused('Threads'), ['T2 10 ms', 'T1 –']);
  },
  [DESKTOP],
);

for (const name of ['profile-1.json', 'result-1.json']) {
  const stored = JSON.parse(readFileSync(new URL(`../../test/formats/samples/${name}`, import.meta.url), 'utf8'));
  check(
    `the stored ${name} opens`,
    stored,
    async ({ page, rows, text, press }) => {
      const { locks, threads } = stored.profile ?? stored;
      assert.equal((await rows('Threads')).length, threads.length);
      assert.equal((await rows('Locks'))[0][0], locks[0].name);
      await press(page.locator('#locks .lock').first());
      assert.match(await text('#selection'), /of all waiting|Nobody waited/);
    },
    [DESKTOP],
  );
}

check(
  'an empty profile says so',
  profileOf([]),
  async ({ text }) => assert.match(await text('main'), /No wait or hold was recorded.*Nobody waited/s),
  [DESKTOP],
);
