import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Draft } from './draft.js';
import { type Candidate, classify, isJsonFile, ROLES, type Role, worldFilesAmong } from './file-names.js';
import { nearMiss, worldsBelow } from './near-misses.js';
import { badFile, onFile } from './source-file.js';

/** The paths of a world's files. A JSON world is a `rooms` file alone. */
export type WorldFiles = { readonly rooms: string } & { readonly [Companion in Role]?: string };

/** The names of a folder's files, in order. */
export async function listFiles(folder: string): Promise<string[]> {
  const entries = await onFile(folder, (path) => readdir(path, { withFileTypes: true }));
  return entries.flatMap((entry) => (entry.isDirectory() ? [] : entry.name)).sort();
}

/** Finds the files of the world at `path`, which is a folder, a rooms file or a JSON file. */
export async function findFiles(path: string, draft: Draft): Promise<WorldFiles> {
  const isFolder = (await onFile(path, (file) => stat(file))).isDirectory();
  if (!isFolder && isJsonFile(path)) return { rooms: path };
  const folder = isFolder ? path : dirname(path);
  const names = await listFiles(folder);
  const candidates = worldFilesAmong(names);
  const worlds = candidates.filter(({ role }) => role === 'rooms');
  if (isFolder && worlds.length === 0) throw badFile({ file: folder }, await noWorldIn(folder, names));
  const name = isFolder ? onlyWorld(folder, worlds) : basename(path);
  const files: { rooms: string } & { [Companion in Role]?: string } = { rooms: isFolder ? join(folder, name) : path };
  if (isJsonFile(name)) return files;

  const rooms = classify(name);
  if (rooms !== undefined && rooms.role !== 'rooms') {
    throw badFile({ file: path }, `by its name this file holds ${rooms.role}; expected a rooms file or its folder`);
  }
  const tests = companionTests(name, rooms, worlds);
  for (const role of ROLES.filter((each) => each !== 'rooms')) {
    const ofRole = candidates.filter((candidate) => candidate.role === role);
    const [found, ...others] = tests.map((test) => ofRole.filter(test)).find(({ length }) => length > 0) ?? [];
    if (found === undefined) {
      const miss = nearMiss(
        names.filter((each) => each !== name),
        role,
      );
      if (miss)
        draft.warn({ file: join(folder, miss.name) }, `this file is not read; if it holds the ${role}, ${miss.advice}`);
      continue;
    }
    if (others.length > 0) {
      throw badFile(
        { file: folder },
        `several files could hold the ${role} of ${name}: ${listNames([found, ...others])}; keep one`,
      );
    }
    files[role] = join(folder, found.name);
  }
  return files;
}

/** What makes a file a companion of the rooms file, best first. It never takes one that is named for another world. */
function companionTests(
  name: string,
  rooms: Candidate | undefined,
  worlds: readonly Candidate[],
): ((file: Candidate) => boolean)[] {
  if (rooms === undefined) {
    const stem = name.toLowerCase().replace(/\.[^.]*$/, '');
    return [({ prefix }) => prefix === stem, ({ prefix }) => prefix === ''];
  }
  const others = worlds.filter((world) => world.name !== name);
  return [
    ({ prefix, number }) => prefix === rooms.prefix && number === rooms.number,
    ({ prefix, number }) => prefix === rooms.prefix && number === '',
    ({ prefix }) => !others.some((world) => world.prefix === prefix),
  ];
}

async function noWorldIn(folder: string, names: readonly string[]): Promise<string> {
  const miss = nearMiss(names, 'rooms');
  if (miss) return `no world in this folder; if ${miss.name} holds the rooms, ${miss.advice}`;
  const below = await worldsBelow(folder);
  if (below.length > 0) return `no world in this folder itself; name one below it, such as ${below.join(' or ')}`;
  return 'no world in this folder; expected a file such as RoomMap2.txt, Rooms.txt, steder.txt or world.json';
}

function onlyWorld(folder: string, worlds: readonly Candidate[]): string {
  if (worlds.length > 1)
    throw badFile({ file: folder }, `several worlds in this folder: ${listNames(worlds)}; name the file of one`);
  return (worlds[0] as Candidate).name;
}

function listNames(files: readonly Candidate[]): string {
  return files.map(({ name }) => name).join(', ');
}
