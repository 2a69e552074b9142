// A small world, and ways to look at it, for the tests of trading.
import { World } from 'chestlock';
import { expect } from 'vitest';

export const MARKET = [
  'create location town Port',
  'create location forest Wood',
  'create location mine Pit',
  'create traveller Ada Port',
  'create shopkeeper Sam Port',
  'create merchant Mel Port',
];

/** Runs lines that must all be legal, and gives what they print. */
export function run(world, ...lines) {
  return lines.flatMap((line) => {
    const outcome = world.execute(line);
    expect(outcome, line).toMatchObject({ ok: true });
    return outcome.lines;
  });
}

export function market(options) {
  const world = World.create(undefined, options);
  run(world, ...MARKET);
  return world;
}

/** Puts `count` items, called PREFIX0 and up, in a place. */
export function stock(world, count, kind = 'wood', prefix = 'log', place = 'Port') {
  for (let index = 0; index < count; index++) run(world, `create item ${kind} ${prefix}${index} ${place}`);
}

/** Checks that `attempt` leaves the world just as it was. */
export function expectNoChange(world, attempt) {
  const before = world.snapshot();
  attempt();
  expect(world.snapshot()).toEqual(before);
  expect(world.audit()).toEqual({ ok: true, problems: [] });
}

export function expectRefused(world, line, reason) {
  expectNoChange(world, () =>
    expect(world.execute(line), line).toEqual({ ok: false, reason: expect.stringMatching(reason) }),
  );
}

export const fixture = (name) => new URL(`./fixtures/${name}`, import.meta.url);
