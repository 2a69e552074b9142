import { describe, expect, test } from 'vitest';
import { play, room } from './adventure-player.js';

const PAIR = { places: [room('a', 'NORTH b'), room('b', 'SOUTH a')] };

describe('rooms', () => {
  test('are listed before play', async () => {
    const places = [room('a', 'EAST b', 'WEST b', 'WEST a'), { id: 'b' }];
    const { opening } = await play({ places }, [], { list: true });
    expect(opening).toContain(
      'ID = a, name = A\nText of a.\nYou can go EAST or WEST\n\nID = b, name = b\nThere is no way out\n',
    );
    expect((await play({ places }, [])).text).not.toContain('ID =');
  });

  test('are shown in full on a first arrival and by LOOK, and without their text on a return', async () => {
    const { replies } = await play({ ...PAIR, items: [{ name: 'cup', place: 'b' }] }, ['north', 's', 'n', 'LOOK']);
    const full = 'B\nText of b.\nYou see cup.\nYou can go SOUTH';
    expect(replies).toEqual([
      full,
      'A (visited)\nYou can go NORTH',
      'B (visited)\nYou see cup.\nYou can go SOUTH',
      full,
      'Goodbye.',
    ]);
  });

  test('with no name go by their id', async () => {
    expect((await play({ places: [{ id: '7' }] }, [])).opening).toContain('Room 7\nThere is no way out');
  });

  test('cannot steer the terminal', async () => {
    const places = [{ id: 'a', name: '\x1b[2J', description: '\x07\u202e', exits: [{ verb: '\x9b', to: 'a' }] }];
    const items = [{ name: '\x1b]0;x', description: '\r', place: 'a' }];
    const { text } = await play({ places, items }, ['explore', 'take all', 'x \x1b]0;x'], { list: true });
    expect(text).toContain('Taken: \ufffd]0;x');
    expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  });
});

describe('words', () => {
  test.each(['NORTH', 'SOUTH', 'EAST', 'WEST', 'UP', 'DOWN'])('%s goes by its first letter', async (verb) => {
    const { player } = await play({ places: [room('a', `${verb} b`), room('b')] }, [verb[0].toLowerCase()]);
    expect(player.place).toBe('b');
  });

  test.each(['  nOrTh ', 'go n', 'go  north', 'north quickly', 'onward', 'go onward'])('"%s" moves', async (line) => {
    expect((await play({ ...PAIR, synonyms: { ONWARD: 'NORTH' } }, [line])).player.place).toBe('b');
  });

  test('synonyms apply to each word, once, and come before short forms', async () => {
    const synonyms = { GRAB: 'TAKE', TIN: 'CUP', CUP: 'TIN', N: 'LOOK' };
    const { carried, player } = await play({ ...PAIR, synonyms, items: [{ name: 'cup', place: 'a' }] }, [
      'grab tin',
      'n',
    ]);
    expect([carried, player.place]).toEqual([['cup'], 'a']);
  });

  test('a word can be both a verb and an item', async () => {
    const world = { places: [room('a', 'WATER b'), room('b')], items: [{ name: 'WATER', place: 'a' }] };
    const { carried, player } = await play(world, ['take water', 'water']);
    expect([carried, player.place]).toEqual([['WATER'], 'b']);
  });

  test('mistakes and looking cost no move', async () => {
    const lines = ['s', 'frob it', '', 'go', 'take', 'constructor', 'travel b', 'look', 'i', 'explore', 'help', 'hint'];
    const { replies, game } = await play(PAIR, lines);
    expect(replies.slice(0, 2)).toEqual([
      'There is no way SOUTH from here.',
      'I don\'t understand "frob it". HELP lists the commands.',
    ]);
    expect([game.totalMoves, replies.length]).toEqual([0, lines.length + 1]);
  });

  test('* takes any word that is neither a command nor a verb of the room', async () => {
    const places = [room('a', '* b', 'UP b/key'), room('b')];
    const { replies } = await play({ places }, ['i', 'up', 'plover']);
    expect(replies.slice(0, 2)).toEqual(['You carry nothing.', 'The way UP is locked.']);
    expect(replies[2]).toMatch(/^B\n/);
  });
});

describe('exits', () => {
  const items = [{ name: 'iron key', aliases: ['key'], place: 'a' }];

  test('the first usable one is taken, a key can lead somewhere worse, and is kept', async () => {
    const places = [room('a', 'DOWN pit/key', 'DOWN b'), room('b', 'UP a'), room('pit')];
    const { replies, player, carried } = await play({ places, items }, ['d', 'u', 'take key', 'd']);
    expect([replies[0][0], player.place, carried]).toEqual(['B', 'pit', ['iron key']]);
  });

  test('forced ones chain, choose by key, and print only descriptions, every time', async () => {
    const places = [room('a', 'IN f'), room('f', 'FORCED g'), room('g', 'FORCED b/key', 'FORCED a'), room('b')];
    const { replies, player } = await play({ places, items }, ['in', 'in', 'take key', 'in']);
    expect(replies.slice(0, 2)).toEqual(
      Array(2).fill('Text of f.\nText of g.\nA (visited)\nYou see iron key.\nYou can go IN'),
    );
    expect(player.place).toBe('b');
  });

  test('a forced one in the first room is followed, and so is one whose key is picked up', async () => {
    const places = [room('s', 'FORCED a'), room('a', 'FORCED b/key'), room('b')];
    const { opening, replies } = await play({ places, items }, ['take key']);
    expect(opening).toContain('Text of s.\nA\n');
    expect(replies[0]).toMatch(/^Taken: iron key.\nText of a.\nB\n/);
  });

  test('a cycle of forced ones stops, and stays stopped', async () => {
    const places = [room('a', 'IN f'), room('f', 'FORCED g'), room('g', 'FORCED f')];
    const { replies, player } = await play({ places }, ['in', 'wait']);
    expect([replies[1], player.place]).toEqual(['Time passes.', 'g']);
  });

  test.each([
    [[room('a', 'OUT EXIT')], 'a', 1],
    [[room('a', 'OUT b'), room('b', 'FORCED EXIT')], 'b', 1],
    [[room('a', 'FORCED EXIT')], 'a', 0],
  ])('EXIT ends the game (%#)', async (places, place, prompts) => {
    const { ending, player, replies, text } = await play({ places }, ['out', 'look']);
    expect([ending, player.place, replies.length]).toEqual(['finished', place, prompts]);
    expect(text).toMatch(/The game is over.\n$/);
  });

  test('BACK retraces the last step, where a usable exit leads there', async () => {
    const places = [room('a', 'EAST b'), room('b', 'JUMP f', 'EAST c'), room('f', 'FORCED a'), room('c', 'WEST b/key')];
    const { replies } = await play({ places }, ['back', 'e', 'back', 'go back', 'e', 'back']);
    expect(replies[0]).toBe("You haven't been anywhere else yet.");
    expect(replies.slice(2, 4)).toEqual([
      'Text of f.\nA (visited)\nYou can go EAST',
      'B (visited)\nYou can go JUMP or EAST',
    ]);
    expect(replies[5]).toBe('No way leads back to B.');
  });
});
