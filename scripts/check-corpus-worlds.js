// Checks a folder of sample worlds against the counts in its expected.json, and that each survives saving and loading.
// Usage: node scripts/check-corpus-worlds.js FOLDER
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { WorldFileError } from '../dist/lib/errors.js';
import { writeWorld } from '../dist/lib/game/internal.js';
import { loadWorld } from '../dist/lib/index.js';

/** What is wrong with one loaded set. An expected count of `null` is not checked. */
async function findProblems(world, expected, scratch) {
  const counts = {
    places: world.places.length,
    exits: world.places.reduce((sum, place) => sum + place.exits.length, 0),
    items: world.items.length,
    puzzles: world.puzzles.length,
  };
  const problems = Object.entries(counts)
    .filter(([name, count]) => expected[name] !== null && expected[name] !== count)
    .map(([name, count]) => `${count} ${name}, expected ${expected[name]}`);
  await writeWorld(world, scratch);
  if (!isDeepStrictEqual(await loadWorld(scratch), world)) problems.push('changed by saving and loading');
  return problems;
}

async function check(folder, expected, scratch) {
  let world;
  try {
    world = await loadWorld(folder);
  } catch (error) {
    return { ok: expected.mayRefuse && error instanceof WorldFileError, note: `refused: ${error.message}` };
  }
  const problems = await findProblems(world, expected, scratch);
  return { ok: problems.length === 0, note: problems.join('; ') || `${world.warnings.length} warnings` };
}

const [corpus] = process.argv.slice(2);
if (corpus === undefined) {
  console.error('usage: node scripts/check-corpus-worlds.js FOLDER');
  process.exit(2);
}
const sets = JSON.parse(await readFile(join(corpus, 'expected.json'), 'utf8'));
const scratch = await mkdtemp(join(tmpdir(), 'chestlock-corpus-'));
try {
  for (const [name, expected] of Object.entries(sets)) {
    const { ok, note } = await check(join(corpus, name), expected, join(scratch, name));
    console.log(`${ok ? 'ok  ' : 'FAIL'} ${name}: ${note}`);
    if (!ok) process.exitCode = 1;
  }
} finally {
  await rm(scratch, { recursive: true });
}
