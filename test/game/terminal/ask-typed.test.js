import { PassThrough } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { ask } from '../../../lib/game/terminal/ask.ts';
import { drain } from './drain.js';

const [UP, LEFT, BACKSPACE, CTRL_C, CTRL_D] = ['\x1b[A', '\x1b[D', '\x7f', '\x03', '\x04'];
const COMPLETIONS = ['north', 'take brass key', 'take brass lamp', 'take Rope'];

let input;
let output;
const screen = () => stripVTControlCharacters(drain(output));

/** Asks, and sends each piece as a chunk of its own. */
async function answer(pieces, options) {
  const asked = ask({ input, output }, '> ', options);
  for (const piece of pieces) {
    await new Promise(setImmediate);
    input.write(piece);
  }
  return asked;
}

beforeEach(() => {
  // Node's editor does less on a dumb terminal.
  vi.stubEnv('TERM', 'xterm');
  input = Object.assign(new PassThrough(), { isTTY: true, isRaw: false });
  input.setRawMode = (isRaw) => Object.assign(input, { isRaw });
  output = Object.assign(new PassThrough(), { isTTY: true, columns: 80 });
});

describe('questions at a terminal', () => {
  test('a line can be edited, and earlier ones recalled', async () => {
    expect(await answer(['nrtx', BACKSPACE, 'h', LEFT, LEFT, LEFT, 'o', '\r'])).toBe('north');
    expect(await answer(['look\r'])).toBe('look');
    expect(await answer([UP, UP, '\r'])).toBe('north');
  });

  test.each([
    ['NO', 'NOrth'],
    ['t', 'take '],
    ['take b', 'take brass '],
    ['take brass k', 'take brass key'],
    ['go no', 'go north'],
    ['drop ', 'drop '],
    ['zz', 'zz'],
  ])('Tab makes "%s" into "%s"', async (typed, line) => {
    expect(await answer([typed, '\t', '\r'], { completions: COMPLETIONS })).toBe(line);
  });

  test('on an empty line, Tab lists first words', async () => {
    await answer(['\t', '\t', '\r'], { completions: COMPLETIONS });
    expect(screen()).toMatch(/north +take *\r?\n/);
  });

  test('a completion cannot steer the terminal', async () => {
    expect(await answer(['a', '\t', '\r'], { completions: ['a\x1b[2J'] })).toBe('a\ufffd[2J');
  });

  test.each(['\r', '\n', '\r\n'])('each line of a paste with %j appears once, at its own prompt', async (end) => {
    expect(await answer([['one', 'two', '', 'thr'].join(end)])).toBe('one');
    expect(screen()).toBe('> one\r\n');
    expect([await answer([]), await answer([]), await answer(['ee\r'])]).toEqual(['two', '', 'three']);
    expect(screen()).toBe('> two\r\n> \r\n> three\r\n');
  });

  test('Ctrl-D ends the input, also when it was typed ahead', async () => {
    expect(await answer([CTRL_D])).toBeUndefined();
    expect([await answer([`a\r${CTRL_D}`]), await answer([])]).toEqual(['a', undefined]);
  });

  test('Ctrl-C is a SIGINT', async () => {
    const controller = new AbortController();
    process.once('SIGINT', () => controller.abort());
    expect(await answer(['half', CTRL_C], { signal: controller.signal })).toBeUndefined();
    expect(input.isRaw).toBe(false);
  });

  test('the terminal is raw, and listened to, only while a question is open', async () => {
    const asked = answer(['a\r']);
    expect(input.isRaw).toBe(true);
    await asked;
    expect([input.isRaw, input.isPaused(), input.listenerCount('keypress')]).toEqual([false, true, 0]);
  });

  test('after a hang-up, every question is answered by the end of input', async () => {
    input.end();
    expect([await answer([]), await answer([])]).toEqual([undefined, undefined]);
  });
});
