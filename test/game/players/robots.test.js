import { generateWorld } from 'chestlock';
import { expect, test } from 'vitest';
import { cell, crowd, gamesOnOnePool } from '../../games.js';

const play = gamesOnOnePool();

test('greedy outscores random', async () => {
  const players = ['random', 'greedy'].map((name) => ({ name, strategy: name }));
  const { of } = await play({ players, moves: 2000, schedule: 'turns' });
  expect(of('greedy').money).toBeGreaterThan(1.5 * of('random').money);
});

test('greedy returns to a rich place more often than to poor ones', async () => {
  const spokes = ['rich', 'poor1', 'poor2', 'poor3'];
  const world = {
    places: [
      { id: 'hub', exits: spokes.map((to) => ({ verb: to, to })) },
      ...spokes.map((id) => ({ id, exits: [{ verb: 'BACK', to: 'hub' }] })),
    ],
    items: Array.from({ length: 300 }, () => ({ name: 'gem', value: 100, place: 'rich' })),
  };
  const { said } = await play({ world, players: crowd(1, 'greedy'), moves: 200, narrate: true });
  expect(said.match(/to rich/g).length).toBeGreaterThan(said.match(/to poor/g).length);
});

test('traders use shops, forests, mines and recipes as well as chests', async () => {
  const options = { world: generateWorld({ places: 6, items: 40 }), players: crowd(4, 'trader'), moves: 1500 };
  const { said, audit } = await play({ ...options, schedule: 'turns', narrate: true });
  for (const deed of [
    /bought .* from/,
    /sold [^,]* to \w+ for/,
    /gathered wood/,
    /gathered iron/,
    /crafted/,
    /picked up/,
    /took/,
  ]) {
    expect(said).toMatch(deed);
  }
  expect(audit.ok).toBe(true);
});

test('a trader drops what is worth nothing', async () => {
  const { said } = await play({
    world: cell([{ name: 'twig', value: 0 }]),
    players: crowd(1, 'trader'),
    narrate: true,
  });
  expect(said).toContain('dropped twig');
});
