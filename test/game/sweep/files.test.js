import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, parse } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createPool, mergeSweeps, sweep } from 'chestlock';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { moduleOf } from '../../games.js';

const pool = createPool();
const folder = mkdtempSync(join(tmpdir(), 'chestlock-sweep-'));
afterAll(async () => {
  await pool.close();
  rmSync(folder, { recursive: true });
});

let files = 0;
function file(extension, content) {
  const path = join(folder, `${++files}.${extension}`);
  if (content !== undefined) writeFileSync(path, content);
  return path;
}
const read = (path) => readFileSync(path, 'utf8');

const strategies = [
  { name: '=1+1', strategy: 'greedy' },
  { name: 'Zoë, "Z"', strategy: 'random' },
];
const run = (options) => sweep({ pool, strategies, seeds: 5, jobs: 1, ...options });

const whole = {};
beforeAll(async () => {
  for (const format of ['jsonl', 'csv']) {
    const out = file(format);
    whole.summary = await run({ out });
    whole[format] = read(out);
  }
});

describe.each(['jsonl', 'csv'])('%s', (format) => {
  test('resumes after a signal, playing only the rest', async () => {
    const out = file(format);
    const stop = new AbortController();
    const onGame = (_, { done }) => done === 3 && stop.abort();
    expect(await run({ out, signal: stop.signal, onGame })).toMatchObject({ games: 3, missing: 7 });
    const rest = [];
    expect(await run({ out, onGame: ({ game }) => rest.push(game) })).toEqual(whole.summary);
    expect(rest).toEqual([4, 5, 6, 7, 8, 9, 10]);
    expect(read(out)).toBe(whole[format]);
  });

  test('resumes wherever a kill cut it', async () => {
    const bytes = Buffer.from(whole[format]);
    const inALetter = bytes.lastIndexOf('ë') + 1;
    const nearTheEnd = Array.from({ length: 30 }, (_, step) => bytes.length - 1 - Math.floor((step * step) / 3));
    for (const length of [0, 1, 30, 125, 150, inALetter, ...nearTheEnd]) {
      const out = file(format, bytes.subarray(0, length));
      expect(await run({ out })).toEqual(whole.summary);
      expect(read(out).trimEnd()).toBe(whole[format].trimEnd());
    }
  });

  test('merges shards, in any order, to the summary of the whole', async () => {
    const shards = [file(format), file(format), file('csv')];
    for (const [at, out] of shards.entries()) {
      expect((await run({ out, shard: { index: at + 1, count: 3 } })).missing).toBe(0);
    }
    const out = file(format);
    expect(await mergeSweeps(shards.toReversed(), { out })).toEqual(whole.summary);
    expect(await mergeSweeps([out])).toEqual(whole.summary);
    expect(await mergeSweeps(shards.slice(1))).toMatchObject({ games: 6, missing: 4 });
    expect(await mergeSweeps([...shards, shards[2]])).toEqual({ ...whole.summary, duplicates: 2 });
    expect(await mergeSweeps([file(format, read(shards[0]) + read(shards[1])), shards[2]])).toEqual(whole.summary);
    await expect(mergeSweeps(shards, { out })).rejects.toThrow(/exists already/);
    await expect(run({ out: shards[0], shard: { index: 2, count: 3 } })).rejects.toThrow(/another shard/);
  });

  test.each([
    ['a byte order mark', (text) => `\ufeff${text}`],
    ['CRLF', (text) => text.replace(/\r?\n/g, '\r\n')],
    ['CR', (text) => text.replace(/\r?\n/g, '\r')],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['big-endian UTF-16', (text) => Buffer.from(text, 'utf16le').swap16()],
    ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
    ['accents apart from their letters', (text) => text.normalize('NFD')],
    ['blank lines', (text) => text.replaceAll('\n', '\n\n')],
  ])('resumes a file saved with %s', async (_, save) => {
    const out = file(format, save(whole[format].replace(/(.*\r?\n){2}$/, '')));
    expect(await run({ out })).toEqual(whole.summary);
    expect(read(out)).toBe(whole[format]);
  });

  test('refuses a changed value, and says where', async () => {
    const changed = file(format, whole[format].replace('Zoë', 'Zoe'));
    await expect(mergeSweeps([changed])).rejects.toThrow(/:\d+: a value of game 1 was changed/);
  });

  test('continues when it is given more seeds, and ends as if it had had them from the start', async () => {
    const out = file(format);
    await run({ out, seeds: 2 });
    const rest = [];
    expect(await run({ out, onGame: ({ game }) => rest.push(game) })).toEqual(whole.summary);
    expect([rest, read(out)]).toEqual([[5, 6, 7, 8, 9, 10], whole[format]]);
    await expect(run({ out, seeds: 4 })).rejects.toThrow(/with 5 seeds, and their number can only be raised/);
    expect(read(out)).toBe(whole[format]);
  });

  test('continues shards with more seeds, also one that was cut short and one that gains none', async () => {
    const shards = [1, 2, 3].map((index) => ({ out: file(format), shard: { index, count: 3 } }));
    for (const shard of shards) await run({ ...shard, seeds: 3 });
    writeFileSync(shards[0].out, read(shards[0].out).slice(0, -20));
    for (const shard of shards) await run(shard);
    expect(await mergeSweeps(shards.map(({ out }) => out))).toEqual(whole.summary);
  });

  test('refuses another sweep, and leaves its file alone', async () => {
    const out = file(format, whole[format]);
    const withData = [strategies[0], { ...strategies[1], data: new Map([[1, 2]]) }];
    for (const other of [
      { firstSeed: 2 },
      { seeds: 6, slots: 1 },
      { moves: 11 },
      { locks: ['fair'] },
      { strategies: withData },
    ]) {
      await expect(run({ out, ...other })).rejects.toThrow(/another sweep/);
    }
    expect(read(out)).toBe(whole[format]);
    const noWholeGame = whole[format].slice(0, 190);
    const cut = file(format, noWholeGame);
    await expect(run({ out: cut, seeds: 6 })).rejects.toThrow(/another sweep/);
    expect(read(cut)).toBe(noWholeGame);
    const other = file(format);
    await run({ out: other, seeds: 1 });
    await expect(mergeSweeps([out, other])).rejects.toThrow(/another sweep/);
  });
});

