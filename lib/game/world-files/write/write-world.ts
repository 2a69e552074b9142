import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { WorldFileError } from '../../../errors.js';
import { checkDefinition } from '../../world/definition/check-definition.js';
import type { WorldDefinition } from '../../world/definition/definition.js';
import { LIMITS } from '../../world/memory/limits.js';
import { worldFilesAmong } from '../file-names.js';
import { listFiles } from '../find-files.js';
import { toPath } from '../load-world.js';
import { onFile, readText } from '../source-file.js';
import { nativeFiles } from './native-text.js';

/**
 * Saves a world as native files in `directory`, which is made if need be, and gives their paths. They load as an equal
 * definition, but that default ids and empty lists are spelled out. It never overwrites: a folder that holds any other
 * world file is refused, since that file would be lost or be read as a part of this world.
 */
export async function writeWorld(definition: WorldDefinition, directory: string | URL): Promise<string[]> {
  const folder = toPath(directory);
  const files = nativeFiles(checkDefinition(definition));
  for (const [name, text] of files) {
    if (Buffer.byteLength(text) <= LIMITS.fileBytes) continue;
    const cause = `this file would be over the limit of ${LIMITS.fileBytes / 2 ** 20} MiB, and could not be loaded`;
    throw new WorldFileError('ERR_LIMIT', { file: join(folder, name) }, cause);
  }
  await onFile(folder, (path) => mkdir(path, { recursive: true }));
  const present = worldFilesAmong(await listFiles(folder)).map(({ name }) => name);
  for (const name of present) {
    if (files.has(name) && files.get(name) === (await readText(join(folder, name)).catch(() => undefined))) continue;
    const cause = `this folder already holds ${name}, which this world would replace or be mixed with; choose an empty folder`;
    throw new WorldFileError('ERR_WORLD_EXISTS', { file: folder }, cause);
  }
  await writeAll(
    [...files].filter(([name]) => !present.includes(name)).map(([name, text]) => [join(folder, name), text]),
  );
  return [...files.keys()].map((name) => join(folder, name));
}

/** Writes all of the files or none, since half a world would load as another one. */
async function writeAll(files: readonly [path: string, text: string][]): Promise<void> {
  const made: string[] = [];
  try {
    for (const [file, text] of files) {
      await onFile(file, async (path) => {
        await writeFile(path, '', { flag: 'wx' });
        made.push(path);
        await writeFile(path, text);
      });
    }
  } catch (error) {
    await Promise.allSettled(made.map((path) => rm(path)));
    throw error;
  }
}
