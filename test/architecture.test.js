import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

const ROOT = new URL('../', import.meta.url);
const read = (path) => readFileSync(new URL(path, ROOT), 'utf8');

/** The rows of the table of parts in the manual, top first. */
const ROWS = read('docs/architecture.md')
  .split('\n')
  .filter((line) => line.startsWith('| `'))
  .map((line) => [...line.split('|')[1].matchAll(/`(.*?)`/g)].map(([, part]) => part));

const partOf = (file) => ROWS.flat().find((part) => file.replace(/\.js$/, '.ts').startsWith(part));
const rowOf = (file) => ROWS.findIndex((parts) => parts.includes(partOf(file)));

function sourcesIn(...folders) {
  return folders
    .flatMap((folder) => readdirSync(new URL(folder, ROOT), { recursive: true }).map((name) => `${folder}/${name}`))
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => /\.(ts|m?js)$/.test(file));
}

function importsOf(file) {
  return [...read(file).matchAll(/(?:\bfrom |^import |\bimport\()'([^']+)'/gm)].map(([, specifier]) => specifier);
}

test('a part imports only from the rows below its own', () => {
  const upwards = sourcesIn('lib', 'workers', 'bench').flatMap((file) =>
    importsOf(file)
      .filter((specifier) => specifier.startsWith('.'))
      .map((specifier) => posix.join(posix.dirname(file), specifier))
      .filter((target) => rowOf(file) < 0 || (partOf(target) !== partOf(file) && rowOf(target) <= rowOf(file)))
      .map((target) => `${file} -> ${target}`),
  );
  expect(ROWS.length).toBeGreaterThan(5);
  expect(upwards).toEqual([]);
});

test('the locks import no package', () => {
  const specifiers = [...sourcesIn('lib/sync'), 'lib/errors.ts'].flatMap(importsOf);
  expect(specifiers).toContain('../errors.js');
  expect(specifiers.filter((specifier) => !/^(\.\/|\.\.\/errors\.js|node:)/.test(specifier))).toEqual([]);
});

test('examples use public names only', () => {
  const specifiers = sourcesIn('examples').flatMap(importsOf);
  expect(specifiers).toContain('chestlock/sync');
  expect(
    specifiers.filter((specifier) => !/^(\.\/|node:|chestlock(\/(sync|explore|report))?$)/.test(specifier)),
  ).toEqual([]);
});
