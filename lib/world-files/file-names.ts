// What a file's name says that it holds.

/** How the name of each kind of file ends, before any number and the extension. */
const ENDINGS = {
  rooms: 'room[ _-]?map|rooms?|map|steder',
  exits: 'exits?',
  items: 'items?|objects?|gjenstander',
  puzzles: 'puzzles?',
  people: 'people',
  synonyms: 'synonyms?',
};
export type Role = keyof typeof ENDINGS;
export const ROLES = Object.keys(ENDINGS) as Role[];
const GROUPS = ROLES.map((role) => `(?<${role}>${ENDINGS[role]})`).join('|');
const FILE_NAME = new RegExp(`^(?<prefix>.*?)[ _.-]?(?:${GROUPS})[ _-]?(?<number>\\d*)(?:\\.(?:txt|csv|tsv|dat))*$`);

/** What a browser adds to the name of a second download, as in `Items (1).txt`. */
const DOWNLOAD_MARK = / ?\(\d+\)(?=\.[^.]*$|$)/;
const HIDDEN = /^[.~]/;

/** A file that has the name of a world file. */
export interface Candidate {
  readonly name: string;
  readonly role: Role;
  readonly prefix: string;
  readonly number: string;
}

export const isJsonFile = (path: string): boolean => /\.json$/i.test(path);

/** Undefined for a name that no world file has. */
export function classify(name: string): Candidate | undefined {
  if (HIDDEN.test(name)) return undefined;
  const plain = name.replace(DOWNLOAD_MARK, '').toLowerCase();
  if (plain.endsWith('world.json')) return { name, role: 'rooms', prefix: name, number: '' };
  const groups = FILE_NAME.exec(plain)?.groups;
  const role = ROLES.find((each) => groups?.[each] !== undefined);
  return role && { name, role, prefix: groups?.prefix ?? '', number: groups?.number ?? '' };
}

/** The world files among a folder's. A second download counts only if the first is gone. */
export function worldFilesAmong(names: readonly string[]): Candidate[] {
  const isSpare = (name: string): boolean =>
    DOWNLOAD_MARK.test(name) && names.includes(name.replace(DOWNLOAD_MARK, ''));
  return names.flatMap((name) => classify(name) ?? []).filter(({ name }) => !isSpare(name));
}

/** Whether a name starts or ends with the word for a role, as `ItemList.txt` and `MyItems.xlsx` do. */
export function mentions(name: string, role: Role): boolean {
  return !HIDDEN.test(name) && new RegExp(`^(?:${ENDINGS[role]})|(?:${ENDINGS[role]})(?!\\p{L})`, 'iu').test(name);
}
