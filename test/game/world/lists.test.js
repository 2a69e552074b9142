import { World } from 'chestlock';
import { expect, test } from 'vitest';

test('deep in a long list, a trade takes the namesake that arrived last, not the one that was made last', () => {
  const world = World.create({
    places: [{ id: 'town' }],
    people: ['Ada', 'Tam'].map((name) => ({ name, kind: 'merchant', place: 'town' })),
    items: [
      { name: 'twin', value: 20, owner: 'Tam' },
      { name: 'twin', value: 40, owner: 'Ada' },
      ...Array.from({ length: 300 }, () => ({ name: 'pebble', place: 'town' })),
    ],
  });
  for (const line of ['Ada buy twin Tam', 'Ada pickup']) world.execute(line);
  const sell = () => world.execute('Ada sell twin Tam').ok && world.execute('Ada money').lines[0];
  expect([sell(), sell(), sell()]).toEqual(['90', '110', false]);
});
