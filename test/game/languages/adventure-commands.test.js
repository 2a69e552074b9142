import { expect, test } from 'vitest';
import { play, room } from './adventure-player.js';

const WORLD = {
  places: [room('a', 'NORTH b', 'DOWN c/key'), room('b', 'SOUTH f', 'EAST c'), room('c'), room('f', 'FORCED a')],
  items: [
    { name: 'key', place: 'a', value: 7 },
    { name: 'note', description: 'Mind the step.', place: 'a' },
  ],
  puzzles: [{ name: 'Riddle', place: 'c', answers: ['yes'] }],
  people: [{ name: 'Old Tom', description: 'Half asleep.', place: 'b' }],
};

test('EXITS and MAP name only the rooms that have been visited', async () => {
  const { replies } = await play(WORLD, ['exits', 'take key', 'n', 'map']);
  expect(replies[0]).toBe('You can go NORTH or DOWN\n  NORTH  unexplored\n  DOWN   locked');
  expect(replies[3]).toBe('A\n  NORTH  B\n  DOWN   unexplored\nB (you are here)\n  SOUTH  A\n  EAST   unexplored');
});

test('SCORE counts moves, rooms that can be stayed in, puzzles and items', async () => {
  const { replies } = await play(WORLD, ['take key', 'look', 'd', 'yes', 'score']);
  expect(replies[4]).toBe('Moves: 3\nRooms visited: 2 of 3\nPuzzles solved: 1 of 1\nCarrying: 1 item, worth 7');
});

test('READ shows an item, and USE and TALK say what to type', async () => {
  const lines = ['read note', 'use key', 'take all', 'use the key on door', 'use note', 'talk', 'n', 'talk to tom'];
  const { replies } = await play(WORLD, lines);
  expect(replies.toSpliced(6, 1).toSpliced(2, 1).slice(0, -1)).toEqual([
    'note: Mind the step.',
    'TAKE key first.',
    'Carrying key is enough: type DOWN.',
    expect.stringMatching(/^Nothing here needs note/),
    'There is nobody here to talk to.',
    expect.stringMatching(/^Old Tom: Half asleep.\nOld Tom has nothing to say/),
  ]);
});

test("a room's own verbs come first, with words after them too", async () => {
  const verbs = ['READ', 'USE', 'TALK', 'MAP', 'EXITS', 'SCORE', 'SAVE', 'RESTORE'];
  const places = [...verbs.map((verb, index) => room(`r${index}`, `${verb} r${index + 1}`)), room('r8')];
  const lines = verbs.map((verb) => `${verb} it`);
  expect((await play({ places }, lines)).player.place).toBe('r8');
});
