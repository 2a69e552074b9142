import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../cli/chestlock.js';
import { play } from '../game/languages/adventure-player.js';
import { sampleJson, samplePath } from './samples.js';

const world = sampleJson('world-1.json');

test('a saved game is restored whole, and is written again with every field', async () => {
  const file = join(scratchFolder(), 'again.json');
  const lines = [`save ${file}`, 'river', 'back'];
  const { opening, carried, player } = await play(world, lines, { restore: samplePath('save-1.json') });
  expect(opening).toMatch(/Björk Wood.*Puzzle: Ferryman.*You have 1 attempt\./s);
  expect([carried, player.money, player.place]).toEqual([['brass key', 'cutlass', 'plank', 'chart'], 60, '1']);
  const { checksum: _, ...content } = sampleJson('save-1.json');
  expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject(content);
});

test('a newer saved game is refused for its version, not as damaged', async () => {
  const restore = join(scratchFolder(), 'new.json');
  writeFileSync(restore, JSON.stringify({ kind: 'chestlock-save', format: 2 }));
  await expect(play(world, [], { restore })).rejects.toThrow(/has format 2, and this chestlock reads format 1/);
});