test.each([
  ['mjs', "import { give } from './NEXT.mjs';"],
  ['mts', 'import { give } from "./NEXT.mjs";'],
  ['mjs', "const { give } = await import('./NEXT.mjs');"],
])('an edit to a file that a .%s strategy imports makes another sweep: %s', async (extension, line) => {
  const importing = (path) => line.replace('NEXT', parse(path).name);
  const inner = file(extension);
  const outer = file(extension, `${importing(inner)}\nexport { give };`);
  // It names the file that imports it, and one that isn't there.
  const innerText = `// ${importing(outer)} ${importing('gone')}\nexport const give = () => {};\n`;
  writeFileSync(inner, innerText);
  const strategy = file(extension, `${importing(outer)}\nexport default { move: give };`);
  const options = { strategies: [strategy], seeds: 1, out: file('jsonl') };
  const first = await run(options);
  expect(first).toMatchObject({ games: 1, failedPlayers: 0 });
  writeFileSync(inner, innerText.replaceAll('\n', '\r\n'));
  expect(await run(options)).toEqual(first);
  writeFileSync(inner, innerText.replace('{}', '1'));
  await expect(run(options)).rejects.toThrow(/another sweep/);
});

test('the id follows a link and a require(), but not a comment that names the results', async () => {
  const real = mkdtempSync(join(folder, 'real-'));
  const out = join(real, 'out.jsonl');
  writeFileSync(join(real, 'move.js'), 'module.exports = () => {};');
  writeFileSync(join(real, 'main.cjs'), "// Tuned from './out.jsonl'\nmodule.exports = { move: require('./move') };");
  const link = file('cjs');
  symlinkSync(join(real, 'main.cjs'), link);
  const options = { strategies: [link], seeds: 1, out };
  expect(await run(options)).toEqual(await run(options));
  writeFileSync(join(real, 'move.js'), 'module.exports = () => 1;');
  await expect(run(options)).rejects.toThrow(/another sweep/);
});

test('the id covers a file that only a comment imports, as it does in stored results', async () => {
  const types = file('mjs', 'export {};');
  const strategy = file('mjs', `/** @type {import('./${parse(types).base}')} */\nexport default { move() {} };`);
  const options = { strategies: [strategy], seeds: 1, out: file('jsonl') };
  await run(options);
  writeFileSync(types, 'export const edited = true;');
  await expect(run(options)).rejects.toThrow(/another sweep/);
});

test('a row that was cut anywhere in a quoted message counts as not played', async () => {
  const strategy = moduleOf(`{ move() { throw new Error('first, second of several, third'); } }`);
  const options = { strategies: [{ name: 'a, b', strategy }], playerCounts: [1], seeds: 1, out: file('csv') };
  await run(options);
  const text = read(options.out);
  for (let length = text.indexOf('"first'); length < text.trimEnd().length; length++) {
    expect(await mergeSweeps([file('csv', text), file('csv', text.slice(0, length))])).toMatchObject({
      games: 1,
      duplicates: 0,
    });
  }
});

