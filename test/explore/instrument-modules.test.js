import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { inWorker } from './instrument/in-worker.js';

const ROOT = new URL('../../', import.meta.url);

const FILES = {
  'esm.mjs': '#!/usr/bin/env node\nexport default (v) => v[1]++',
  'commonjs.cjs': '\uFEFFmodule.exports = (v) => v[1]++\nreturn',
  'named.cjs': 'exports.bump = (v) => v[1]++; exports.cached = typeof require.cache',
  'imports-commonjs.mjs': `import { bump, cached } from './named.cjs'; export default (v) => cached === 'object' && bump(v)`,
  'requires-esm.cjs': `module.exports = require('./reexports.mjs').default`,
  'reexports.mjs': `export { default } from './required.mjs'`,
  'required.mjs': 'export default (v) => v[1]++',
  'typeless/package.json': '{}',
  'typeless/detected.js': 'export default (v) => v[1]++',
  'typed.mts': 'export default (v: Int32Array): number => v[1]!++',
  'marked/package.json': '\uFEFF{ "type": "module" }',
  'marked/main.ts': `import { At } from './at.js'; export default (v: Int32Array) => v[At.One]++`,
  'marked/at.ts': 'export enum At { One = 1 }',
  'typed.cts': `const { bump } = require('./required.cjs'); exports.typed = (v: Int32Array) => bump(v, v[0])`,
  'required.cjs': 'exports.bump = (v) => v[1]++',
  'imports-cts.mjs': `export { typed as default } from './typed.cts'`,
  'hook.mjs': `export const load = (url, context, next) =>
    url.endsWith('.made') ? { format: 'commonjs', source: 'module.exports = (v) => v[1]++', shortCircuit: true } : next(url, context)`,
  'by-hook.made': '',
  'own-hooks.mjs': `import module from 'node:module'; import * as hooks from './hook.mjs';
    if (module.registerHooks) module.registerHooks(hooks); else module.register('./hook.mjs', import.meta.url);
    export default (await import('./by-hook.made')).default`,
  'json.json': '{ "at": 1 }',
  'requires-json.cjs': `const { at } = require('./json.json'); module.exports = (v) => v[at]++`,
  'imports-json.mjs': `import json from './json.json' with { type: 'json' }; export default (v) => v[json.at]++`,
  'imports-data.mjs': `export { default } from 'data:text/javascript,export default (a) => a[1]++'`,
  'imports-late.mjs': `export default (await import('./late.mjs')).default`,
  'late.mjs': 'export default (v) => v[1]++',
  'lines.mts': `type A = 1;\nexport default (v: Int32Array) => {\n  v[0]++;\n  return /lines.mts[^:]*:(\\d+)/.exec(new Error().stack)[1];\n}`,
  'asserts.mjs': `import assert from 'node:assert';\nexport default (v) => { v[1]++; assert.ok(v[0] === 1); }`,
  'hashes.mjs': `import { hash } from 'node:crypto'; export default (v) => hash('sha1', v)`,
  'library.mjs': `import { observation } from '${new URL('dist/lib/explore/internal.js', ROOT)}'; export default () => !!observation.observer`,
  'broken.mjs': '\n\nexport default (;',
  'broken.cjs': '\nlet a = ;',
  'comlink.mjs': `import { expose, wrap } from 'comlink';
    export default async (v) => {
      const { port1, port2 } = new MessageChannel();
      expose({ v }, port1);
      try { return await wrap(port2).v[2]; } finally { port1.close(); }
    }`,
  'packages.mjs': `import PQueue from 'p-queue-7.3.3'; import fastq from 'fastq-1.20.2';
    import { Semaphore } from 'async-mutex-0.4.0'; import { Command } from 'commander';
    export default async () => {
      const seen = [];
      const job = async (n) => { seen.push(n); await null; seen.push(-n); };
      const [queue, fast, semaphore] = [new PQueue({ concurrency: 2 }), fastq.promise(job, 2), new Semaphore(2)];
      await Promise.all([1, 2, 3, 4].flatMap((n) =>
        [queue.add(() => job(n), { priority: n }), fast.push(n + 10), semaphore.runExclusive(() => job(n + 20))]));
      const command = new Command('x').option('-n, --number <n...>', 'some numbers').option('--no-colour').argument('[file]');
      return [seen, command.parse(['a', '-n', '1', '2', '--no-colour'], { from: 'user' }).opts(), command.helpInformation()];
    }`,
};
/** On Node 20 the first import of comlink or of TypeScript installs hooks, so those come last. */
const INCREMENTS = [
  'esm.mjs',
  'commonjs.cjs',
  'imports-commonjs.mjs',
  'requires-esm.cjs',
  'typeless/detected.js',
  'requires-json.cjs',
  'imports-json.mjs',
  'imports-data.mjs',
  'imports-late.mjs',
];
const OTHERS = ['asserts.mjs', 'hashes.mjs', 'library.mjs', 'broken.mjs', 'broken.cjs', 'packages.mjs', 'comlink.mjs'];
const TYPESCRIPT = ['typed.mts', 'marked/main.ts'];

