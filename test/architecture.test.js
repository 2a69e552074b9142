import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

const ROOT = new URL('../', import.meta.url);
const read = (path) => readFileSync(new URL(path, ROOT), 'utf8');
/** Past this many files side by side, a folder needs folders of its own. */
const MOST_FILES = 22;

/** The rows of the manual's table with this first heading, top first. */
function rowsOf(heading, prefix) {
  const [table] = new RegExp(`^\\| ${heading} .*\n(\\|.*\n)+`, 'm').exec(read('docs/architecture.md'));
  const rows = table.split('\n').filter((line) => line.startsWith('| `'));
  return rows.map((line) => [...line.split('|')[1].matchAll(/`(.*?)`/g)].map(([, part]) => prefix + part));
}

function layering(rows) {
  const partOf = (file) => rows.flat().findLast((part) => file.startsWith(part));
  const rowOf = (file) => rows.findIndex((parts) => parts.includes(partOf(file)));
  return {
    partOf,
    goesUp: ([file, target]) => rowOf(file) < 0 || (partOf(target) !== partOf(file) && rowOf(target) <= rowOf(file)),
  };
}

function sourcesIn(...folders) {
  return folders
    .flatMap((folder) => readdirSync(new URL(folder, ROOT), { recursive: true }).map((name) => `${folder}/${name}`))
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => /(?<!\.d)\.(tsx?|m?js)$/.test(file));
}

function importsOf(file) {
  const statements = /^(?:import|export|\}) (?:.* )?from '([^']+)';|^import '([^']+)';|\bimport\('([^']+)'\)/gm;
  return [...read(file).matchAll(statements)].map((match) => match.slice(1).find(Boolean));
}

const SOURCES = sourcesIn('lib', 'workers', 'bench');
const sourceOf = (built) =>
  ['.tsx', '.ts'].map((ending) => built.replace(/\.js$/, ending)).find((file, last) => last || SOURCES.includes(file));
/** Each relative import, of types too, as `[file, target]`. */
const IMPORTS = SOURCES.flatMap((file) =>
  importsOf(file)
    .filter((specifier) => specifier.startsWith('.'))
    .map((specifier) => [file, sourceOf(posix.join(posix.dirname(file), specifier))]),
);
const parts = layering(rowsOf('Part', ''));

test('a part imports only from the rows below its own', () => {
  expect(IMPORTS.length).toBeGreaterThan(SOURCES.length);
  expect(IMPORTS.filter(parts.goesUp)).toEqual([]);
});

test('a part is entered only through its index.ts or internal.ts', () => {
  // Browser code has other types than Node's, so it has a door of its own.
  const isDoor = (target) => /^(|index\.ts|(page\/)?internal\.ts)$/.test(target.slice(parts.partOf(target).length));
  expect(IMPORTS.filter(([file, target]) => parts.partOf(file) !== parts.partOf(target) && !isDoor(target))).toEqual(
    [],
  );
});

test("the game's folders import only from those below them", () => {
  const inGame = (file) => /^lib\/game\/.*\//.test(file);
  const folders = layering(rowsOf('Folder', 'lib/game/'));
  expect(IMPORTS.filter((pair) => pair.every(inGame)).filter(folders.goesUp)).toEqual([]);
});

test('no import goes in a circle, not even one of types', () => {
  // Whatever imports nothing that is left can't be on a circle. Nor can what nothing left imports.
  let left = IMPORTS;
  for (let before; left.length !== before; ) {
    before = left.length;
    const [importers, imported] = [0, 1].map((side) => new Set(left.map((pair) => pair[side])));
    left = left.filter(([file, target]) => importers.has(target) && imported.has(file));
  }
  expect(left).toEqual([]);
});

test('no folder is crowded', () => {
  const folders = SOURCES.map((file) => posix.dirname(file));
  const isCrowded = (folder) => folders.filter((each) => each === folder).length > MOST_FILES;
  expect([...new Set(folders)].filter(isCrowded)).toEqual([]);
});

test('the locks import no package, and nothing of the library but its errors', () => {
  const sources = [...sourcesIn('lib/sync'), 'lib/errors.ts'];
  expect(sources.flatMap(importsOf).filter((specifier) => !/^(\.|node:)/.test(specifier))).toEqual([]);
  const outside = IMPORTS.filter(([file, target]) => sources.includes(file) && !target.startsWith('lib/sync/'));
  expect(new Set(outside.map(([, target]) => target))).toEqual(new Set(['lib/errors.ts']));
});

test('examples use public names only', () => {
  const specifiers = sourcesIn('examples').flatMap(importsOf);
  expect(specifiers).toContain('chestlock/sync');
  expect(
    specifiers.filter((specifier) => !/^(\.\/|node:|chestlock(\/(sync|explore|report))?$)/.test(specifier)),
  ).toEqual([]);
});
