import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { gamesOnOnePool, robot } from '../../games.js';

const play = gamesOnOnePool();
const VICTIM = new URL('./fixtures/dies-mid-command.js', import.meta.url);

const world = {
  places: [{ id: 'camp', kind: 'forest', exits: [{ verb: 'ON', to: 'far' }] }, { id: 'far' }],
  people: [{ name: 'Tam', kind: 'shopkeeper', place: 'camp' }],
  items: [
    ...Object.entries({ axe: 'weapon', ore: 'iron', log: 'wood', mail: 'armor' }).map(([name, kind]) => ({
      name,
      kind,
      owner: 'Tam',
    })),
    ...['a', 'b', 'c'].map((name) => ({ name, place: 'camp' })),
  ],
};

// After each of the victim's moves it needs the chest's, the shop's and the victim's locks, and changes nothing.
const witness = robot((turn) => turn.withChest(() => [turn.shops[0].items, turn.execute('buy nothing Victim')]));

test.each(['take', 'sell', 'buy', 'gather', 'drop', 'go'])(
  'a death between any two steps of %s leaves it undone or complete',
  async (command) => {
    const games = [];
    do {
      const victim = { name: 'Victim', strategy: VICTIM, data: { command, steps: games.length } };
      games.push(
        await play({ world, players: [victim, { name: 'Witness', strategy: witness }], moves: 4, schedule: 'turns' }),
      );
    } while (games.at(-1).of('Victim').status === 'failed');

    const [before, after] = [games[0].world, games.at(-1).world];
    expect(after).not.toEqual(before);
    const states = games.map((game) => {
      expect([game.audit.problems, game.of('Witness').status]).toEqual([[], 'finished']);
      return isDeepStrictEqual(game.world, before)
        ? 'undone '
        : isDeepStrictEqual(game.world, after)
          ? 'complete '
          : 'torn ';
    });
    expect(states.join('')).toMatch(/^(undone ){2,}(complete ){2,}$/);
  },
  180_000,
);
