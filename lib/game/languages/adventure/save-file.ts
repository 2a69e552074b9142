// The file of a saved adventure: its shape, and how it is written and read. docs/adventure.md describes the format.
import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { describeValue, InputError } from '../../../errors.js';
import { RANDOM_WORDS } from '../../../random.js';
import { decodeText, describeSystemError, isObject, shapeChecker } from '../../../text/index.js';
import type { WorldDefinition } from '../../world/definition/definition.js';
import { LIMITS } from '../../world/memory/limits.js';
import type { SavedState } from '../../world/saved-state.js';
import type { SavedJourney } from './journey.js';
import type { SavedQuiz } from './quiz.js';

const KIND = 'chestlock-save';
const FORMAT = 1;
const MOST_BYTES = 256 * 2 ** 20;

/** Which world a game is played in. */
export interface WorldIdentity {
  readonly fingerprint: string;
  /** The name of its first room, for messages. */
  readonly start: string;
}

/** What is kept of a player apart from their person in the world. */
export interface SavedPlayer {
  readonly moves: number;
  /** The state of their random generator. */
  readonly random: readonly number[];
}

export interface SavedGame {
  readonly world: WorldIdentity;
  readonly seed: number;
  /** The adventurer, and then the robots. */
  readonly players: readonly SavedPlayer[];
  readonly journey: SavedJourney;
  readonly quiz: SavedQuiz;
  readonly state: SavedState;
}

const findMisfit = shapeChecker((v) => {
  const whole = (min: number, max = Number.MAX_SAFE_INTEGER) =>
    v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));
  const word = whole(-(2 ** 31), 2 ** 31 - 1);
  const count = whole(0, 2 ** 31 - 1);
  const text = v.string();
  const items = v.array(v.object({ id: text, name: text, value: whole(0, LIMITS.itemValue), kind: v.optional(text) }));
  const money = whole(-Number.MAX_SAFE_INTEGER);
  const player = v.object({ moves: count, random: v.pipe(v.array(word), v.length(RANDOM_WORDS)) });
  return v.object({
    world: v.object({ fingerprint: text, start: text }),
    seed: whole(0),
    players: v.pipe(v.array(player), v.minLength(1)),
    journey: v.object({ visited: v.array(text), previous: v.optional(text), isCircling: v.boolean() }),
    quiz: v.object({ puzzles: v.array(text), attemptsUsed: count }),
    state: v.object({
      nextItemId: count,
      places: v.array(v.object({ id: text, items })),
      people: v.array(v.object({ name: text, place: text, money, counters: v.record(text, word), items })),
      puzzles: v.array(v.object({ id: text, solved: v.boolean(), items })),
    }),
  });
});

/** The SHA-256 of a value's JSON with its keys sorted, so that laying the file out anew does no damage. */
function digest(value: unknown): string {
  const sortKeys = (_: string, part: unknown): unknown =>
    isObject(part) && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
      : part;
  return createHash('sha256').update(JSON.stringify(value, sortKeys)).digest('hex');
}

/**
 * Identifies a world by its map and by the names of what is in it, so that rewording a description or a hint leaves its
 * saved games good. Files store the fingerprint: what goes into it can change only with a new format.
 */
export function identify({ places, items = [], puzzles = [], people = [] }: WorldDefinition): WorldIdentity {
  const fingerprint = digest([
    places.map(({ id, name = id, exits = [] }) => [id, name, exits.map(({ verb, to, key }) => [verb, to, key])]),
    items.map(({ id, name, kind }, index) => [id ?? String(index + 1), name, kind?.toLowerCase()]),
    puzzles.map(({ id, name, place }, index) => [id ?? String(index + 1), name, place]),
    people.map(({ name }) => name),
  ]);
  return { fingerprint, start: places[0]?.name ?? places[0]?.id ?? '' };
}

/** The error for a file that can't be restored, or saved to. */
export function badSave(file: string, cause: string): InputError {
  return new InputError('ERR_INVALID_SAVE', `${file} ${cause}`);
}

/** Runs calls to the file system. A system error's message ends in its call and path, which mean nothing to a player. */
function onDisk<T>(file: string, action: 'read' | 'written', calls: () => T): T {
  try {
    return calls();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause = describeSystemError(error) ?? (error as Error).message;
    throw new InputError('ERR_FILE_ACCESS', `${file} can't be ${action}: ${cause}`);
  }
}

/** The text of a file that says that it is a saved game, whole or not, and else undefined. */
function readSaveText(file: string): string | undefined {
  const stats = fs.statSync(file);
  if (!stats.isFile() || stats.size > MOST_BYTES) return undefined;
  const text = decodeText(fs.readFileSync(file));
  return text?.trimStart().startsWith('{') && text.includes(`"${KIND}"`) ? text : undefined;
}

/** Reads a saved game. Throws `InputError` if the file is none, is damaged or has a newer format. */
export function readSave(file: string): SavedGame {
  const text = onDisk(file, 'read', () => readSaveText(file));
  if (text === undefined) throw badSave(file, 'is not a saved game, or is damaged');
  let json: Record<string, unknown>;
  try {
    json = JSON.parse(text);
  } catch {
    throw badSave(file, 'is damaged: it is cut short, or is not valid JSON');
  }
  const { checksum, ...content } = json;
  if (content.format !== undefined && content.format !== FORMAT)
    throw badSave(file, `has format ${describeValue(content.format)}, and this chestlock reads format ${FORMAT}`);
  const misfit = findMisfit(content);
  if (misfit !== undefined) throw badSave(file, `is damaged: ${misfit.path.slice(1)} is missing or wrong`);
  if (checksum !== digest(content)) throw badSave(file, 'is damaged: it has changed since it was saved');
  return content as unknown as SavedGame;
}

/** Writes a saved game whole or not at all. It replaces only an empty file, or a saved game of the same world. */
export function writeSave(file: string, game: SavedGame): void {
  const content = { kind: KIND, format: FORMAT, ...game };
  const text = `${JSON.stringify({ ...content, checksum: digest(content) })}\n`;
  if (Buffer.byteLength(text) > MOST_BYTES)
    throw new InputError('ERR_LIMIT', `this game is over the limit of ${MOST_BYTES / 2 ** 20} MiB for a saved one`);
  onDisk(file, 'written', () => {
    const target = fs.existsSync(file) ? replaceable(file, game.world) : file;
    const temporary = `${target}.${randomUUID().slice(0, 8)}.tmp`;
    try {
      fs.writeFileSync(temporary, text, { flag: 'wx', flush: true });
      fs.renameSync(temporary, target);
    } finally {
      fs.rmSync(temporary, { force: true });
    }
  });
}

const isEmptyFile = (stats: fs.Stats): boolean => stats.isFile() && stats.size === 0;

/** The path of an existing file, past any links, if it may be replaced. */
function replaceable(file: string, { fingerprint }: WorldIdentity): string {
  const old = readSaveText(file);
  if (old?.includes(fingerprint) || isEmptyFile(fs.statSync(file))) return fs.realpathSync(file);
  const holds = old === undefined ? 'is not a saved game' : 'holds a game of another world';
  throw badSave(file, `${holds}, so it is left as it is: give SAVE another name`);
}
