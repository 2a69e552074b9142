import { PassThrough } from 'node:stream';
import { createPool, InputError, loadWorld, runAdventure, simulate } from 'chestlock';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { moduleOf } from '../../games.js';
import { play, pool, room } from './adventure-player.js';

/** Resolves once `output` has shown `text`, with all that it has shown. */
function shown(output, text) {
  let seen = '';
  return new Promise((resolve) => {
    output.on('data', (chunk) => {
      seen += chunk;
      if (seen.includes(text)) resolve(seen);
    });
  });
}

describe('robots', () => {
  const cell = { places: [room('a', 'NORTH b'), room('b', 'SOUTH a')], items: [{ name: 'cup', place: 'a' }] };

  test("make one move for each of the player's, on other threads", async () => {
    const { game } = await play(undefined, ['look', 'e', 'nonsense', 'i', 'w', 'wait', 'quit'], { robots: 3 });
    expect(game.standings.map(({ moves }) => moves)).toEqual([3, 3, 3, 3]);
    const threads = new Set(game.standings.map(({ threadId }) => threadId));
    expect([threads.size, threads.has(0)]).toEqual([4, false]);
  });

  test('stop when the player reaches EXIT', async () => {
    const { ending, game } = await play({ places: [room('a', 'OUT EXIT')] }, ['wait', 'out'], { robots: 2 });
    expect([ending, game.totalMoves]).toEqual(['finished', 4]);
  });

  test('are told of when they come, go, take or put down', async () => {
    const { opening, text } = await play(cell, Array(100).fill('wait'), { robots: 1 });
    expect(opening).toContain('Robot1 is here.');
    for (const line of ['A robot takes cup.', 'A robot puts down cup.', 'Robot1 leaves.', 'Robot1 arrives.']) {
      expect(text).toContain(line);
    }
  });

  test('take anything but a key', async () => {
    const items = ['key', 'cup'].map((name) => ({ name, place: 'a' }));
    const { text } = await play({ places: [room('a', 'UP EXIT/KEY')], items }, Array(100).fill('wait'), { robots: 3 });
    expect(text).toContain('A robot takes cup.');
    expect(text).not.toMatch(/takes.*key/);
  });

  test('play the same again with the same seed', async () => {
    const texts = [];
    for (const seed of [5, 5, 6]) texts.push((await play(cell, Array(30).fill('wait'), { robots: 3, seed })).text);
    expect(texts[1]).toBe(texts[0]);
    expect(texts[2]).not.toBe(texts[0]);
  });

  test("share a small pool's threads, and leave residents their names", async () => {
    const small = createPool({ threads: 2 });
    const people = ['Adventurer', 'Robot1'].map((name) => ({ name, place: 'a' }));
    const { game, player } = await play({ ...cell, people }, ['wait'], { robots: 30, pool: small });
    await small.close();
    expect([player.name, game.totalMoves]).toEqual(['Adventurer2', 31]);
  });
});

describe('runAdventure', () => {
  test('ends at QUIT, and leaves the rest of the input for the next game', async () => {
    const input = new PassThrough();
    input.write('quit\ne\nquit\n');
    const [first, second] = [await play(undefined, [], { input }), await play(undefined, [], { input })];
    expect([first.ending, first.player.place, second.player.place]).toEqual(['quit', '1', '2']);
  });

  test("ends, for the robots too, when the player's thread dies", async () => {
    const rules = moduleOf('{ commands: { vanish: { run: () => process.exit() } } }');
    const { ending, error, game } = await play(undefined, ['wait', 'vanish'], { robots: 2, rules });
    expect([ending, error.code, game.totalMoves]).toEqual(['failed', 'ERR_THREAD_DIED', 3]);
  });

  test('is cancelled by a signal while it waits for a line', async () => {
    const [controller, output] = [new AbortController(), new PassThrough()];
    const running = runAdventure({ pool, robots: 1, input: new PassThrough(), output, signal: controller.signal });
    await shown(output, '\n> ');
    controller.abort();
    expect((await running).ending).toBe('cancelled');
    expect((await play(undefined, [], { signal: controller.signal })).ending).toBe('cancelled');
  });

  test('wraps its text and completes items at a terminal', async () => {
    vi.stubEnv('TERM', 'xterm');
    const input = Object.assign(new PassThrough(), { isTTY: true });
    const output = Object.assign(new PassThrough(), { isTTY: true, columns: 30 });
    const running = runAdventure({ pool, list: false, input, output });
    const opening = await shown(output, '> ');
    for (const piece of ['take lu', '\t', '\r\x04']) {
      input.write(piece);
      await new Promise(setImmediate);
    }
    expect((await running).player.items).toMatchObject([{ name: 'lucky penny' }]);
    expect(Math.max(...opening.split('\n').map((line) => line.length))).toBeLessThanOrEqual(30);
  });

  test.each([
    { robots: -1 },
    { robots: 1e6 },
    { list: 'no' },
    { moves: 3 },
    { input: 'n' },
    { world: {} },
    { seed: 0.5 },
  ])('refuses %j', (options) => expect(runAdventure({ pool, ...options })).rejects.toThrow(InputError));

  test('has a strategy that simulate does not offer', () =>
    expect(simulate({ pool, players: [{ name: 'A', strategy: 'adventurer' }] })).rejects.toThrow(InputError));

  test('answers every line of any input, with a clean audit', async () => {
    const world = await loadWorld();
    const verbs = 'n s e w u d back take drop buy sell gather craft x look i wait go hint'.split(' ');
    const objects = fc.oneof(fc.constantFrom('', '', 'all', 'key', 'axe', 'to marrow', 'armor'), fc.string());
    const line = fc.tuple(fc.constantFrom(...verbs), objects).map((words) => words.join(' '));
    const property = fc.asyncProperty(fc.array(line, { minLength: 80, maxLength: 120 }), async (lines) => {
      const { ending, replies } = await play(world, lines, { robots: 2 });
      expect([ending, replies.length]).toEqual(['quit', lines.length + 1]);
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });
});
