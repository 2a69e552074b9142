import { expect, test } from 'vitest';
import { chestlock } from './chestlock.js';

test('the last of a repeated flag counts, and each that it overrides is named', async () => {
  const args = 'play --robots 1 --moves 5 --moves=2 --seed 1 --seed 1 --narrate --no-narrate --json --json';
  const { code, stdout, stderr } = await chestlock(`${args} --player A=greedy --player B=random --threads 1`);
  expect([code, JSON.parse(stdout).totalMoves]).toEqual([0, 6]);
  expect(stderr.split('\n')).toEqual([
    'warning: --moves 5 is ignored, because --moves 2 comes after it',
    'warning: --narrate is ignored, because --no-narrate comes after it',
    '',
  ]);
});

test.each([
  ['world --places 2 --places 3', '--places 2'],
  ['explore --lock mcs --lock tas --steps first --steps second', '--lock mcs'],
  ['bench --list --rounds 2 --rounds 3 --only uncontended --only starvation', '--rounds 2'],
  ['sweep --seeds 2 --seeds 1 --strategy random --lock fair --lock tas --summary-csv', '--seeds 2'],
])('so it is in %s', async (args, overridden) => {
  const { code, stderr } = await chestlock(args);
  expect([code, stderr.match(/(?<=^warning: ).*(?= is ignored)/gm)]).toEqual([0, [overridden]]);
});
