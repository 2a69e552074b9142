// What the checks open: one real game, and profiles whose every figure is known.
import { generateWorld, simulate } from 'chestlock';
import { HOSTILE_NAME, hold, profileOf, wait, withProfile } from '../../test/report/made-up-profiles.js';

const world = generateWorld({ places: 4 });

export const game = await simulate({
  players: [HOSTILE_NAME, 'Bob', 'Cy', 'Dee'].map((name) => ({ name })),
  world: { ...world, places: world.places.map((place) => ({ ...place, name: `${HOSTILE_NAME} ${place.id}` })) },
  moves: 60,
  holdMs: 2,
  profile: true,
});

/** Over 100 ms, T1 holds L0 for the first half, while T2 comes to wait for it. L1 is held for a microsecond. */
export const planted = profileOf([
  hold(1, 0, 0, 50),
  wait(2, 0, 20, 50, 1),
  hold(2, 0, 50, 100),
  hold(1, 1, 80, 80.001),
]);

const exits = (targets) => Object.entries(targets).map(([verb, to]) => ({ verb, to }));

/** Five places in a cross. T1 makes T2 wait 30 ms at Middle, and later T3 makes T2 wait 10 ms and 5 ms at North. */
const crossing = withProfile(
  {
    ...game,
    world: {
      places: Object.entries({
        Middle: { NORTH: 'North', SOUTH: 'South', EAST: 'East', WEST: 'West' },
        North: { SOUTH: 'Middle' },
        South: { NORTH: 'Middle' },
        East: { WEST: 'Middle' },
        West: {},
      }).map(([name, targets]) => ({ id: name, name, exits: exits(targets) })),
    },
  },
  [
    ...[hold(1, 0, 0, 40), wait(2, 0, 10, 40, 1), hold(2, 0, 40, 50)],
    ...[hold(3, 1, 50, 70), wait(2, 1, 60, 70, 3), hold(2, 1, 70, 75)],
    ...[hold(3, 1, 80, 90), wait(2, 1, 85, 90, 3), hold(2, 1, 90, 100)],
  ],
);
export const cross = { ...crossing, profile: { ...crossing.profile, sites: [] } };

/**
 * T3 waits 60 ms for L0: T2 holds it for 30 at a line with a hostile name, T1 for 10 of which the start is unknown, and
 * the rest has no holder. T1 then waits 10 ms for L1. T2's record ends at 80 of 100 ms.
 */
export function profileWithSites() {
  const holders = [
    { threadId: 2, ms: 30, site: 0 },
    { threadId: 1, ms: 10, site: 1 },
  ];
  const profile = profileOf([
    { ...hold(1, 0, 0, 10), isEstimate: true, site: 1 },
    { ...hold(2, 0, 15, 45), site: 0 },
    { ...wait(3, 0, 0, 60, 2), holders, handOverMs: 5, eventLoopMs: 15, site: 2 },
    hold(3, 0, 60, 100),
    hold(2, 1, 60, 80),
    { ...wait(1, 1, 70, 80, 2), holders: [{ threadId: 2, ms: 10, site: 1 }] },
  ]);
  const [first, second] = profile.locks;
  const siteWaiting = (lock, site, waitMs, isEstimate = false) => ({ lock, site, waitMs, isEstimate });
  return {
    ...profile,
    locks: [
      { ...first, handOverMs: 5, eventLoopMs: 15, isHoldEstimated: true },
      { ...second, isHoldEstimated: false },
    ],
    threads: profile.threads.map((thread) => ({ ...thread, causedWaitMs: [0, 10, 40, 0][thread.threadId] })),
    blame: [
      { lock: 0, holder: 2, waiter: 3, waits: 1, waitMs: 30 },
      { lock: 0, holder: 1, waiter: 3, waits: 1, waitMs: 10 },
      { lock: 1, holder: 2, waiter: 1, waits: 1, waitMs: 10 },
    ],
    sites: [
      { file: `/app/${HOSTILE_NAME}.js`, line: 7, functionName: HOSTILE_NAME },
      { file: '/app/quick.js', line: 3 },
      { file: '/app/a/folder/that/is/nested/rather/deeply/waiter.ts', line: 12, functionName: 'serve' },
    ],
    holderSites: [siteWaiting(0, 0, 30), siteWaiting(0, 1, 10, true), siteWaiting(1, 1, 10)],
    waiterSites: [siteWaiting(0, 2, 60), siteWaiting(1, undefined, 10)],
    droppedEvents: 6,
    unrecorded: [{ threadId: 2, startMs: 80, endMs: 100 }],
  };
}
