// Checks that the installed package has only the files that it needs, and all that its modules and its manual refer to.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

const root = realpathSync('node_modules/chestlock');
const files = readdirSync(root, { recursive: true }).filter((name) => statSync(join(root, name)).isFile());
const expectNone = (what, names) => assert.deepEqual(names, [], `the package has ${what}`);

const EXPECTED = [
  /^(LICENSE|README\.md|package\.json|bench\/[\w-]+\.c|bench\/result\.ts)$/,
  /^docs\/.*\.(md|png|svg)$/,
  /^test\/formats\/samples\//,
  /^dist\/.*\.(js|js\.map|d\.ts)$/,
  /^examples\/.*\.(m?[jt]s|txt|md|json|csv)$/,
];
expectNone(
  'files of an unexpected kind',
  files.filter((name) => !EXPECTED.some((kind) => kind.test(name))),
);

const modules = files.filter((name) => /^dist\/.*\.js$/.test(name));
expectNone(
  'entry points that only tests use',
  modules.filter((name) => /^dist\/lib\/(.*\/internal|errors|random)\.js$/.test(name)),
);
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

const maps = [...code].flatMap(([name, text]) => {
  const map = /\n\/\/# sourceMappingURL=(.*)\s*$/.exec(text)?.[1];
  return map ? [join(dirname(name), map)] : [];
});
assert.ok(maps.length > 0, 'the package has no source maps');
expectNone(
  'modules whose source map is missing',
  maps.filter((name) => !existsSync(join(root, name))),
);

const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const isUsed = (name) => [...code.values()].some((text) => new RegExp(`(from |\\()['"]${name}['"/]`).test(text));
expectNone(
  'dependencies that it never imports',
  Object.keys(dependencies).filter((name) => !isUsed(name)),
);
