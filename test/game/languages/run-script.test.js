import { readFileSync } from 'node:fs';
import { createPool, runScript } from 'chestlock';
import { afterAll, describe, expect, test } from 'vitest';
import { measureScripts } from '../../../bench/scripts.ts';
import { PassageCutter } from '../../../lib/game/languages/trading/script-text.ts';
import { fixture, MARKET } from './market.js';

const example = (path) => new URL(`../../../examples/${path}`, import.meta.url);
const inMarket = (...lines) => [...MARKET, ...lines].join('\n');
const times = (length, line) => Array.from({ length }, (_, index) => line(index)).flat();
const CLEAN = { ok: true, problems: [] };

test('it gives the printed lines and the skipped ones, up to end', async () => {
  expect(await runScript(inMarket('', 'Ada money', ' Ada  dance', 'end now', ' End ', 'Sam money'))).toEqual({
    lines: ['100'],
    skipped: [
      { line: 9, text: ' Ada  dance', reason: 'unknown command "dance"' },
      { line: 10, text: 'end now', reason: 'there is no person called "end"' },
    ],
  });
  expect(await runScript('')).toEqual({ lines: [], skipped: [] });
});

test('the examples print what the manual says', async () => {
  expect(await runScript(readFileSync(example('scripts/smithy.txt')))).toEqual({
    lines: ['105', 'Cutlass'],
    skipped: [],
  });
  const bazaar = await runScript(readFileSync(example('scripts/bazaar.txt')), { rules: example('rules/bazaar.js') });
  const haggling = (share) => `Zed gives way by ${share}%`;
  expect(bazaar).toEqual({
    lines: [haggling(10), haggling(20), '135', haggling(10), '55', 'Pick', 'Opal'],
    skipped: [],
  });
});

describe('however it was saved', () => {
  const text = `${inMarket('create item iron Café€ Port', '', 'Ada pickup', 'Ada dance', 'Ada inventory')}\n`;
  const utf16 = (content) => Buffer.from(content, 'utf16le');
  const savings = Object.entries({
    'UTF-8': Buffer.from(text),
    'a BOM and CRLF': Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
    CR: Buffer.from(text.replaceAll('\n', '\r')),
    'stray blanks': Buffer.from(text.replaceAll(' ', ' \t ').replaceAll('\n', ' \n  ')),
    'no last line break': Buffer.from(text.trimEnd()),
    'UTF-16 LE': utf16(`\ufeff${text.replaceAll('\n', '\r\n')}`),
    'UTF-16 BE': utf16(`\ufeff${text}`).swap16(),
    'UTF-16 with no mark': utf16(text),
    'Windows-1252': Buffer.from(text.replace('€', '\x80'), 'latin1'),
  });

  test.each(savings)('%s gives the same result', async (_, bytes) => {
    expect(await runScript(bytes)).toMatchObject({ lines: ['Café€'], skipped: [{ line: 10 }] });
  });

  test.each(savings)('%s gives the same lines when it arrives a byte at a time', (_, bytes) => {
    const [whole, slow] = [new PassageCutter('script'), new PassageCutter('script')];
    whole.add(bytes);
    const lines = [...bytes].flatMap((byte) => {
      slow.add(Uint8Array.of(byte));
      return slow.cut(false).lines;
    });
    expect([...lines, ...slow.cut(true).lines]).toEqual(whole.cut(true).lines);
  });

  test('what is not text is refused', async () => {
    await expect(runScript(Buffer.alloc(100))).rejects.toMatchObject({
      name: 'InputError',
      code: 'ERR_INVALID_SCRIPT',
    });
  });
});

describe('the world is sized to the script', () => {
  test('past the usual capacities, and for long names', async () => {
    const name = 'x'.repeat(300_000);
    const people = times(1500, (index) => [`create location town t${index}`, `create merchant m${index} t${index}`]);
    const script = inMarket(...people, `create item iron ${name} t1499`, 'm1499 pickup', `m1499 craft ${name}s`);
    expect(await runScript(`${script}\nm1499 inventory`)).toEqual({ lines: [name, `${name}s`], skipped: [] });
  });

  test("for as many items as a user's command makes", async () => {
    const run = ({ actor, createItem }) => void times(5000, (index) => createItem('wood', `twig${index}`, actor));
    const { lines } = await runScript(inMarket('Ada prune', 'Ada inventory'), {
      rules: { commands: { prune: { run } } },
    });
    expect(lines).toHaveLength(5000);
  });

  test.each([
    ['10,000 people', () => times(10_001, (index) => `create traveller p${index} Port`).join('\n'), 10_001],
    ['100,000 places', () => times(100_001, (index) => `create location town p${index}`).join('\n'), 100_001],
    ['1,000,000 items', () => 'Ada gather x\n'.repeat(1_000_001), 1_000_001],
  ])('more than %s are refused', async (limit, script, line) => {
    const message = expect.stringContaining(`script:${line}: a world holds at most ${limit}`);
    await expect(runScript(script())).rejects.toMatchObject({ name: 'InputError', code: 'ERR_LIMIT', message });
  });

  test('a name that repeats, or comes after end, takes no room', async () => {
    const late = times(10_001, (index) => `create traveller p${index} Port`);
    const { skipped } = await runScript(inMarket(...times(10_001, () => 'create merchant Mel Port'), 'end', ...late));
    expect(skipped).toHaveLength(10_001);
  });

  test('more than 64 MiB is refused', async () => {
    await expect(runScript(' '.repeat(2 ** 26 + 1))).rejects.toThrow('at most 64 MiB');
  });
});

