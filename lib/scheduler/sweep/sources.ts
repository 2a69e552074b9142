// The text of a user's module and of the files that it imports, so that a sweep notices an edit to any of them.
import { readFileSync } from 'node:fs';
import { toErrorData } from '../../errors.js';
import { importedFile, invalidModule } from '../../threads/load-module.js';

/** It may match in a comment or a string too, which only makes the id cover a file more. */
const RELATIVE_IMPORT = /\b(?:from|import|require)[\s(]*(['"`])(\.\.?\/.*?)\1/g;

/** A file's text, whichever line breaks a checkout gave it. */
function read(role: string, href: string): string {
  try {
    return readFileSync(new URL(href), 'utf8').replace(/^\ufeff|\r/g, '');
  } catch (error) {
    throw invalidModule(role, href, toErrorData(error).message);
  }
}

/** A built-in name as it is; for a module, its text and that of each file that it imports by a relative path. */
export function sourceOf(role: string, nameOrUrl: string): string {
  if (!nameOrUrl.startsWith('file:')) return nameOrUrl;
  const texts: string[] = [];
  const files = new Set([nameOrUrl]);
  for (const file of files) {
    const text = read(role, file);
    texts.push(text);
    for (const [, , specifier] of text.matchAll(RELATIVE_IMPORT)) {
      const imported = importedFile(specifier as string, file);
      if (imported !== undefined) files.add(imported);
    }
  }
  return texts.join('\0');
}
