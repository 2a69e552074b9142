// Pipes each NAME.in.txt of a folder into `chestlock trade`, and compares what it prints with NAME.out.txt.
// Usage: node scripts/check-corpus-trade.js FOLDER
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../dist/lib/cli/main.js', import.meta.url));

const linesOf = (text) => text.replaceAll('\r\n', '\n').replace(/\n$/, '').split('\n');

/** What is wrong with one script's run, if anything. */
function findProblem(path) {
  const options = { input: readFileSync(path), encoding: 'utf8', timeout: 60_000 };
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, [CLI, 'trade'], options);
  if (status !== 0 || stderr !== '') return `it ended with ${status ?? signal}: ${stderr.trim()}`;
  const printed = linesOf(stdout);
  const expected = linesOf(readFileSync(path.replace(/\.in\.txt$/, '.out.txt'), 'utf8'));
  for (let at = 0; at < Math.max(printed.length, expected.length); at++) {
    if (printed[at] !== expected[at]) return `line ${at + 1} is ${printed[at]}, expected ${expected[at]}`;
  }
  return undefined;
}

const [folder = ''] = process.argv.slice(2);
const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.in.txt')) : [];
if (names.length === 0) {
  console.error('usage: node scripts/check-corpus-trade.js FOLDER, which must hold files called NAME.in.txt');
  process.exit(2);
}
for (const name of names) {
  const problem = findProblem(join(folder, name));
  console.log(problem === undefined ? `ok   ${name}` : `FAIL ${name}: ${problem}`);
  if (problem !== undefined) process.exitCode = 1;
}
