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
/** Other words for what a file holds. They are enough to ask about it, but not to read it. */
const KINDRED: Partial<Record<Role, string>> = {
  rooms: 'locations|places',
  exits: 'doors|connections',
  items: 'weapons?|inventory|treasures?|art[ei]facts?|things|loot',
  puzzles: 'riddles?|questions|quiz',
  people: 'monsters?|enemies|npcs?|characters?',
};
export const ROLES = Object.keys(ENDINGS) as Role[];
const GROUPS = ROLES.map((role) => `(?<${role}>${ENDINGS[role]})`).join('|');
const FILE_NAME = new RegExp(`^(?<prefix>.*?)[ _.-]?(?:${GROUPS})[ _-]?(?<number>\\d*)(?:\\.(?:txt|csv|tsv|dat))*$`);

/** What a browser adds to the name of a second download, as in `Items (1).txt`. */
const DOWNLOAD_MARK = / ?\(\d+\)(?=\.[^.]*$|$)/;
const HIDDEN = /^[.~]/;
const TEXT = /\.(?:txt|csv|tsv|dat)$|^[^.]+$/i;
const DOCUMENT = /\.(?:rtf|docx?|odt|pages|pdf|xlsx?|ods|numbers|json|xml|ya?ml)$/i;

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

/** What a person would take a file to hold, as with `ItemList.txt` and `MyItems.xlsx`, and what would make it count. */
export function nearMiss(name: string): { role: Role; advice: string } | undefined {
  if (HIDDEN.test(name) || !(TEXT.test(name) || DOCUMENT.test(name))) return undefined;
  const spaced = name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ');
  const words = (role: Role): string => `(?:${ENDINGS[role]}|${KINDRED[role] ?? role})`;
  const mentions = (role: Role): boolean => new RegExp(`^${words(role)}|${words(role)}(?!\\p{L})`, 'iu').test(spaced);
  const role = classify(name)?.role ?? ROLES.findLast(mentions);
  const usual = `${role?.charAt(0).toUpperCase()}${role?.slice(1)}.txt`;
  return role && { role, advice: `${TEXT.test(name) ? 'rename it to' : 'save it as plain text or CSV, as'} ${usual}` };
}
