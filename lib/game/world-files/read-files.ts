import { END_OF_GAME, type ExitDefinition, type WorldDefinition } from '../world/definition/definition.js';
import { isDirection } from './directions.js';
import type { Draft } from './draft.js';
import type { Role } from './file-names.js';
import type { WorldFiles } from './find-files.js';
import { finishDraft } from './finish-draft.js';
import { DEFAULT_EXITS, withExits } from './generate/generate-world.js';
import { blockRooms, listsWalls } from './readers/block-rooms.js';
import { EXITS_SHAPE, labelledExits, tableExits } from './readers/exits-file.js';
import { nativeItems, nativePeople, nativePuzzles } from './readers/native-records.js';
import { isOsloFile, osloItems, osloPlaces } from './readers/oslo.js';
import { synonyms } from './readers/synonyms.js';
import { tableItems } from './readers/table-items.js';
import { tablePuzzles } from './readers/table-puzzles.js';
import { tableRooms } from './readers/table-rooms.js';
import { badFile, type Note, readText, SourceFile, UnclearCells } from './source-file.js';
import { askForHeader } from './tables/ask-for-header.js';
import { isNumber } from './tokens.js';

/** Adds a file's records to the draft. Gives false, having added nothing, if the file has another layout. */
type Reader = (source: SourceFile, draft: Draft) => boolean;

/** For each kind of file that can be a table, the headings that a refusal offers. */
const CHOICES: Partial<Record<Role, string>> = {
  rooms: 'a direction, exits, text, items',
  exits: 'a direction',
  items: 'id, room, value, kind, text',
  puzzles: 'id, name, question, answer, room, attempts, hint, reward',
};

/** Reads a world's text files into `draft`, and gives its definition. In each list, the first reader that fits wins. */
export async function readFiles(files: WorldFiles, draft: Draft, seed: number): Promise<WorldDefinition> {
  const isOslo = isOsloFile(files.rooms);
  // The map is judged after the file that completes it, so that a refusal shows that file's cells.
  const lastOfMap = files.exits ? 'exits' : !isOslo && 'rooms';
  const read = async (role: Role, ...readers: Reader[]): Promise<void> => {
    const file = files[role];
    if (file === undefined) return;
    const source = new SourceFile(file, await readText(file));
    try {
      readFile(source, role, readers, draft);
      if (role === lastOfMap) checkExits(draft);
    } catch (error) {
      throw error instanceof UnclearCells ? badFile(...explain(source, role, error.note)) : error;
    }
  };
  await read('rooms', ...(isOslo ? [osloPlaces] : [tableRooms, blockRooms]));
  await read('exits', labelledExits, tableExits);
  if (!lastOfMap) dealMap(draft, seed);
  await read('people', nativePeople);
  await read('items', nativeItems, isOslo ? (source) => osloItems(source, draft, seed) : tableItems);
  await read('puzzles', nativePuzzles, tablePuzzles);
  await read('synonyms', synonyms);
  return finishDraft(draft);
}

/** There is no world without its map, so there an unknown layout is an error. Any other such file is left out. */
function readFile(source: SourceFile, role: Role, readers: readonly Reader[], draft: Draft): void {
  const isRead = readers.some((reader) => reader(source, draft));
  if (isRead && source.headerFault)
    draft.warn(source.headerFault.at, `${source.headerFault.cause}, so the header is not followed`);
  if (isRead) return;
  const fault = { at: source.opening, cause: "its fields can't be told apart" };
  if (role === 'rooms' || role === 'exits') throw new UnclearCells({ ...fault, cause: 'this layout is not known' });
  const [at, cause] = explain(source, role, fault);
  draft.warn(at, `this file is left out, as ${cause}`);
}

/** A fault, and how to mend it. One in the header comes first, as it is the likely cause of any other. */
function explain(source: SourceFile, role: Role, fault: Note): [Note['at'], string] {
  const { at, cause } = source.headerFault ?? fault;
  const record = `an id, a name, text and lines such as "${role === 'rooms' ? 'NORTH 2' : 'room: 2'}"`;
  const example = `expected ${role === 'exits' ? EXITS_SHAPE : record}`;
  return [at, `${cause}; ${(CHOICES[role] && askForHeader(source, CHOICES[role])) ?? example}`];
}

/** Rooms without one exit were most likely not understood, unless each has the empty section that says so. */
function checkExits(draft: Draft): void {
  const { places, layout } = draft;
  const [first, second] = places;
  const hasExit = (test: (exit: ExitDefinition) => boolean): boolean =>
    places.some(({ exits }) => exits.some(({ record }) => test(record)));
  // Play starts in the first room, so a room 0 there that can't be left, and that stands for walls, is no real one.
  const isShutZero = first?.record.id === '0' && first.exits.every(({ record }) => record.to === '0');
  const isPlaceholder = isShutZero && layout !== 'native' && places.some(listsWalls) && hasExit(({ to }) => to !== '0');
  if (isPlaceholder) draft.dropPlaceholder(first);
  if (first === undefined || (second === undefined && isNumber(first.record.id))) return;
  if (hasExit(({ to }) => isNumber(to) || to.toUpperCase() === END_OF_GAME || !!draft.findPlace(to))) return;
  if (layout === 'native' && !hasExit(({ verb }) => !isDirection(verb))) return;
  throw new UnclearCells({ at: first.at, cause: 'found no exits' });
}

function dealMap(draft: Draft, seed: number): void {
  const { places } = withExits({ places: draft.places.map(({ record }) => record) }, DEFAULT_EXITS, seed);
  draft.places.forEach((place, index) => {
    place.exits = places[index]?.exits?.map((record) => ({ record, at: place.at })) ?? [];
  });
}
