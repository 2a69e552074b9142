import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Draft } from './draft.js';
import { type Candidate, classify, isJsonFile, nearMiss, ROLES, type Role, worldFilesAmong } from './file-names.js';
import { badFile, onFile } from './source-file.js';

/** The paths of a world's files. A JSON world is a `rooms` file alone. */
export type WorldFiles = { rooms: string } & { [Companion in Role]?: string };

/** The search for worlds further down only improves a message, so it stays short. */
const MOST_FOLDERS = 200;
const MOST_NAMED = 3;
const SKIPPED_FOLDER = /^(?:\.|__MACOSX$|node_modules$)/;
/** A class's folder may hold hundreds of other worlds. */
const MOST_NOTED = 10;

const listNames = (files: readonly Candidate[]): string => files.map(({ name }) => name).join(', ');
const isPlain = ({ prefix, number }: Candidate): boolean => prefix === '' && number === '';

/** The names of a folder's files, in order. */
export async function listFiles(folder: string): Promise<string[]> {
  const entries = await onFile(folder, (path) => readdir(path, { withFileTypes: true }));
  return entries.flatMap((entry) => (entry.isDirectory() ? [] : entry.name)).sort();
}

/** Finds the files of the world at `path`: a folder, a rooms file or a JSON file. It names those that it passes over. */
export async function findFiles(path: string, draft: Draft): Promise<WorldFiles> {
  const isFolder = (await onFile(path, (file) => stat(file))).isDirectory();
  const isAlone = !isFolder && isJsonFile(path);
  const folder = isFolder ? path : dirname(path);
  const names = isAlone ? await listFiles(folder).catch(() => []) : await listFiles(folder);
  const candidates = worldFilesAmong(names);
  const worlds = candidates.filter(({ role }) => role === 'rooms');
  const refuse = (cause: string, file = folder): Error => badFile({ file }, cause);
  const name = isFolder ? worlds[0]?.name : basename(path);
  if (name === undefined) throw refuse(await noWorldIn(folder, names));
  if (isFolder && worlds[1]) throw refuse(`several worlds in this folder: ${listNames(worlds)}; name the file of one`);
  const holds = classify(name)?.role ?? 'rooms';
  if (holds !== 'rooms') throw refuse(`by its name this file holds ${holds}; give a rooms file or its folder`, path);

  const files: WorldFiles = { rooms: isFolder ? join(folder, name) : path };
  const others = worlds.filter((world) => world.name !== name);
  const tests = companionTests(name, others);
  for (const role of isJsonFile(name) ? [] : ROLES.filter((each) => each !== 'rooms')) {
    const ofRole = candidates.filter((candidate) => candidate.role === role);
    const found = tests.map((test) => ofRole.filter(test)).find(({ length }) => length > 0) ?? [];
    if (found[1]) throw refuse(`several files could hold the ${role} of ${name}: ${listNames(found)}; keep one`);
    if (found[0]) files[role] = join(folder, found[0].name);
  }
  const foreign: string[] = [];
  for (const each of names) {
    const { role, advice } = nearMiss(each) ?? {};
    const read: string | undefined = role && basename((isJsonFile(name) ? name : files[role]) ?? '');
    if (role === undefined || each === read || each === name) continue;
    const why = read ? `the ${role} come from ${read}` : `if it holds the ${role}, ${advice}`;
    if (isAlone || couldBelongTo(others, each)) foreign.push(each);
    else draft.warn({ file: join(folder, each) }, `this file is not read; ${why}`);
  }
  if (foreign.length > 0) draft.note({ file: folder }, `not read with ${name}: ${listSome(foreign)}`);
  return files;
}

/** Whether a file may rightly be part of one of these worlds: it is named as a world file, or has a world's prefix. */
function couldBelongTo(worlds: readonly Candidate[], name: string): boolean {
  const isWorldFile = classify(name) !== undefined;
  return worlds.some(({ prefix }) => isWorldFile || (prefix !== '' && name.toLowerCase().startsWith(prefix)));
}

function listSome(names: readonly string[]): string {
  const rest = names.length - MOST_NOTED;
  return names.slice(0, MOST_NOTED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** What makes a file a companion of the rooms file, best first. It never takes one that is named for another world. */
function companionTests(name: string, others: readonly Candidate[]): ((file: Candidate) => boolean)[] {
  const rooms = classify(name);
  const stem = name.toLowerCase().replace(/\.[^.]*$/, '');
  if (rooms === undefined) return [({ prefix }) => prefix === stem, ({ prefix }) => prefix === ''];
  return [
    ({ prefix, number }) => prefix === rooms.prefix && number === rooms.number,
    ({ prefix, number }) => prefix === rooms.prefix && number === '',
    ({ prefix }) => !others.some((world) => world.prefix === prefix),
    // A plain `Items.txt` is shared, unless a plain `Rooms.txt` is there to own it.
    (file) => isPlain(file) && !others.some(isPlain),
  ];
}

/** Names a near miss, or else the nearest few rooms files below, as in a student's project or a class's hand-ins. */
async function noWorldIn(folder: string, names: readonly string[]): Promise<string> {
  const name = names.find((each) => nearMiss(each)?.role === 'rooms');
  if (name) return `no world in this folder; if ${name} holds the rooms, ${nearMiss(name)?.advice}`;
  const [found, queue] = [[] as string[], ['']];
  for (const path of queue) {
    const entries = await readdir(join(folder, path), { withFileTypes: true }).catch(() => []);
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (!entry.isDirectory()) {
        if (classify(entry.name)?.role === 'rooms') found.push(join(path, entry.name));
      } else if (queue.length < MOST_FOLDERS && !SKIPPED_FOLDER.test(entry.name)) queue.push(join(path, entry.name));
    }
    if (found.length >= MOST_NAMED) break;
  }
  const below = found.slice(0, MOST_NAMED).join(' or ');
  if (below) return `no world in this folder itself; name one below it, such as ${below}`;
  return 'no world in this folder; expected a file such as RoomMap2.txt, Rooms.txt, steder.txt or world.json';
}
