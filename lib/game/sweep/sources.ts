// The text of a user's module and of the files that it imports, so that a sweep notices an edit to any of them.
import { readFileSync, realpathSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { toErrorData } from '../../errors.js';
import { importedFile, invalidModule } from '../../threads/index.js';

/**
 * It also matches in a comment, a string or an import of types, so only files that Node can import are followed. A
 * parser would pass over those, but the files that match are part of the id in stored results, which must still be
 * resumed.
 */
const RELATIVE_IMPORT = /\b(?:from|import|require)[\s(]*(['"`])(\.\.?\/.*?)\1/g;
const IMPORTABLE = /\.([cm]?[jt]s|json)$/;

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
    // As Node does, look beside the file that a link leads to.
    const importer = pathToFileURL(realpathSync(new URL(file))).href;
    for (const [, , specifier] of text.matchAll(RELATIVE_IMPORT)) {
      const imported = importedFile(specifier as string, importer);
      if (imported !== undefined && IMPORTABLE.test(imported)) files.add(imported);
    }
  }
  return texts.join('\0');
}
