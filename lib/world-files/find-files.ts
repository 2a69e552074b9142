import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { badFile, onFile } from './source-file.js';

/** How the name of each kind of file ends, before any number and the extension. */
const ENDINGS = {
  rooms: 'room[ _-]?map|rooms?|map|steder',
  exits: 'exits?',
  items: 'items?|objects?|gjenstander',
  puzzles: 'puzzles?',
  people: 'people',
  synonyms: 'synonyms?',
};
type Role = keyof typeof ENDINGS;
const ROLES = Object.keys(ENDINGS) as Role[];
const GROUPS = ROLES.map((role) => `(?<${role}>${ENDINGS[role]})`).join('|');
const FILE_NAME = new RegExp(`^(?<prefix>.*?)[ _.-]?(?:${GROUPS})[ _-]?(?<number>\\d*)(?:\\.(?:txt|csv|tsv|dat))*$`);

/** The paths of a world's files. A JSON world is a `rooms` file alone. */
export type WorldFiles = { readonly rooms: string } & { readonly [Companion in Role]?: string };

interface Candidate {
  readonly name: string;
  readonly role: Role;
  readonly prefix: string;
  readonly number: string;
}

export const isJsonFile = (path: string): boolean => /\.json$/i.test(path);

function classify(name: string): Candidate | undefined {
  if (/^[.~]/.test(name)) return undefined;
  if (/world\.json$/i.test(name)) return { name, role: 'rooms', prefix: name, number: '' };
  const groups = FILE_NAME.exec(name.toLowerCase())?.groups;
  const role = ROLES.find((each) => groups?.[each] !== undefined);
  return role && { name, role, prefix: groups?.prefix ?? '', number: groups?.number ?? '' };
}

/** The files of a folder that have the name of a world file. */
export async function listWorldFiles(folder: string): Promise<Candidate[]> {
  const entries = await onFile(folder, (path) => readdir(path, { withFileTypes: true }));
  const names = entries.filter((entry) => !entry.isDirectory()).map(({ name }) => name);
  return names.sort().flatMap((name) => classify(name) ?? []);
}

/** Finds the files of the world at `path`, which is a folder, a rooms file or a JSON file. */
export async function findFiles(path: string): Promise<WorldFiles> {
  const isFolder = (await onFile(path, (file) => stat(file))).isDirectory();
  if (!isFolder && isJsonFile(path)) return { rooms: path };
  const folder = isFolder ? path : dirname(path);
  const candidates = await listWorldFiles(folder);
  const worlds = candidates.filter(({ role }) => role === 'rooms');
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
    if (found === undefined) continue;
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

function onlyWorld(folder: string, worlds: readonly Candidate[]): string {
  const [world] = worlds;
  if (world === undefined) {
    throw badFile(
      { file: folder },
      'no world in this folder; expected a file such as RoomMap2.txt, Rooms.txt, steder.txt or world.json',
    );
  }
  if (worlds.length > 1)
    throw badFile({ file: folder }, `several worlds in this folder: ${listNames(worlds)}; name the file of one`);
  return world.name;
}

function listNames(files: readonly Candidate[]): string {
  return files.map(({ name }) => name).join(', ');
}
