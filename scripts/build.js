// Builds dist/: the TypeScript source, each WebAssembly text file, the bundles, and the pages.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import loadWabt from 'wabt';
import { buildBundles } from './build-bundles.js';
import { buildPages } from './build-pages.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });

const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));
const { status } = spawnSync(process.execPath, [join(typescript, 'bin', 'tsc')], { stdio: 'inherit' });

// `lib/x.wat` becomes the module `dist/lib/x.wat.js`, so that loading it reads no file and survives a bundler.
const wabt = await loadWabt();
for (const file of readdirSync('lib', { recursive: true }).filter((name) => name.endsWith('.wat'))) {
  const module = wabt.parseWat(file, readFileSync(join('lib', file), 'utf8'), { threads: true });
  module.validate({ threads: true });
  const bytes = module.toBinary({}).buffer.join(',');
  writeFileSync(join('dist', 'lib', `${file}.js`), `export default new Uint8Array([${bytes}]);\n`);
}

await buildBundles('dist');
await buildPages(['lib', 'bench']);

const { bin } = JSON.parse(readFileSync('package.json', 'utf8'));
if (existsSync(bin.chestlock)) chmodSync(bin.chestlock, 0o755);
process.exitCode = status ?? 1;
