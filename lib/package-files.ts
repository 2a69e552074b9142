// Where the package's own files are. This module is one folder below the package's root both as source and as built:
// the build puts it in a chunk directly in dist/.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const ROOT = new URL('../', import.meta.url);
const CODE_FOLDERS = ['dist/', 'lib/'].map(packageFile).flatMap((url) => [url.href, fileURLToPath(url)]);

/** A file or folder of the package, by its path from the root, such as `dist/workers/player.js`. */
export function packageFile(path: string): URL {
  return new URL(path, ROOT);
}

/** Whether a URL or a path, as stack traces give it with or without source maps, is of the library's own code. */
export function isLibraryCode(file: string): boolean {
  return CODE_FOLDERS.some((folder) => file.startsWith(folder));
}

/** What package.json says of this release. */
export function readManifest(): { readonly version: string; readonly description: string } {
  return JSON.parse(readFileSync(packageFile('package.json'), 'utf8'));
}