describe('a spreadsheet', () => {
  /** Saves the rows again. `edit` gets them as lists of cells. */
  function saved(edit, delimiter = ',') {
    const rows = whole.csv.trimEnd().split('\r\n');
    const cells = rows.map((row) => row.match(/(?<=^|,)("([^"]|"")*"|[^,]*)(?=,|$)/g));
    return file(
      'csv',
      `${edit(cells)
        .map((row) => row.join(delimiter))
        .join('\n')}\n`,
    );
  }
  const eachCell = (change) => (rows) => rows.map((row) => row.map(change));

  test('gets a formula as text', () => {
    expect(whole.csv).toContain(",'=1+1,");
    expect(whole.csv).not.toContain(',=1+1');
  });

  test.each([
    ['use semicolons', (rows) => rows, ';'],
    ['use tabs', (rows) => rows, '\t'],
    ['quote everything', eachCell((cell) => (cell.startsWith('"') ? cell : `"${cell}"`)), ','],
    ['drop the apostrophe', eachCell((cell) => cell.replace(/^'/, '')), ','],
    ['add decimals', eachCell((cell) => cell.replace(/^\d+$/, '$&,00')), ';'],
    ['sort the rows', ([header, ...rows]) => [header, ...rows.sort((a, b) => a[12] - b[12])], ','],
    ['move the columns', (rows) => rows.map((row) => row.toReversed()), ','],
  ])('may %s', async (_, edit, delimiter) => {
    expect(await mergeSweeps([saved(edit, delimiter)])).toEqual(whole.summary);
  });

  test.skipIf(spawnSync('ssconvert', ['--version']).error)(
    'that is real keeps every name, and may save the file',
    async () => {
      const throughGnumeric = (path) => {
        const again = file('csv');
        execFileSync('ssconvert', [path, again], { env: { ...process.env, LC_ALL: 'C.UTF-8' }, timeout: 50_000 });
        return again;
      };
      const names = ['=1+1', '007', '0.10', '1/2', 'true', 'Zoë'];
      const options = { strategies: names.map((name) => ({ name, strategy: 'random' })), seeds: 2 };
      const out = file('csv');
      const summary = await run({ ...options, out });
      const half = read(out).split('\r\n').slice(0, 37).join('\r\n');
      const again = throughGnumeric(file('csv', half));
      const shown = read(again).trimEnd().split('\n').slice(1);
      expect(new Set(shown.map((row) => row.split(',')[11]))).toEqual(new Set(names));
      expect(await mergeSweeps([again])).toMatchObject({ games: 6, missing: 6 });
      expect(await run({ ...options, out: again })).toEqual(summary);
      expect(read(again)).toBe(read(out));
      // Without the apostrophes it does change them.
      await expect(mergeSweeps([throughGnumeric(file('csv', half.replaceAll("'", '')))])).rejects.toThrow(
        /was changed/,
      );
    },
  );

  test('may add a column, which resuming refuses to lose', async () => {
    const out = saved((rows) => rows.slice(0, 5).map((row) => [...row, 'notes']));
    expect((await mergeSweeps([out])).games).toBe(2);
    await expect(run({ out })).rejects.toThrow(/would lose "notes"/);
  });
});

test.each(['my notes', 'a,b\n1,2\n', '{"a":1}', '{"a":', '{\n  "format": 1\n}\n', '\x89PNG\r\n\x1a\n\0\0', '\0\0\0\0'])(
  'never overwrites %j',
  async (content) => {
    const out = file('jsonl', content);
    await expect(run({ out })).rejects.toThrow(/isn't a sweep's results file/);
    expect(read(out)).toBe(content);
  },
);

test("a CSV keeps the name of a strategy's own lock, when that is the busiest", async () => {
  const sync = pathToFileURL(createRequire(import.meta.url).resolve('chestlock/sync'));
  for (const [name, cell] of [
    ['007', "'007"],
    ["'tis mine", 'tis mine'],
    ["'", '(unnamed)'],
  ]) {
    const strategy = moduleOf(`{
      async setup() {
        const { Mutex } = await import(${JSON.stringify(sync)});
        globalThis.ownLock = new Mutex({ name: ${JSON.stringify(name)} });
      },
      move() {
        ownLock.withLock(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5));
      },
    }`);
    const out = file('csv');
    const options = { clock: 'virtual', playerCounts: [1], moves: 20, seeds: 1, profile: true, out };
    const summary = await run({ strategies: [{ name: 'Own', strategy }], ...options });
    const [header, row] = read(out)
      .split('\r\n', 2)
      .map((line) => line.split(','));
    expect(row[header.indexOf('busiestLock')]).toBe(cell);
    expect(await mergeSweeps([out])).toEqual(summary);
  }
});

test('takes no workbook for a results file', async () => {
  await expect(run({ out: file('xlsx') })).rejects.toThrow(/no workbook; use a .csv/);
  await expect(mergeSweeps([file('ods', 'PK')])).rejects.toThrow(/no workbook/);
});

test('makes no file if a module is bad', async () => {
  const out = file('csv');
  await expect(run({ out, strategies: [moduleOf('1')] })).rejects.toThrow(/bad strategy module/);
  expect(existsSync(out)).toBe(false);
});

test('knows a module by its text, not by its path', async () => {
  const idOf = async (text) =>
    (await run({ strategies: [{ name: 'A', strategy: file('mjs', text) }], seeds: 1 })).sweep;
  const id = await idOf('export default { move() {} };\n');
  expect(await idOf('export default { move() {} };\r\n')).toBe(id);
  expect(await idOf('export default { move(turn) {} };\n')).not.toBe(id);
});

test('stops when its file is taken from under it', async () => {
  const out = file('csv');
  await expect(run({ out, onGame: () => rmSync(out) })).rejects.toThrow(/replaced or removed/);
});
