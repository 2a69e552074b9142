import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../cli/chestlock.js';
import { play, room } from './adventure-player.js';

const rules = new URL('saving-rules.js', import.meta.url);
const WORLD = {
  places: [
    { ...room('a', 'NORTH b', 'DOWN c/key'), kind: 'forest' },
    room('b', 'SOUTH a', 'UP c'),
    room('c', 'NORTH a', 'SOUTH f'),
    room('f', 'FORCED g'),
    room('g', 'FORCED f', 'NORTH a'),
  ],
  items: [
    { name: 'axe', kind: 'weapon', owner: 'PLAYER' },
    { id: 'k', name: 'key' },
    { name: 'coin', value: 40 },
    { name: 'coin', value: 50 },
  ],
  puzzles: [
    { name: 'One', place: 'b', answers: ['yes'], reward: 'key' },
    { name: 'Two', place: 'b', answers: ['yes'], opens: 'UP' },
  ],
  people: [{ name: 'Mo', kind: 'shopkeeper', place: 'c' }],
};
const LINES = 'n,n,s,up,d,back,yes,yes,no,leave,gather,gather log,drop wood,take all,sell coin,burn,map,score';
const lines = fc.array(fc.constantFrom(...LINES.split(',')), { minLength: 4, maxLength: 25, size: 'max' });
const outcomeOf = ({ game }) => [game.world, game.standings.map(({ name, moves }) => [name, moves])];

/** Saves a short game in a new folder. */
async function saved(world = WORLD, options = {}) {
  const folder = scratchFolder();
  const file = join(folder, 'my game.json');
  expect((await play(world, ['gather', `save "${file}"`], options)).replies[1]).toBe(`Saved to ${file}.`);
  return { folder, file, text: readFileSync(file, 'utf8') };
}

test('after a restore, at the start or in play, any game goes on as it would have', async () => {
  const file = join(scratchFolder(), 'game.json');
  const property = fc.asyncProperty(lines, lines, lines, async (before, detour, after) => {
    const options = { rules, robots: 2, seed: 4 };
    const unbroken = await play(WORLD, [...before, `save ${file}`, ...after], options);
    const resumed = await play(WORLD, after, { rules, restore: file });
    const rewound = await play(WORLD, [...detour, `restore ${file}`, ...detour, 'restore', ...after], options);
    for (const other of [resumed, rewound]) {
      expect(other.replies.slice(-after.length - 1)).toEqual(unbroken.replies.slice(-after.length - 1));
      expect(outcomeOf(other)).toEqual(outcomeOf(unbroken));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test.each([
  ['cut short', (text) => text.slice(0, -40), 'is damaged: it is cut short'],
  ['edited', (text) => text.replace('"money":100', '"money":900'), 'is damaged: it has changed since it was saved'],
  ['missing a part', (text) => text.replace('"visited"', '"seen"'), 'is damaged: journey.visited is missing or wrong'],
  ['empty', () => '', 'is not a saved game'],
  ['other JSON', () => JSON.stringify(WORLD), 'is not a saved game'],
])('a file that is %s is refused, and play goes on', async (_, change, cause) => {
  const { file, text } = await saved();
  writeFileSync(file, change(text));
  await expect(play(WORLD, [], { restore: file })).rejects.toMatchObject({ code: 'ERR_INVALID_SAVE' });
  const { replies, carried } = await play(WORLD, ['drop axe', `restore ${file}`]);
  expect([replies[1], carried]).toEqual([expect.stringContaining(`Not restored: ${file} ${cause}`), []]);
});

test('a file that an editor has laid out anew is not damaged, nor is a reworded world another', async () => {
  const { file, text } = await saved();
  const reversed = Object.fromEntries(Object.entries(JSON.parse(text)).reverse());
  writeFileSync(file, `\ufeff${JSON.stringify(reversed, undefined, 2).replaceAll('\n', '\r\n')}`, 'utf16le');
  const places = WORLD.places.map((place) => ({ ...place, description: 'New.' }));
  expect((await play({ ...WORLD, places }, [], { restore: file })).carried).toEqual(['axe', 'wood']);
});

test('a game is refused by another world, other rules and another number of robots', async () => {
  const { file: restore } = await saved(WORLD, { rules });
  const changed = { ...WORLD, items: WORLD.items.slice(0, -1) };
  await expect(play(changed, [], { restore, rules })).rejects.toThrow('belongs to another world');
  await expect(play(WORLD, [], { restore })).rejects.toThrow('needs the counter "fires"');
  await expect(play(WORLD, [], { restore, rules, robots: 1 })).rejects.toThrow(
    'saved with 0 robots, and this game has 1',
  );
});

test('SAVE replaces only a game of its own world, and leaves nothing behind when it fails', async () => {
  const { folder, file, text } = await saved({ ...WORLD, people: [] });
  const notes = join(folder, 'notes.txt');
  writeFileSync(notes, 'mine');
  const targets = [file, notes, folder, join(folder, 'no/such.json')];
  const { replies } = await play(
    WORLD,
    targets.map((target) => `save ${target}`),
  );
  expect(replies.slice(0, 4)).toEqual([
    expect.stringMatching(/^Not saved: .* holds a game of another world/),
    expect.stringMatching(/^Not saved: .* is not a saved game/),
    expect.stringMatching(/^Not saved: .* is not a saved game/),
    expect.stringMatching(/^Not saved: .* can't be written: no such file or directory.$/),
  ]);
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual([text, 'mine']);
});

test('with saves off, no file is touched', async () => {
  const folder = scratchFolder();
  const { replies } = await play(WORLD, [`save ${join(folder, 'game')}`, 'help'], { saves: false });
  expect([replies[0], readdirSync(folder)]).toEqual(['This game has no saving.', []]);
  expect(replies[1]).not.toContain('SAVE');
});
