import { createRandom } from '../random.js';
import { END_OF_GAME, type WorldDefinition } from '../world/definition.js';
import { isDirection } from './directions.js';
import type { Draft } from './draft.js';
import type { WorldFiles } from './find-files.js';
import { finishDraft } from './finish-draft.js';
import { DEFAULT_EXITS, STREAMS, withExits } from './generate-world.js';
import type { Reader } from './reader.js';
import { blockRooms } from './readers/block-rooms.js';
import { labelledExits, tableExits } from './readers/exits-file.js';
import { nativeItems, nativePeople, nativePuzzles } from './readers/native-records.js';
import { isOsloFile, osloItems, osloPlaces } from './readers/oslo.js';
import { synonyms } from './readers/synonyms.js';
import { tableItems } from './readers/table-items.js';
import { tablePuzzles } from './readers/table-puzzles.js';
import { delimitedRooms, stackedRooms } from './readers/table-rooms.js';
import { badFile, readText, SourceFile, unexpected } from './source-file.js';
import { isNumber } from './tokens.js';

/** Reads a world's text files into `draft`, and gives its definition. In each list, the first reader that fits wins. */
export async function readFiles(files: WorldFiles, draft: Draft, seed: number): Promise<WorldDefinition> {
  const isOslo = isOsloFile(files.rooms);
  await readMap(files.rooms, isOslo ? [osloPlaces] : [delimitedRooms, stackedRooms, blockRooms], draft);
  if (files.exits !== undefined) await readMap(files.exits, [labelledExits, tableExits], draft);
  if (isOslo && files.exits === undefined) dealMap(draft, seed);
  else checkHasExits(draft);
  await readCompanion(files.people, [nativePeople], draft);
  await readCompanion(files.items, [nativeItems, isOslo ? osloItems : tableItems], draft);
  await readCompanion(files.puzzles, [nativePuzzles, tablePuzzles], draft);
  await readCompanion(files.synonyms, [synonyms], draft);
  if (isOslo) dealChests(draft, seed);
  return finishDraft(draft);
}

const shapes = (readers: readonly Reader[]): string => readers.map(({ shape }) => shape).join('; or ');

/** There is no world without its map, so an unknown layout is an error. */
async function readMap(file: string, readers: readonly Reader[], draft: Draft): Promise<void> {
  const source = new SourceFile(file, await readText(file));
  if (readers.some((reader) => reader.read(source, draft))) return;
  throw unexpected(source.opening, `a known layout (${shapes(readers)})`);
}

async function readCompanion(file: string | undefined, readers: readonly Reader[], draft: Draft): Promise<void> {
  if (file === undefined) return;
  const source = new SourceFile(file, await readText(file));
  if (readers.some((reader) => reader.read(source, draft))) return;
  draft.warn(source.opening, `this file is left out, as its fields can't be told apart; expected ${shapes(readers)}`);
}

/** Rooms without one exit were most likely not understood, unless each has the empty section that says so. */
function checkHasExits(draft: Draft): void {
  const { places, layout } = draft;
  const [first, second] = places;
  const leadsSomewhere = (to: string): boolean =>
    isNumber(to) || to.toUpperCase() === END_OF_GAME || draft.findPlace(to) !== undefined;
  if (first === undefined || places.some(({ exits }) => exits.some(({ record }) => leadsSomewhere(record.to)))) return;
  if (second === undefined && isNumber(first.record.id)) return;
  if (layout === 'native' && places.every(({ exits }) => exits.every(({ record }) => isDirection(record.verb)))) return;
  throw badFile(
    first.at,
    'found no exits; expected lines or cells such as "NORTH 2", four room numbers in each row, or an Exits file',
  );
}

function dealMap(draft: Draft, seed: number): void {
  const { places } = withExits({ places: draft.places.map(({ record }) => record) }, DEFAULT_EXITS, seed);
  draft.places.forEach((place, index) => {
    place.exits = places[index]?.exits?.map((record) => ({ record, at: place.at })) ?? [];
  });
}

function dealChests(draft: Draft, seed: number): void {
  const random = createRandom(seed, STREAMS.items);
  for (const item of draft.toDeal) item.place = random.pick(draft.places)?.record.id;
}
