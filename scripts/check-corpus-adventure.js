// Plays a folder of sample worlds through the command line: two published walkthroughs, then a short visit to each world.
// Usage: node scripts/check-corpus-adventure.js FOLDER
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadWorld } from '../dist/lib/index.js';

const CLI = fileURLToPath(new URL('../dist/lib/cli/main.js', import.meta.url));
const TIME_LIMIT_MS = 60_000;
const MISUNDERSTOOD = /^I don't understand .*/m;

/** Each must show the text of these rooms, by id and in this order, and end with that line. */
const WALKTHROUGHS = [
  {
    set: 'stanford-numbered-crowther',
    file: 'CrowtherTest.txt',
    rooms: ['8', '63', '76', '77'],
    last: 'The game is over.',
  },
  { set: 'stanford-numbered-small', file: 'SmallTest.txt', rooms: ['8', '12', '10', '11'], last: 'The game is over.' },
];

function play(folder, input, robots = 0) {
  const args = [CLI, 'adventure', '--no-list', '--world', folder, '--robots', String(robots)];
  return spawnSync(process.execPath, args, { input, encoding: 'utf8', timeout: TIME_LIMIT_MS });
}

/** What is wrong with a run that should have shown `texts` in order. */
function findProblem({ status, stdout }, texts, last) {
  if (status !== 0) return `exit code ${status}`;
  if (MISUNDERSTOOD.test(stdout)) return MISUNDERSTOOD.exec(stdout)[0];
  let position = 0;
  for (const text of texts) {
    position = stdout.indexOf(text, position);
    if (position < 0) return `never showed ${JSON.stringify(text.slice(0, 60))}`;
  }
  return stdout.includes(`\n${last}\n`, position) ? undefined : `did not end with "${last}"`;
}

async function checkWalkthrough(folder, { file, rooms, last }, robots) {
  const { places } = await loadWorld(folder);
  const texts = rooms.map((room) => places.find(({ id }) => id === room).description);
  // The first line names the world.
  const input = readFileSync(join(folder, file), 'utf8').replace(/^.*\r?\n/, '');
  return findProblem(play(folder, input, robots), texts, last);
}

/** Answers the first room's puzzles, looks round, and takes its first exit. */
async function checkVisit(folder) {
  const { places, puzzles } = await loadWorld(folder);
  const [first] = places;
  const [exit] = first.exits;
  const answers = puzzles.filter(({ place }) => place === first.id).map(({ answers: [answer] }) => answer);
  const input = [...answers, 'help', 'take all', 'inventory', exit.verb, 'quit'].join('\n');
  const texts = [first, places.find(({ id }) => id === exit.to)].map(({ name, description }) => description ?? name);
  return findProblem(play(folder, input), texts, 'Goodbye.');
}

function report(name, problem) {
  console.log(problem === undefined ? `ok   ${name}` : `FAIL ${name}: ${problem}`);
  if (problem !== undefined) process.exitCode = 1;
}

const [corpus] = process.argv.slice(2);
if (corpus === undefined) {
  console.error('usage: node scripts/check-corpus-adventure.js FOLDER');
  process.exit(2);
}
for (const walkthrough of WALKTHROUGHS) {
  for (const robots of [0, 4]) {
    const problem = await checkWalkthrough(join(corpus, walkthrough.set), walkthrough, robots);
    report(`${walkthrough.file} with ${robots} robots`, problem);
  }
}
for (const [set, { mayRefuse }] of Object.entries(JSON.parse(readFileSync(join(corpus, 'expected.json'), 'utf8')))) {
  try {
    report(set, await checkVisit(join(corpus, set)));
  } catch (error) {
    if (mayRefuse && error.name === 'WorldFileError') console.log(`skip ${set}: its files are refused`);
    else report(set, error.message);
  }
}
