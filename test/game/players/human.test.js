import { PassThrough } from 'node:stream';
import { generateWorld } from 'chestlock';
import { expect, test } from 'vitest';
import { cell, crowd, gamesOnOnePool, recorder } from '../../games.js';

const play = gamesOnOnePool();
const me = [{ name: 'Me', strategy: 'human' }];

test('a human takes and sells through numbered menus', async () => {
  const { of, said } = await play({
    world: cell([{ name: 'ruby', value: 4 }]),
    players: me,
    moves: 2,
    answers: '1\n1\n2\n',
  });
  expect(of('Me')).toMatchObject({ status: 'finished', money: 104, items: [] });
  expect(said).toContain('You took ruby (4).');
  expect(said).toContain('You sold ruby (4) for 4.');
});

test('a wrong answer is asked again, and costs nothing', async () => {
  const { of, said } = await play({
    world: cell([{ name: 'ruby' }]),
    players: me,
    moves: 1,
    answers: '0\n3\nyes\n\n1.5\n 1 \n',
  });
  expect(said.match(/Please answer/g)).toHaveLength(5);
  expect(of('Me').items).toHaveLength(1);
});

test.each([
  ['the end of input', ''],
  ['q', 'q\n1\n'],
])('%s makes the human quit, and robots play on', async (_, answers) => {
  const { of, audit } = await play({ players: [...me, ...crowd(2)], answers });
  expect(of('Me')).toMatchObject({ status: 'quit', moves: 0 });
  expect([of('P1').status, of('P2').status, audit.ok]).toEqual(['finished', 'finished', true]);
});

test('a human buys from a shop, gathers, and sells to it', async () => {
  const world = {
    places: [{ id: 'wood', kind: 'forest' }],
    people: [{ name: 'Tam', kind: 'merchant', place: 'wood' }],
    items: [{ name: 'axe', kind: 'weapon', owner: 'Tam' }],
  };
  const { of, said } = await play({ world, players: me, moves: 3, answers: '1\n3\n1\n3\n2\n' });
  expect(said).toContain('1. Buy axe (10) from Tam for 10');
  expect(said).toContain('3. axe (10), to Tam for 5');
  expect(of('Me')).toMatchObject({ status: 'finished', money: 95, items: [{ name: 'wood' }] });
});

test("several humans among narrating robots each have a thread, and nobody's lines fall inside another's move", async () => {
  const humans = ['Ann', 'Ben'].map((name) => ({ name, strategy: 'human' }));
  const { standings, said } = await play({
    world: generateWorld({ places: 3 }),
    players: [...humans, ...crowd(3)],
    threads: 1,
    moves: 20,
    holdMs: 2,
    narrate: true,
    answers: '1\n'.repeat(200),
  });
  expect(standings.every(({ status }) => status === 'finished')).toBe(true);
  expect(new Set(standings.map(({ threadId }) => threadId)).size).toBe(3);
  const moves = [...said.matchAll(/^== (\w+):.*?^You go \w+\.$/gms)];
  expect(moves).toHaveLength(40);
  for (const [block, name] of moves) {
    // A human who has to wait is told for whom, in a line of their own that starts with the robot's name.
    expect(block).not.toMatch(/^P\d (?!has the chest open)/m);
    expect(block).not.toContain(name === 'Ann' ? 'Ben' : 'Ann');
  }
  expect(said.match(/^P\d .*went/gm)).toHaveLength(60);
});

test('after a cancellation at one prompt, no other human is shown a screen', async () => {
  const controller = new AbortController();
  const output = recorder().on('text', () => output.text.endsWith('choose 1-2: ') && setImmediate(cancel));
  const cancel = () => controller.abort();
  const { said, cancelled } = await play({
    world: cell([{ name: 'ruby' }]),
    players: crowd(3, 'human'),
    input: new PassThrough(),
    output,
    signal: controller.signal,
  });
  expect([cancelled, said.match(/^== /gm).length]).toEqual([true, 1]);
  expect(said).toMatch(/choose 1-2: \n$/);
});
