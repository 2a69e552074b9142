// Checks that the installed package has only the files that it needs, and all that its modules import.
// The argument is the list of files that the type checker read for a project that imports every entry point.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const root = realpathSync('node_modules/chestlock');
const files = readdirSync(root, { recursive: true }).filter((name) => statSync(join(root, name)).isFile());
const expectNone = (what, names) => assert.deepEqual(names, [], `the package has ${what}`);

const EXPECTED = [
  /^(LICENSE|README\.md|package\.json|bench\/[\w-]+\.c)$/,
  /^dist\/.*\.(js|d\.ts)$/,
  /^examples\/(lessons|locks|rules|scenarios|scripts|strategies|worlds)\/[^/]+$/,
];
expectNone(
  'files of an unexpected kind',
  files.filter((name) => !EXPECTED.some((kind) => kind.test(name))),
);

const checked = new Set(readFileSync(process.argv[2], 'utf8').split('\n'));
expectNone(
  'declarations that no public type needs',
  files.filter((name) => name.endsWith('.d.ts') && !checked.has(join(root, name))),
);

const modules = files.filter((name) => /^dist\/.*\.js$/.test(name));
const code = new Map(modules.map((name) => [name, readFileSync(join(root, name), 'utf8')]));
const imported = modules.flatMap((name) =>
  Array.from(code.get(name).matchAll(/(?:from |import ?\(?|URL\()['"](\.[^'"]+\.js)['"]/g), ([, path]) =>
    join(dirname(name), path),
  ),
);
expectNone(
  'imports of missing modules',
  imported.filter((name) => !existsSync(join(root, name))),
);
const isLoaded = (name) => imported.includes(name) || ['index.js', 'main.js'].includes(basename(name));
expectNone(
  'modules that nothing loads',
  modules.filter((name) => name.startsWith('dist/lib/') && !isLoaded(name)),
);

const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const isUsed = (name) => [...code.values()].some((text) => new RegExp(`(from |\\()['"]${name}['"]`).test(text));
expectNone(
  'dependencies that it never imports',
  Object.keys(dependencies).filter((name) => !isUsed(name)),
);
