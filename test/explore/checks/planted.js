// Known bugs, put into a temporary copy of the built locks. The search of the primitives must fail on each.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const LOCKS = 'dist/lib/sync/bundle.js';
const FIXTURES = 'test/explore/fixtures';
const SEARCHER = `import { explore } from 'chestlock/explore';
  const options = { ...JSON.parse(process.argv[1]), search: 'exhaustive', maxSchedules: Infinity };
  console.log(JSON.stringify(await explore('${FIXTURES}/primitives.js', options)));`;

/** `was` must occur exactly once in the built locks, so that a change to the locks can't void a check. */
export const PLANTED_BUGS = [
  {
    bug: 'a mutex drops its notify',
    was: /Atomics\.notify\(words, at \+ STATE\S*, 1\);/,
    becomes: ';',
    data: 'Mutex adaptive',
    kind: 'deadlock',
  },
  {
    bug: 'a woken thread forgets other sleepers',
    was: 'duty = SLEEPERS;',
    becomes: '',
    data: 'Mutex adaptive',
    kind: 'deadlock',
  },
  {
    bug: 'a waiter that gives up keeps its wake-up',
    was: 'wait.isOver && duty === 0',
    becomes: 'wait.isOver',
    data: 'Mutex adaptive, timeout',
    kind: 'deadlock',
  },
  {
    bug: 'a waiter takes a free lock with a store',
    was: /Atomics\.compareExchange\(words, at \+ STATE\S*, state, taken\) !== state/,
    becomes: 'Atomics.store(words, at, taken) !== taken',
    data: 'Mutex adaptive',
    kind: 'race',
  },
  {
    bug: 'the fair queue does not wake its first',
    was: 'ring(this.#threads.words, first + RECORD.bell);',
    becomes: ';',
    data: 'Mutex fair',
    kind: 'deadlock',
  },
  {
    bug: 'waiters never look for a dead owner',
    was: 'environment.hasEnded(owner, threads, wait.isRecheck)',
    becomes: 'false',
    data: 'Mutex adaptive',
    maxKills: 1,
  },
  {
    bug: 'the last reader leaves without a word',
    was: /(?<=!== 0\) )this\.seats\.announceVacancy\(\);/,
    becomes: ';',
    data: 'RwLock, two readers',
    kind: 'deadlock',
  },
  {
    bug: 'a semaphore drops its notify',
    was: 'Atomics.notify(words, at + offset);',
    becomes: ';',
    data: 'Semaphore of 1',
    kind: 'deadlock',
  },
  {
    bug: 'a condition unlocks before it reads its counter',
    was: 'return seen;',
    becomes: 'return this.load(counter);',
    data: 'Condition',
    kind: 'deadlock',
  },
];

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
