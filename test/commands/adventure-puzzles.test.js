import { describe, expect, test } from 'vitest';
import { play, room } from './adventure-player.js';

const RIDDLE = { name: 'Riddle', description: 'What flows?', place: 'b', answers: ['A River'], attempts: 2 };
const worldWith = (...puzzles) => ({
  places: [room('a', 'NORTH b'), room('b', 'SOUTH a', 'UP c'), room('c')],
  items: [{ name: 'gem', ...(!puzzles[0].reward && { place: 'c' }) }],
  puzzles,
});

describe('a puzzle', () => {
  test('starts on entry, ignores case and blanks, rewards once, and is then gone', async () => {
    const { replies, carried, game } = await play(worldWith({ ...RIDDLE, reward: 'gem' }), [
      'n',
      ' a  rIVER',
      's',
      'n',
    ]);
    expect(replies[0]).toMatch(/Puzzle: Riddle\nWhat flows\?\nYou have 2 attempts.$/);
    expect(replies.slice(1, 4)).toEqual([
      'Correct! The puzzle is solved.\nYou receive: gem.',
      'A (visited)',
      'B (visited)',
    ]);
    expect([carried, game.world.puzzles[0].solved]).toEqual([['gem'], true]);
  });

  test('takes commands as answers, but HINT and empty lines cost nothing', async () => {
    const { replies, player } = await play(worldWith({ ...RIDDLE, hint: 'Wet.' }), ['n', 'Hint', '', 'south', 'hint']);
    expect(replies.slice(1, 5)).toEqual(['Wet.', '', 'Wrong. You have 1 attempt left.', 'Wet.']);
    expect(player.place).toBe('b');
  });

  test('that is failed keeps its exit shut, and returns with all its attempts', async () => {
    const lines = ['n', 'x', 'x', 'up', 's', 'n', 'a river', 'up'];
    const { replies, player } = await play(worldWith({ ...RIDDLE, opens: 'UP' }), lines);
    expect(replies[2]).toMatch(/no attempts left/);
    expect(replies[3]).toBe('The way UP is shut until a puzzle is solved.');
    expect(replies[5]).toMatch(/^B \(visited\)\n.*You have 2 attempts.$/s);
    expect([replies[6], player.place]).toEqual(['Correct! The puzzle is solved.\nThe way UP is open.', 'c']);
  });

  test('that shuts the player in is asked again when they try to leave', async () => {
    const world = { places: [room('b', 'UP c'), room('c')], puzzles: [{ ...RIDDLE, opens: 'UP' }] };
    expect((await play(world, ['x', 'x', 'up', 'a river', 'up'])).player.place).toBe('c');
  });

  test('can open a forced exit', async () => {
    const world = { places: [room('b', 'FORCED EXIT')], puzzles: [{ ...RIDDLE, opens: 'FORCED' }] };
    expect((await play(world, ['a river'])).ending).toBe('finished');
  });

  test('is followed by the next in its room, solved or failed', async () => {
    const puzzles = ['1', '2', '3'].map((name) => ({ name, place: 'b', answers: [name], attempts: 1 }));
    const { game } = await play(worldWith(...puzzles), ['n', '1', 'wrong', '3']);
    expect(game.world.puzzles.map(({ solved }) => solved)).toEqual([true, false, true]);
  });

  test('lets the player QUIT, unless that is its answer', async () => {
    expect((await play(worldWith(RIDDLE), ['n', 'quit', 'look'])).replies.slice(1)).toEqual(['Goodbye.']);
    expect((await play(worldWith({ ...RIDDLE, answers: ['quit'] }), ['n', 'quit'])).replies[1]).toMatch(/^Correct/);
  });
});
