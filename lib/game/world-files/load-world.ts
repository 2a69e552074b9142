import { fileURLToPath } from 'node:url';
import { checkFlag, checkInteger, checkKeys, invalidOption, locate } from '../../errors.js';
import { packageFile } from '../../package-files.js';
import type { WorldDefinition } from '../world/definition/definition.js';
import { Draft, type WorldWarning } from './draft.js';
import { isJsonFile } from './file-names.js';
import { findFiles } from './find-files.js';
import { noteKinds } from './finish-draft.js';
import { checkSeed, DEFAULT_WORLD_SEED, withExits } from './generate/generate-world.js';
import { readFiles } from './read-files.js';
import { readJson } from './read-json.js';
import { badFile } from './source-file.js';

export type { WorldWarning };

/** How `loadWorld` reads. */
export interface LoadWorldOptions {
  /** Deals the map and the chests of a world that has none, and the map that `exits` asks for. Default: 1. */
  readonly seed?: number | undefined;
  /** Replaces the map by a dealt one with this many exits from each place. With 1 it is a ring. */
  readonly exits?: number | undefined;
  /** Throws the first warning as an error. Default: false. */
  readonly strict?: boolean | undefined;
}

/** A world read from files. */
export interface LoadedWorld extends WorldDefinition {
  /** What was left out or assumed. It isn't enumerable, so copies and JSON hold the definition alone. */
  readonly warnings: readonly WorldWarning[];
  /** Names the files of other worlds in the folder. They are no fault, so `strict` allows them. Not enumerable either. */
  readonly notes: readonly WorldWarning[];
}

const BUNDLED_WORLD = packageFile('examples/worlds/RoomMap2.txt');

/**
 * Reads the world in a folder, a rooms file with its companions, or a JSON file; with no path, the bundled world.
 * Rejects with a `WorldFileError` that names the file, the line and the cause.
 *
 * @example
 * const world = await loadWorld(); // or loadWorld('my-world/')
 * for (const { message } of world.warnings) console.warn(message);
 * await simulate({ world, players: [{ name: 'Ada', strategy: 'greedy' }] });
 */
export async function loadWorld(
  path: string | URL = BUNDLED_WORLD,
  options: LoadWorldOptions = {},
): Promise<LoadedWorld> {
  checkKeys('the options of loadWorld', options, ['seed', 'exits', 'strict']);
  const { seed = DEFAULT_WORLD_SEED, exits, strict = false } = options;
  checkSeed(seed);
  if (exits !== undefined) checkInteger('exits', exits, 1);
  checkFlag('strict', strict);

  const draft = new Draft();
  const files = await findFiles(toPath(path), draft);
  const read = isJsonFile(files.rooms) ? await readJson(files.rooms, draft) : await readFiles(files, draft, seed);
  const { warnings, notes } = draft;
  if (strict && warnings[0] !== undefined) {
    const [first] = warnings;
    throw badFile(first, `${first.message.slice(locate(first, '').length)} (strict makes this warning an error)`);
  }
  const definition = exits === undefined ? read : withExits(read, exits, seed);
  noteKinds(definition, draft);
  return Object.defineProperties(definition, { warnings: { value: warnings }, notes: { value: notes } }) as LoadedWorld;
}

/** A path or a `file:` URL as a path. */
export function toPath(path: unknown): string {
  if (typeof path === 'string' && path !== '' && !path.startsWith('file://')) return path;
  try {
    return fileURLToPath(path as string | URL);
  } catch {
    throw invalidOption("a world's path", 'a string or a file: URL of this machine', path);
  }
}
