import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { moduleOf, robot } from '../games.js';
import { chestlock, start } from './chestlock.js';

const example = (path) => fileURLToPath(new URL(`../../examples/${path}`, import.meta.url));
const ONES = '1\n'.repeat(100);

async function playJson(flags, input, options) {
  const { stdout, ...rest } = await chestlock(
    [...(typeof flags === 'string' ? `play ${flags}`.split(' ') : ['play', ...flags]), '--json'],
    input,
    options,
  );
  return { ...JSON.parse(stdout), ...rest };
}

test('robots play, and the result list comes winner first', async () => {
  const { code, stdout, stderr } = await chestlock('play --robots 4');
  const money = [...stdout.matchAll(/^ +\d {2}Robot\d +([\d,]+) +10 {2}\S/gm)].map(([, amount]) =>
    Number(amount.replace(',', '')),
  );
  expect([code, stderr, money.length]).toEqual([0, '', 4]);
  expect(money).toEqual(money.toSorted((a, b) => b - a));
  expect(stdout).toMatch(/40 moves on 4 threads.*\nAudit: clean/);
});

test('what a strategy logs stays out of the JSON', async () => {
  const noisy = moduleOf("(console.log('loading'), { move() { console.log('moving'); } })");
  const { totalMoves, stderr } = await playJson(['--player', `Ada=${noisy}`, '--moves', '1']);
  expect([totalMoves, stderr]).toEqual([1, expect.stringMatching(/loading\n.*moving\n/s)]);
});

describe('the four classic versions', () => {
  test('1. one player, one exit a place: a ring, and no question about the route', async () => {
    const { standings, world, stderr, code } = await playJson('--human Me --exits 1', ONES);
    expect([code, standings[0].status]).toEqual([0, 'finished']);
    expect(world.places.map(({ exits }) => exits.map(({ to }) => to))).toEqual(
      world.places.map((_, index, all) => [all[(index + 1) % all.length].id]),
    );
    expect(world.people[0].place).toBe(world.places[10].id);
    expect(stderr).not.toContain('Where do you go?');
  });

  test('2. one player chooses the route', async () => {
    const routes = await Promise.all(['1\n1\n', '1\n2\n'].map((answers) => playJson('--human Me --moves 1', answers)));
    const [first, second] = routes[0].world.places[0].exits;
    expect(routes.map(({ world }) => world.people[0].place)).toEqual([first.to, second.to]);
  });

  test('3. several players in turn', async () => {
    const { stdout } = await chestlock(
      'play --human Ann --player Bo=greedy --human Cy --schedule turns --narrate --moves 3',
      ONES,
    );
    expect(stdout.match(/(?<=^== )\w+|^Bo(?= )/gm).join(' ')).toBe('Ann Bo Cy Ann Bo Cy Ann Bo Cy');
  });

  test('4. players as free threads', async () => {
    const { standings, settings, audit, code } = await playJson('--human Me --robots 3', ONES);
    expect([code, settings.schedule, audit.ok]).toEqual([0, 'free', true]);
    expect(new Set(standings.map(({ threadId }) => threadId)).size).toBe(4);
  });
});

test('with no player flags it asks who plays, and asks again after a wrong answer', async () => {
  const { standings, stderr, settings } = await playJson(
    '--moves 1',
    `two\r\n2\r\n\r\nAnn\r\nmaybe\r\nH\r\nAnn\r\nMarrow\r\nBo\r\nrobot\r\n${ONES}`,
  );
  expect(settings.players).toEqual([
    { name: 'Ann', strategy: 'human' },
    { name: 'Bo', strategy: 'random' },
  ]);
  expect(standings.map(({ status }) => status)).toEqual(['finished', 'finished']);
  expect(stderr.match(/Try again/g)).toHaveLength(5);
});

test("the sample strategies and lock play together, and the game doesn't wait for stdin to close", async () => {
  const players = [`A=${example('strategies/patient.js')}`, `B=${example('strategies/impatient.ts')}`];
  const { ended } = start([
    'play',
    '--player',
    ...players,
    '--lock',
    example('locks/three-state.js'),
    '--moves',
    '50',
    '--json',
  ]);
  const { code, stdout } = await ended;
  expect(code).toBe(0);
  expect(JSON.parse(stdout).standings.map(({ money }) => money > 100)).toEqual([true, true]);
});

test('a failed audit or a failed player exits with 1, and says why', async () => {
  const race = await chestlock(
    'play --places 1 --robots 4 --strategy greedy --moves 50 --lock none --schedule seeded --seed 1',
  );
  expect([race.code, race.stdout]).toEqual([1, expect.stringMatching(/Audit: FAILED\.\n {2}\S/)]);
  const failure = await chestlock(['play', '--player', `Bad=${robot(() => JSON.parse('{'))}`]);
  expect([failure.code, failure.stdout]).toEqual([1, expect.stringMatching(/Bad failed: .*JSON/)]);
});

test('without WebAssembly the game plays all the same', async () => {
  const { audit, totalMoves } = await playJson('--robots 2', '', { nodeFlags: ['--jitless'] });
  expect([audit.ok, totalMoves]).toEqual([true, 20]);
});

test.each([
  ['--robots 2 --moves 2000000000 --narrate --think-ms 5', /went/],
  ['--robots 1 --human Me', /choose/],
])('Ctrl-C prints the standings so far: %s', async (flags, underWay) => {
  const { child, ended, shows } = start(`play ${flags}`);
  await shows(underWay);
  child.kill('SIGINT');
  const { code, stdout, stderr } = await ended;
  expect([code, stderr]).toEqual([130, '']);
  expect(stdout).toMatch(/Rank +Player.*quit.*Cancelled after.*Audit: clean/s);
});

test('a reader that stops reading ends it quietly', async () => {
  const { child, ended, shows } = start('play --robots 2 --moves 2000000000 --narrate');
  await shows(/\n/);
  child.stdout.destroy();
  expect(await ended).toMatchObject({ code: 0, stderr: '' });
});

test("a name can't steer the terminal, in the list or in JSON", async () => {
  const name = 'A\x1b[31m\x9b\u202e';
  for (const more of [[], ['--json']]) {
    const { stdout } = await chestlock(['play', '--player', `${name}=random`, ...more]);
    expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    if (more.length > 0) expect(JSON.parse(stdout).standings[0].name).toBe(name);
  }
});

test.each([
  ['play --robot 4', /unknown option '--robot'.*--robots/],
  ['play --robots four', /--robots.*whole number/],
  ['play --robots 10001', /--robots.*10000/],
  ['play --robots 0', /players must be/],
  ['play --robots 2 --hold-ms -1', /--hold-ms/],
  ['play --player Bo', /NAME=STRATEGY/],
  ['play --player Bo=./nowhere.js', /nowhere\.js/],
  ['play --lock mutex', /lock must be/],
  ['play --robots 2 --world nowhere', /nowhere/],
  ['play --robots 2 --world a --places 3', /not both/],
  ['play --robots 2 extra', /too many arguments/],
  ['plya', /unknown command 'plya'/],
])('bad usage gets one line and exit 2: %s', async (args, message) => {
  const { code, stdout, stderr } = await chestlock(args);
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toMatch(message);
});

test('input that ends during the set-up questions is bad input', async () => {
  expect(await chestlock('play', '2\nAnn\n')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^error: the input ended.*\n$/),
  });
});
