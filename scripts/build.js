// Builds dist/: the TypeScript source, each WebAssembly text file, the bundle of the locks, and the pages.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build as bundle } from 'rolldown';
import loadWabt from 'wabt';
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

// Node takes most of a millisecond to load a module, and every worker loads the locks. So their code moves into one
// file, and each of their modules only exports its share of it.
const syncDirectory = join('dist', 'lib', 'sync');
await bundle({
  input: readdirSync(syncDirectory)
    .filter((name) => name.endsWith('.js'))
    .map((name) => join(syncDirectory, name)),
  external: (id) => !id.startsWith('./') && !id.includes(syncDirectory),
  makeAbsoluteExternalsRelative: false,
  platform: 'node',
  preserveEntrySignatures: 'strict',
  output: {
    dir: syncDirectory,
    chunkFileNames: 'bundle.js',
    minifyInternalExports: false,
    codeSplitting: { groups: [{ name: 'bundle', test: (id) => !id.endsWith('index.js') }] },
  },
});

await buildPages(['lib', 'bench']);

const { bin } = JSON.parse(readFileSync('package.json', 'utf8'));
if (existsSync(bin.chestlock)) chmodSync(bin.chestlock, 0o755);
process.exitCode = status ?? 1;
