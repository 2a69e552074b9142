// Writes dist/.npmignore, which keeps out of the package what only the tests use: the declarations that no public type
// mentions, and the modules that nothing loads, such as most of those that the bundle of the locks has emptied.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const { exports, bin } = JSON.parse(readFileSync('package.json', 'utf8'));
const files = readdirSync('dist', { recursive: true })
  .map((name) => `dist/${name.replaceAll(sep, '/')}`)
  .filter((name) => /\.(js|ts)$/.test(name));

const entries = Object.values(exports).flatMap((target) => (target.types ? Object.values(target) : []));
// Threads and child processes are started by names that are put together at run time.
const started = files.filter((name) => /^dist\/(workers|bench)\/.*\.js$/.test(name));
const needed = new Set([...entries, ...Object.values(bin), ...started].map(posix.normalize));
for (const file of needed) {
  for (const [, path] of readFileSync(file, 'utf8').matchAll(/['"](\.\.?\/[\w./-]+)\.js['"]/g)) {
    const named = posix.join(posix.dirname(file), path + (file.endsWith('.d.ts') ? '.d.ts' : '.js'));
    if (existsSync(named)) needed.add(named);
  }
}

const unneeded = files.filter((name) => !needed.has(name));
writeFileSync('dist/.npmignore', unneeded.map((name) => `${name.slice('dist'.length)}\n`).join(''));
