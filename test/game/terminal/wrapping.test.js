import { describe, expect, test } from 'vitest';
import { wrap } from '../../../lib/text/wrap.ts';
import { chestlock } from '../../cli/chestlock.js';
import { gamesOnOnePool, moduleOf, recorder, robot } from '../../games.js';

test('wrapping refills only the paragraphs that do not fit, and counts wide characters', () => {
  expect(wrap('a b\nc\n\n  one two\nthree four', 9)).toBe('a b\nc\n\n  one two\n  three\n  four');
  expect(wrap('日本 日本 unbreakable', 8)).toBe('日本\n日本\nunbreakable');
});

test("a menu's line hangs under its text", () => {
  expect(wrap('  1. one two three', 12)).toBe('  1. one two\n     three');
});

describe("a player's texts", () => {
  const play = gamesOnOnePool();
  const strategy = robot(async (turn) => {
    await turn.withTerminal((terminal) => {
      terminal.say('one two three\nfour', 'five\vsix');
      return terminal.ask('?');
    });
  });
  const players = [{ name: 'A', strategy }];

  test('are wrapped each by itself, to the width that the window has by then', async () => {
    const output = Object.assign(recorder(), { isTTY: true, columns: 10 });
    output.once('text', () => Object.assign(output, { columns: 80 }));
    const { said } = await play({ players, moves: 2, output });
    expect(said).toBe('one two\nthree four\nfive\ufffdsix\n?\none two three\nfour\nfive\ufffdsix\n?\n');
  });

  test('reach a pipe as they were written', async () => {
    const { said } = await play({ players, moves: 1, output: Object.assign(recorder(), { columns: 10 }) });
    expect(said).toBe('one two three\nfour\nfive\ufffdsix\n?\n');
  });
});

test.each([
  ['play --human Me --robots 2 --narrate --schedule turns --seed 1', /^Me carries lucky penny \(5\)\.$/m],
  ['adventure', /^ID = 1, name = Clock Square$/m],
  ['world', /^ {3}Exits: /m],
  ['lesson', /^ 5 {2}dining-philosophers \(correctness\)$/m],
])('%s fits a terminal of 40 columns', async (words, sample) => {
  const nodeFlags = ['--import', moduleOf('Object.assign(process.stdout, { isTTY: true, columns: 40 })')];
  const { code, stdout } = await chestlock(words, '1\n1\n', { nodeFlags });
  expect([code, stdout]).toEqual([0, expect.stringMatching(sample)]);
  expect(stdout.split('\n').filter((line) => line.length > 40)).toEqual([]);
});
