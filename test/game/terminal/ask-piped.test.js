import { PassThrough, Readable } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ask } from '../../../lib/game/terminal/ask.ts';
import { drain } from './drain.js';

const LINES = ['n', '', 'take café “x”', 'last'];
const utf16be = (text) => Buffer.from(text, 'utf16le').swap16();
const ENCODINGS = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a mark': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16LE': (text) => Buffer.from(text, 'utf16le'),
  'UTF-16LE with a mark': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16BE': utf16be,
  'UTF-16BE with a mark': (text) => utf16be(`\ufeff${text}`),
  'Windows-1252': (text) => Buffer.from(text.replace('“', '\x93').replace('”', '\x94'), 'latin1'),
};

async function readAll(chunks) {
  const streams = { input: Readable.from(chunks), output: new PassThrough().resume() };
  const lines = [];
  for (let line = await ask(streams, '> '); line !== undefined; line = await ask(streams, '> ')) lines.push(line);
  return lines;
}

describe('questions on a pipe', () => {
  test.each(Object.keys(ENCODINGS))('%s is read alike with any line ends, wherever it is cut', async (name) => {
    const cuts = fc.array(fc.nat(70), { maxLength: 40 });
    const property = fc.asyncProperty(
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.boolean(),
      cuts,
      async (end, isEnded, at) => {
        const bytes = ENCODINGS[name](LINES.join(end) + (isEnded ? end : ''));
        const edges = [0, ...at.sort((a, b) => a - b), bytes.length];
        expect(await readAll(edges.slice(1).map((edge, index) => bytes.subarray(edges[index], edge)))).toEqual(LINES);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('input of no bytes, one byte or strings', async () => {
    expect(await readAll([])).toEqual([]);
    expect(await readAll(['n'])).toEqual(['n']);
    expect(await readAll(['\n'])).toEqual(['']);
    expect(await readAll(['é\nb', 'c\n'])).toEqual(['é', 'bc']);
  });

  test('an overlong line stays one line', async () => {
    const lines = await readAll([...Array(10).fill('x'.repeat(50_000)), '\nnext']);
    expect(lines.map((line) => line.length)).toEqual([65_536, 4]);
  });

  test('the output is a transcript, in which nothing can steer a terminal', async () => {
    const streams = { input: Readable.from(['\x1b[2Jhi\n']), output: new PassThrough() };
    expect(await ask(streams, 'Who\x07? ')).toBe('\x1b[2Jhi');
    expect(await ask(streams, '> ')).toBeUndefined();
    expect(drain(streams.output)).toBe('Who\ufffd? \ufffd[2Jhi\n> \n');
  });

  test('a withdrawn question uses no input, and leaves the stream paused and unwatched', async () => {
    const streams = { input: new PassThrough(), output: new PassThrough() };
    const controller = new AbortController();
    const asked = ask(streams, '> ', { signal: controller.signal });
    controller.abort();
    expect(await asked).toBeUndefined();
    expect([streams.input.isPaused(), streams.input.listenerCount('data')]).toEqual([true, 0]);
    streams.input.write('a\n');
    expect(await ask(streams, '> ')).toBe('a');
  });

  test('a stream that breaks has ended', async () => {
    const streams = { input: new PassThrough(), output: new PassThrough() };
    const asked = ask(streams, '> ');
    streams.input.destroy(new Error('gone'));
    expect(await asked).toBeUndefined();
    expect(await ask(streams, '> ')).toBeUndefined();
  });
});
