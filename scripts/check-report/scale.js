// The largest profiles. The times of redraws are printed, and decide nothing.
import assert from 'node:assert/strict';
import { generateWorld } from 'chestlock';
import { profileOf, queueingEvents, withProfile } from '../../test/report/made-up-profiles.js';
import { check, DESKTOP } from './check.js';
import { game } from './sources.js';

const large = { ...game, world: generateWorld({ places: 100_000, items: 0 }) };
check(
  '100,000 places',
  withProfile(large, queueingEvents({ count: 50_000, threads: 8, locks: 100_000 })),
  async ({ page, text, press }) => {
    assert.equal(await page.locator('.place').count(), 64);
    assert.match(await text('#map'), /of 100,000/);
    const place = page.locator('.place').last();
    await press(place);
    assert.ok((await place.getAttribute('aria-label')).startsWith(await text('#lock-picker :checked')));
  },
  [DESKTOP],
);

for (const threads of [8, 256]) {
  check(
    `200,000 events on ${threads} threads`,
    profileOf(queueingEvents({ count: 200_000, threads, locks: 20 })),
    async ({ page, timeline, context }) => {
      context.diagnostic(await timeline.timeRedraws());
      await page.locator('#timeline select').selectOption('Name');
      await timeline.keys(...Array(threads).fill('ArrowDown'), 'n');
      assert.match(await timeline.tip(), new RegExp(`^T${threads - 1} `));
    },
    [DESKTOP],
  );
}
