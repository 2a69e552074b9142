// Plays adventures for the tests, on one warm pool.
import { PassThrough, Readable } from 'node:stream';
import { createPool, runAdventure } from 'chestlock';
import { afterAll, expect } from 'vitest';

export const pool = createPool();
afterAll(() => pool.close());

/** A place called after its id, from exits such as `NORTH b/key`. */
export function room(id, ...exits) {
  const parsed = exits.map((exit) => /^(\S+) ([^/]+)(?:\/(.+))?$/.exec(exit));
  return {
    id,
    name: id.toUpperCase(),
    description: `Text of ${id}.`,
    exits: parsed.map(([, verb, to, key]) => ({ verb, to, ...(key && { key }) })),
  };
}

/** Gives the result, the whole text, the text before the first prompt, and the reply to each line. */
export async function play(world, lines, options = {}) {
  const chunks = [];
  const output = new PassThrough().on('data', (chunk) => chunks.push(chunk));
  const input = Readable.from(lines.map((line) => `${line}\n`));
  const result = await runAdventure({ world, list: false, pool, input, output, ...options });
  expect(result.game.audit.problems).toEqual([]);
  const text = String(Buffer.concat(chunks));
  const [opening, ...replies] = text.split(/^(?:Answer)?> .*\n/m).map((part) => part.trim());
  return { ...result, text, opening, replies, carried: result.player.items.map(({ name }) => name) };
}
