import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadWorld } from 'chestlock';
import { expect, test } from 'vitest';
import { writeWorld } from '../../lib/game/world-files/write/write-world.ts';
import { scratchFolder } from '../cli/chestlock.js';
import { sampleJson, samplePath, sampleText } from './samples.js';

const { format: _, ...world } = sampleJson('world-1.json');

test.each(['world-1.json', 'world-1'])('%s loads whole', async (name) => {
  expect({ ...(await loadWorld(samplePath(name))) }).toEqual(world);
});

test('the native files are still written with every line', async () => {
  const folder = scratchFolder();
  await writeWorld(world, folder);
  for (const name of readdirSync(samplePath('world-1'))) {
    const lines = sampleText(`world-1/${name}`).split('\n');
    expect(readFileSync(join(folder, name), 'utf8').split('\n')).toEqual(expect.arrayContaining(lines));
  }
});

test('newer JSON is refused for its version, not for its keys', async () => {
  const file = join(scratchFolder(), 'world.json');
  writeFileSync(file, JSON.stringify({ regions: [], format: 2 }));
  await expect(loadWorld(file)).rejects.toThrow(/has format 2, and this chestlock reads format 1/);
});

test('a key that a newer release added to the native files is refused by name', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'RoomMap2.txt'), sampleText('world-1/RoomMap2.txt'));
  writeFileSync(join(folder, 'Items.txt'), sampleText('world-1/Items.txt').replace('value: 90', 'weight: 3\n$&'));
  await expect(loadWorld(folder)).rejects.toThrow(/Items.txt:\d+: .*weight/);
});
