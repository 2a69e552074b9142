// Files that a person would take for a part of a world, though they aren't read. Naming them is all that we do.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { classify, mentions, type Role } from './file-names.js';

const TEXT = /\.(?:txt|csv|tsv|dat)$/i;
const DOCUMENT = /\.(?:rtf|docx?|odt|pages|pdf|xlsx?|ods|numbers)$/i;
/** The search for worlds further down only improves a message, so it stays short. */
const MOST_FOLDERS = 200;
const MOST_NAMED = 3;
const SKIPPED_FOLDER = /^(?:\.|__MACOSX$|node_modules$)/;

/** The first of these files that looks as if it were meant to have a role, and what would make it count. */
export function nearMiss(names: readonly string[], role: Role): { name: string; advice: string } | undefined {
  const name = names.find(
    (each) => (TEXT.test(each) || DOCUMENT.test(each)) && mentions(each, role) && classify(each) === undefined,
  );
  if (name === undefined) return undefined;
  const usual = `${role.charAt(0).toUpperCase()}${role.slice(1)}`;
  const advice = TEXT.test(name) ? `rename it to ${usual}.txt` : `save it as plain text or CSV, as ${usual}.txt`;
  return { name, advice };
}

/** The nearest few rooms files below a folder, as in a student's whole project, or a class's hand-ins. */
export async function worldsBelow(folder: string): Promise<string[]> {
  const found: string[] = [];
  const queue = [''];
  for (const path of queue) {
    const entries = await readdir(join(folder, path), { withFileTypes: true }).catch(() => []);
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (!entry.isDirectory()) {
        if (classify(entry.name)?.role === 'rooms') found.push(join(path, entry.name));
      } else if (queue.length < MOST_FOLDERS && !SKIPPED_FOLDER.test(entry.name)) queue.push(join(path, entry.name));
    }
    if (found.length >= MOST_NAMED) break;
  }
  return found.slice(0, MOST_NAMED);
}