const folder = mkdtempSync(join(tmpdir(), 'chestlock-instrument-'));
let original;
let rewritten;

beforeAll(async () => {
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  symlinkSync(fileURLToPath(new URL('node_modules', ROOT)), join(folder, 'node_modules'), 'junction');
  const hrefsOf = (names) => Object.fromEntries(names.map((name) => [name, pathToFileURL(join(folder, name)).href]));
  const hrefs = {
    data: 'data:text/javascript,export default (v) => v[1]++',
    ...hrefsOf([...INCREMENTS, ...OTHERS, ...TYPESCRIPT, 'lines.mts', 'imports-cts.mjs', 'own-hooks.mjs']),
  };
  rewritten = await inWorker('run-modules.js', { hrefs, instrumented: true });
  original = await inWorker('run-modules.js', { hrefs: hrefsOf(['packages.mjs', 'marked/main.ts']) });
});

afterAll(() => rmSync(folder, { recursive: true }));

test.each(['data', ...INCREMENTS, ...TYPESCRIPT, 'own-hooks.mjs'])('%s is rewritten', (name) => {
  expect(rewritten[name]).toEqual({ value: 0, log: 'r1 w1', changes: 1 });
});

test.runIf(process.features.typescript)('CommonJS in TypeScript is rewritten, and so is what it requires', () => {
  expect(rewritten['imports-cts.mjs'].log).toBe('r0 r1 w1');
});

test('lines keep their numbers', () => {
  expect(rewritten['lines.mts'].value).toBe('4');
});

test('a failed assertion quotes the code as it was written', () => {
  expect(rewritten['asserts.mjs'].message).toBe(
    'The expression evaluated to a falsy value:\n\n  assert.ok(v[0] === 1)\n',
  );
});

test("a named import of one of Node's functions reports", () => {
  expect(rewritten['hashes.mjs'].log).toBe('hash:r0+16');
});

test("a scenario gets the worker's own copy of the library", () => {
  expect(rewritten['library.mjs'].value).toBe(true);
});

test("a module that can't be parsed is refused with its file and line", () => {
  expect(rewritten['broken.mjs']).toEqual({
    thrown: 'InputError',
    message: expect.stringContaining('broken.mjs:3: Unexpected token'),
  });
  expect(rewritten['broken.cjs'].message).toContain('broken.cjs:2: Unexpected token');
});

test('a package that the worker had loaded for itself is rewritten too', () => {
  expect(rewritten['comlink.mjs']).toMatchObject({ value: 0, log: 'r2' });
});

test('real packages behave as before', () => {
  expect(original['packages.mjs'].value[0]).toHaveLength(24);
  expect(rewritten['packages.mjs'].value).toEqual(original['packages.mjs'].value);
  expect(rewritten['packages.mjs'].changes).toBeGreaterThan(0);
});

test('a package.json with a byte order mark does not stop TypeScript from loading', () => {
  expect(original['marked/main.ts']).toEqual({ value: 0, log: '', changes: 0 });
});
