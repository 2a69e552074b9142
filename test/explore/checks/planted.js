// Known bugs, put into a temporary copy of the built locks. The search of the primitives must fail on each.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import inComposites from './planted-in-composites.js';
import inMutexes from './planted-in-mutexes.js';
import inTasks from './planted-in-tasks.js';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const LOCKS = 'dist/sync.js';
const FIXTURES = 'test/explore/fixtures';
const SEARCHER = `import { explore } from 'chestlock/explore';
  const options = { ...JSON.parse(process.argv[1]), search: 'exhaustive', maxSchedules: Infinity };
  console.log(JSON.stringify(await explore('${FIXTURES}/primitives.js', options)));`;

/** `was` must occur exactly once in the built locks, so that a change to the locks can't void a check. */
export const PLANTED_BUGS = [...inMutexes, ...inComposites, ...inTasks];

/** Searches the primitives' scenario with one bug planted, asserts that it fails, and gives the outcome. */
export async function findPlanted({ bug, was, becomes, data, maxKills, kind }) {
  const copy = mkdtempSync(join(tmpdir(), 'chestlock-planted-'));
  try {
    for (const part of ['package.json', 'dist', FIXTURES])
      cpSync(join(ROOT, part), join(copy, part), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'), 'junction');
    const path = join(copy, LOCKS);
    const pieces = readFileSync(path, 'utf8').split(was);
    assert.equal(pieces.length, 2, `cannot plant "${bug}": ${LOCKS} must have "${was}" once`);
    writeFileSync(path, pieces.join(becomes));

    const words = ['--input-type=module', '-e', SEARCHER, JSON.stringify({ data, maxKills })];
    const outcome = JSON.parse((await promisify(execFile)(process.execPath, words, { cwd: copy })).stdout);
    assert.equal(outcome.status, 'failed', `the search missed that ${bug}`);
    if (kind) assert.equal(outcome.failure.kind, kind, outcome.failure.message);
    return outcome;
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
