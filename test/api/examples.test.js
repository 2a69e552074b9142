// The `@example` tags that an editor shows for the public names.
import { spawnSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseAst } from 'rolldown/parseAst';
import { expect, test } from 'vitest';
import { scratchFolder } from '../cli/chestlock.js';
import { readDeclarations } from './declarations.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
/** The entry points whose every function and class must have an example. */
const WITH_EXAMPLES = ['chestlock', 'chestlock/sync', 'chestlock/explore', 'chestlock/report'];
/** The entry points whose examples are whole programs, but for importing the package's names. */
const SELF_CONTAINED = ['chestlock'];

const { entries } = readDeclarations();
/** Each function and class but the errors, under the last entry point that exports it. */
const mainNames = new Map();
for (const { specifier, names } of entries) {
  const values = await import(specifier);
  for (const { name, examples } of names) {
    const isMain = typeof values[name] === 'function' && !(values[name].prototype instanceof Error);
    if (isMain) mainNames.set(name, { name, specifier, examples });
  }
}
const selfContained = [...mainNames.values()].filter(({ specifier }) => SELF_CONTAINED.includes(specifier));

test('every main name has an example that uses it', () => {
  const required = [...mainNames.values()].filter(({ specifier }) => WITH_EXAMPLES.includes(specifier));
  expect(required.map(({ name }) => name)).toEqual(expect.arrayContaining(['simulate', 'renderTrace']));
  const lacking = required.filter(({ name, examples }) => !examples.some((code) => code.includes(name)));
  expect(lacking.map(({ name }) => name)).toEqual([]);
});

test('every example parses', () => {
  for (const { name, examples } of entries.flatMap(({ names }) => names)) {
    for (const code of examples) expect(() => parseAst(code, { lang: 'ts' }), name).not.toThrow();
  }
});

test('the examples that are whole programs pass a strict type check', () => {
  const folder = scratchFolder();
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  symlinkSync(join(ROOT, 'dist'), join(folder, 'dist'), 'junction');
  // A package may import itself by name.
  symlinkSync(join(ROOT, 'package.json'), join(folder, 'package.json'));
  // As globals, so that an example may also import a name itself.
  const globals = [...mainNames.values()].map(
    ({ name, specifier }) => `declare const ${name}: typeof import('${specifier}').${name};\n`,
  );
  const files = [
    ['globals.d.ts', globals.join('')],
    ...selfContained.flatMap(({ name, examples }) => examples.map((code, at) => [`${name}-${at}.ts`, code])),
  ];
  for (const [file, code] of files) writeFileSync(join(folder, file), code);
  const flags = '--noEmit --strict --skipLibCheck --module nodenext --target es2023 --types node'.split(' ');
  const command = [join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags, ...files.map(([file]) => file)];
  const { status, stdout } = spawnSync(process.execPath, command, { cwd: folder, encoding: 'utf8', timeout: 50_000 });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});
