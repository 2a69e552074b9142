import { describe, expect, test } from 'vitest';
import { isRightAnswer } from '../../../lib/game/languages/adventure/answers.ts';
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
    expect(replies[0]).toMatch(/Puzzle: Riddle\nWhat flows\?\nYou have 2 attempts. LOOK and LEAVE cost none.$/);
    expect(replies.slice(1, 4)).toEqual([
      'Correct! The puzzle is solved.\nYou receive: gem.',
      'A (visited)\nYou can go NORTH',
      'B (visited)\nYou can go SOUTH or UP',
    ]);
    expect([carried, game.world.puzzles[0].solved]).toEqual([['gem'], true]);
  });

  test('costs no attempt for a command, a way that is not there, or an empty line', async () => {
    const free = [
      'Hint',
      '',
      'l',
      'i',
      'exits',
      'map',
      'score',
      'help',
      'x gem',
      'take all',
      'use',
      'read',
      'go',
      'inv',
      'east',
      'go w',
      'up',
      'wait',
    ];
    const { replies, text } = await play(worldWith({ ...RIDDLE, hint: 'Wet.', opens: 'UP' }), ['n', ...free, 'look']);
    expect(text).not.toContain('Wrong');
    expect(replies[1]).toBe('Wet.');
    expect(replies.at(-2)).toMatch(/^B\nText of b.*What flows\?\nYou have 2 attempts. HINT/s);
  });

  test('gives its hint, and lets the player go, in the words that players use', async () => {
    const asking = ['hint please', 'Give me a hint!', 'clue', 'help me'];
    const leaving = ['walk away', 'leave the puzzle', 'I give up.', 'exit'].flatMap((line) => [line, 's', 'n']);
    const { replies } = await play(worldWith({ ...RIDDLE, hint: 'Wet.' }), ['n', ...asking, ...leaving]);
    expect(replies.slice(1, 5)).toEqual(Array(4).fill('Wet.'));
    expect(replies.filter((reply) => reply.startsWith('You leave it'))).toHaveLength(4);
  });

  test('costs one for a guess that only starts like a command, and keeps count across a move', async () => {
    const guesses = ['I am time', 'south pole', 'money', 'x', 'answer south'];
    const { replies, player } = await play(worldWith({ ...RIDDLE, attempts: 9 }), ['n', ...guesses, 'wait', 'no']);
    expect([replies.at(-2), player.place]).toEqual(['Wrong. You have 3 attempts left.', 'b']);
  });

  test.each(['s', 'go south', 'back'])('is walked away from by %s, and asked again on return', async (line) => {
    const { replies } = await play(worldWith(RIDDLE), ['n', 'no', line, 'river', 'n', 'say "The river!"']);
    expect(replies[2]).toBe('A (visited)\nYou can go NORTH');
    expect(replies[3]).toMatch(/^I don't understand/);
    expect(replies[4]).toContain('You have 2 attempts');
    expect(replies[5]).toMatch(/^Correct/);
  });

  test('is put aside by LEAVE, for the next one', async () => {
    const { replies } = await play(worldWith(RIDDLE, { ...RIDDLE, name: 'Second' }), ['n', 'leave']);
    expect(replies[1]).toMatch(/^You leave it for now.*Puzzle: Second/s);
  });

  test.each(['south', 'map', 'leave'])('takes %s as its answer if it is', async (answer) => {
    expect((await play(worldWith({ ...RIDDLE, answers: [answer] }), ['n', answer])).replies[1]).toMatch(/^Correct/);
  });

  test('that is failed keeps its exit shut, and returns with all its attempts', async () => {
    const lines = ['n', 'x', 'x', 'up', 's', 'n', 'a river', 'up'];
    const { replies, player } = await play(worldWith({ ...RIDDLE, opens: 'UP' }), lines);
    expect(replies[2]).toMatch(/no attempts left/);
    expect(replies[3]).toBe('The way UP is shut until a puzzle is solved.');
    expect(replies[5]).toMatch(/^B \(visited\)\n.*You have 2 attempts. /s);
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

test.each([
  ['key', ['the key', 'A key.', '"KEY"!'], ['keys', 'the', 'monkey']],
  ['the man in the moon', ['man in a moon'], ['man moon']],
  ['ice-cream', ['ice cream', 'icecream'], ['ice']],
  ['U.S.A.', ['usa', 'the USA'], ['us']],
  ["a dog's life", ['dogs life', 'dog’s life'], ['dog life']],
  ['nowhere', ['Nowhere...'], ['now here']],
  ['A', ['a', '(a)'], ['the', 'an', '.']],
  ['vitamin A', ['Vitamin a.'], ['vitamin']],
  ['a b c', ['A, B, C'], ['b a c', 'b c']],
  ['3.14', ['3.14.'], ['314', '3/14', '-3.14']],
  ['5', ['5!', 'a 5'], ['-5', '.5', '5%']],
  ['1000', ['1,000'], ['1.000']],
  ['1,2,3', ['1 2 3', '1-2-3'], ['123']],
  ['C', ['c.'], ['C#', 'C++']],
  ['?', [' ? '], ['!']],
])('the answer %s may be given as %j, and not as %j', (answer, right, wrong) => {
  expect([...right, ...wrong].filter((given) => isRightAnswer([answer], given))).toEqual(right);
});