test.each([
  [5, {}, 'the script must be a string'],
  ['', { explain: true }, 'unknown key "explain"'],
  ['', { lock: 'tight' }, 'lock must be one of'],
  ['', { threads: 2 }, 'only to a concurrent script'],
  ['', { rules: './nowhere.js' }, 'no such file'],
  ['', { rules: {}, concurrent: true }, "must be a module's URL or path"],
])('the script %j with %j is refused', async (script, options, message) => {
  const error = { name: 'InputError', message: expect.stringContaining(message) };
  await expect(runScript(script, options)).rejects.toMatchObject(error);
});

test('a rule that throws is undone and located, and the script goes on', async () => {
  const { lines, skipped } = await runScript(inMarket('Ada trip', 'Ada money'), { rules: fixture('faulty-rules.js') });
  expect(lines).toEqual(['100']);
  const reason = expect.stringMatching(/^a rule failed at .*faulty-rules\.js:\d+: TypeError: .*boom/);
  expect(skipped).toMatchObject([{ line: 7, reason, error: { name: 'TypeError' } }]);
});

test("the benchmark's scripts have only legal lines", async () => {
  const results = await measureScripts({ lines: 5000 });
  expect(results.map(({ workload }) => workload)).toEqual(['mixed', 'hoarding']);
});

describe('concurrently', () => {
  const pool = createPool({ threads: 4 });
  afterAll(() => pool.close());
  const together = (script, options) => runScript(script, { concurrent: true, pool, ...options });
  const logs = times(200, (index) => `create item wood log${index} Port`);

  test.each([1, 2, 4])(
    "on %i threads, creation comes first and each person's lines keep their order",
    async (threads) => {
      const script = inMarket(
        ...['Bo money', 'Ada inventory', 'Bo pickup', 'Cy money', 'Bo craft Vest', 'Sam travel Pit', 'Bo inventory'],
        ...['create traveller Bo Pit', 'create item iron Ore Pit', 'create traveller Bo Port', 'end', 'Ada money'],
      );
      expect(await together(script, { threads })).toMatchObject({
        lines: ['Bo: 100', 'Ada: empty', 'Bo: Ore', 'Bo: Vest'],
        skipped: [{ line: 10 }, { line: 12 }, { line: 16 }],
        audit: CLEAN,
      });
    },
  );

  test('a script with nothing to do in parallel is still audited', async () => {
    expect(await together(inMarket())).toEqual({ lines: [], skipped: [], audit: CLEAN });
  });

  test("users' prices, commands and counters hold on every thread", async () => {
    const names = ['Al', 'Bo', 'Cy', 'Di'];
    const script = inMarket(
      'create haggler Zed Port',
      ...names.flatMap((name) => [
        ...[`create location town ${name}Home`, `create traveller ${name} ${name}Home`],
        ...[`create item gem ${name}Gem ${name}Home`, `${name} pickup`, `${name} travel Port`],
        ...times(1000, () => [`${name} haggle Zed`, `${name} sell ${name}Gem Zed`, `${name} buy ${name}Gem Zed`]),
        `${name} money`,
      ]),
    );
    const { lines, skipped, audit } = await together(script, { rules: example('rules/bazaar.js') });
    expect({ skipped, audit }).toEqual({ skipped: [], audit: CLEAN });
    expect(lines.filter((line) => !line.includes('Zed'))).toEqual(names.map((name) => `${name}: ${100 - 1000 * 20}`));
  });

  test('no thread sees any part of a bulk move that is refused or throws', async () => {
    const rounds = (name) =>
      times(40, () => ['balk', 'trip', 'money', 'inventory', 'ransacks'].map((word) => `${name} ${word}`));
    const script = inMarket(...logs, ...['Ada', 'Sam', 'Mel'].flatMap(rounds));
    const { lines, skipped, audit } = await together(script, { rules: fixture('faulty-rules.js') });
    expect([...new Set(lines.map((line) => line.slice('Ada: '.length)))]).toEqual(['100', 'empty', '0']);
    expect(skipped.map(({ error }) => error?.name)).toEqual(times(120, () => [undefined, 'TypeError']));
    expect(audit).toEqual(CLEAN);
  });

  test('a thread that dies costs only the line that it was running', async () => {
    const script = inMarket(...logs, 'Ada money', 'Ada perish', 'Ada inventory', 'Mel drop', 'Mel money', 'Mel perish');
    const death = { reason: 'its thread exited with code 3', error: { code: 'ERR_THREAD_DIED' } };
    expect(await together(script, { rules: fixture('faulty-rules.js') })).toMatchObject({
      lines: ['Ada: 100', 'Ada: empty', 'Mel: 100'],
      skipped: [
        { line: 208, text: 'Ada perish', ...death },
        { line: 212, text: 'Mel perish', ...death },
      ],
      audit: CLEAN,
    });
  });

  test('rules that end a thread as they load are bad input, and the pool lives on', async () => {
    const script = inMarket('Ada money', 'Sam money');
    await expect(together(script, { rules: fixture('main-only-rules.js') })).rejects.toMatchObject({
      code: 'ERR_INVALID_MODULE',
      message: expect.stringContaining('while it was loading, its thread exited with code 4'),
    });
    expect((await together(script)).lines).toEqual(['Ada: 100', 'Sam: 100']);
    await expect(together(script, { threads: 5 })).rejects.toMatchObject({ code: 'ERR_LIMIT' });
  });
});
