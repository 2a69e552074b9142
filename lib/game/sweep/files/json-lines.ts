// Results as JSON Lines: one `SweepGame` on each line.
import { isObject } from '../../../text/index.js';
import { CONTENTION_FIELDS } from '../contention.js';
import { FORMAT, ID_LENGTH, type SweepGame } from '../game.js';
import { BadLine, checkVersion, type Layout, type Line, NO_SWEEP_FILE, type Reading, readCutLine } from './layout.js';

const START = `{"format":${FORMAT},"sweep":"`;
const GAME_KEYS = [
  ...'format sweep game games seed players lock lineUps elapsedMs audit seats check'.split(' '),
  ...CONTENTION_FIELDS,
];
const SEAT_KEYS = 'name money moves status error'.split(' ');

function addedKey(object: object, known: readonly string[]): string | undefined {
  return Object.keys(object).find((key) => !known.includes(key));
}

function read({ text, number, isEnded }: Line): Reading | undefined {
  const complaint = number === 1 ? NO_SWEEP_FILE : "this line isn't a game of a sweep";
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    if (isEnded || !START.startsWith(text.slice(0, START.length))) throw new BadLine(complaint);
    return readCutLine(text.slice(START.length, START.length + ID_LENGTH));
  }
  if (!isObject(value) || !('sweep' in value)) throw new BadLine(complaint);
  checkVersion(value.format);
  if (!Array.isArray(value.seats) || !value.seats.every(isObject)) throw new BadLine(complaint);
  const addedField = addedKey(value, GAME_KEYS) ?? value.seats.map((seat) => addedKey(seat, SEAT_KEYS)).find(Boolean);
  return { sweep: String(value.sweep), game: value as unknown as SweepGame, addedField };
}

export const jsonLines: Layout = {
  header: () => '',
  encode: (game) => `${JSON.stringify(game)}\n`,
  createReader: () => read,
};
