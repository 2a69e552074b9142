// A scenario's own sources: its file, and the code that it imports by relative paths. The page is shown no others.
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { toErrorData } from '../../errors.js';
import { importedFile } from '../../threads/index.js';
import type { Problem, SourceFile } from '../protocol.js';

const MOST_FILES = 40;
const MOST_BYTES = 2 ** 19;
const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"\n]+)['"]/g;
const CODE = /\.[cm]?[jt]s$/;

function readText(file: string): string {
  try {
    if (statSync(file).size > MOST_BYTES) return '// This file is too long to show.';
    return new TextDecoder().decode(readFileSync(file)).replace(/\r\n?/g, '\n');
  } catch {
    // Running it will say what is wrong.
    return '';
  }
}

/** Node names a module by its real path. */
function realPath(file: string): string {
  try {
    return realpathSync(file);
  } catch {
    return file;
  }
}

export function readOwnSources(main: string): SourceFile[] {
  const sources: SourceFile[] = [];
  const files = new Set([realPath(main)]);
  for (const file of files) {
    const text = readText(file);
    sources.push({ file, name: basename(file), text });
    for (const [, specifier] of text.matchAll(RELATIVE_IMPORT)) {
      const href = importedFile(specifier as string, pathToFileURL(file).href);
      if (href !== undefined && CODE.test(href) && files.size < MOST_FILES) files.add(realPath(fileURLToPath(href)));
    }
  }
  return sources;
}

/** Text that changes whenever one of the files does, also if an editor replaces it by renaming another. */
export function stampOf(files: readonly string[]): string {
  const stamps = files.map((file) => {
    try {
      const { ino, size, mtimeMs } = statSync(file);
      return [ino, size, mtimeMs];
    } catch {
      return 'missing';
    }
  });
  return stamps.join(' ');
}

/** Node doesn't say where a module's syntax is wrong, so this parses the sources to find out. */
export async function findSyntaxError(sources: readonly SourceFile[]): Promise<Problem | undefined> {
  const [{ parse }, { transform }] = await Promise.all([import('acorn'), import('sucrase')]);
  for (const { file, name, text } of sources) {
    try {
      if (/\.[cm]?ts$/.test(file)) transform(text, { transforms: ['typescript'] });
      else parse(text, { ecmaVersion: 'latest', sourceType: file.endsWith('.cjs') ? 'commonjs' : 'module' });
    } catch (error) {
      const { line } = (error as { loc?: { line: number } }).loc ?? {};
      const cause = toErrorData(error).message.replace(/ \(\d+:\d+\)$/, '');
      if (line !== undefined)
        return { title: 'Syntax error', message: `${name}:${line}: ${cause}`, at: { file, line } };
    }
  }
  return undefined;
}
