import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadWorld } from 'chestlock';
import { afterAll, expect, test } from 'vitest';
import { gamesOnOnePool } from '../games.js';

const play = gamesOnOnePool();
const root = mkdtempSync(join(tmpdir(), 'chestlock modules #'));
afterAll(() => rmSync(root, { recursive: true }));

/** Plays one move of the first file's strategy, in a folder of its own. */
function playFiles(files) {
  const folder = mkdtempSync(join(root, 'case-'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return play({ players: [{ name: 'Ada', strategy: join(folder, Object.keys(files)[0]) }], moves: 1 });
}

const MOVE = 'export default { move(turn: { say(line: string): void }): void { turn.say(word); } };';

test.each([
  ['JavaScript', { 'a.js': "export default { move: (turn) => turn.say('hi') };" }],
  ['CommonJS', { 'a.cjs': "module.exports = { move: (turn) => turn.say('hi') };" }],
  ['TypeScript', { 'a.ts': `const word: string = 'hi'; ${MOVE}` }],
  ['TypeScript with a BOM and CRLF', { 'a.mts': `\ufeffconst word: string = 'hi';\r\n${MOVE}\r\n` }],
  ['an enum', { 'a.ts': `enum Word { hi = 'hi' } const word = Word.hi; ${MOVE}` }],
  [
    'TypeScript in a CommonJS package',
    { 'a.ts': `const word = 'hi'; ${MOVE}`, 'package.json': '{ "type": "commonjs" }' },
  ],
  ['TypeScript in a package of no type', { 'a.ts': `const word = 'hi'; ${MOVE}`, 'package.json': '{}' }],
  ...['./b.ts', './b.js', './b'].map((path) => [
    `an import of ${path}`,
    {
      'a.ts': `import { word, Kind } from '${path}'; let kind: Kind; ${MOVE}`,
      'b.ts': "export type Kind = 1; export const word: string = 'hi';",
    },
  ]),
])('a strategy loads from %s', async (_, files) => {
  expect((await playFiles(files)).said).toBe('hi\n');
});

test.each(['file://robots/bo.js', 'file://[/bo.js'])('%s, which stands for no path, is bad input', async (url) => {
  const refusal = { code: 'ERR_INVALID_OPTION', message: expect.stringContaining(url) };
  await expect(play({ players: [{ name: 'Ada', strategy: url }] })).rejects.toMatchObject(refusal);
  await expect(loadWorld(url)).rejects.toMatchObject(refusal);
});

test("a TypeScript strategy's error names its own line", async () => {
  const { of } = await playFiles({
    'a.ts': "type A = 1;\n\nexport default { move(): void {\n  throw new Error('here');\n} };",
  });
  expect(of('Ada').error.stack).toMatch(/a\.ts[^:]*:4:/);
});

test.each([
  [{ 'a.ts': 'export default { move( };' }, /a\.ts: loading it threw SyntaxError/],
  [{ 'a.js': "import 'node:fs';", 'package.json': '{ "type": "commonjs" }' }, /CommonJS.*\.mjs.*"type": "module"/],
  [{ 'a.js': 'export default {};', 'package.json': '{ "type": "commonjs" }' }, /CommonJS.*\.mjs.*"type": "module"/],
  [{ 'a.mjs': 'function open() {\nexport default {};' }, /SyntaxError: Unexpected token 'export'/],
  [{ 'a.js': 'export const move = () => {};' }, /no default export/],
  [{ 'a.js': "import 'no-such-package'; export default {};" }, /no-such-package/],
])('a bad module is named, with the cause, on one line: %j', async (files, message) => {
  const error = await playFiles(files).catch((thrown) => thrown);
  expect([error.code, error.message]).toEqual(['ERR_INVALID_MODULE', expect.stringMatching(message)]);
  expect(error.message).not.toContain('\n');
});
