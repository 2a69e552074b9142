import { createRandom } from '../random.js';
import type { WorldDefinition } from '../world/definition.js';
import type { Draft } from './draft.js';
import type { WorldFiles } from './find-files.js';
import { finishDraft } from './finish-draft.js';
import { DEFAULT_EXITS, STREAMS, withExits } from './generate-world.js';
import type { Reader } from './reader.js';
import { blockRooms } from './readers/block-rooms.js';
import { nativeItems, nativePeople, nativePuzzles } from './readers/native-records.js';
import { isOsloFile, osloItems, osloPlaces } from './readers/oslo.js';
import { type Line, readSource, unexpected } from './source-file.js';
import { isComment } from './tokens.js';

/** Reads a world's text files into `draft`, and gives its definition. */
export async function readFiles(files: WorldFiles, draft: Draft, seed: number): Promise<WorldDefinition> {
  const isOslo = isOsloFile(files.rooms);
  await read(files.rooms, isOslo ? [osloPlaces] : [blockRooms], draft);
  await read(files.people, [nativePeople], draft);
  await read(files.items, isOslo ? [nativeItems, osloItems] : [nativeItems], draft);
  await read(files.puzzles, [nativePuzzles], draft);
  if (isOslo) deal(draft, seed);
  return finishDraft(draft);
}

async function read(file: string | undefined, readers: readonly Reader[], draft: Draft): Promise<void> {
  if (file === undefined) return;
  const source = await readSource(file);
  if (readers.some((reader) => reader.read(source, draft))) return;
  const first = source.lines.find(({ text }) => !isComment(text)) ?? (source.lines[0] as Line);
  throw unexpected(first, readers.map(({ shape }) => shape).join('; or '));
}

/** Gives a list of places a map, and fills their chests. */
function deal(draft: Draft, seed: number): void {
  const { places } = withExits({ places: draft.places.map(({ record }) => record) }, DEFAULT_EXITS, seed);
  draft.places.forEach((place, index) => {
    place.exits = places[index]?.exits?.map((record) => ({ record, at: place.at })) ?? [];
  });
  const random = createRandom(seed, STREAMS.items);
  for (const { record } of draft.items)
    if (record.value !== undefined && !record.owner) record.place ??= random.pick(places)?.id;
}
