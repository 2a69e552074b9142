/*
A human holds the chest while thinking: everybody moves at the pace of the slowest.
Lesson 11, on speed. Run: node thinking-human.mjs [--fixed]

A visitor opens the chest in Clock Square and wonders what to take. Three robots use the same chest and need only
microseconds each. The visitor is played by a sleep of 30 ms, which is flattering: a real person takes a hundred
times as long. The times below are how long the robots spent getting at the chest, added up.

The visitor is no slower in one form than in the other, and hardly ever waits. The cost falls on everybody else, and
it is multiplied by their number. So when a lock is slow, ask who held it rather than who waited: in the profile,
look for the thread that is blamed for the waiting.

The fix is to look, let go, think, and come back. The price is that the choice may be out of date, as in the
check-then-act lesson, so pickUp() checks again under the lock and may refuse. A network call or a disk write under
a lock is the same mistake. Try more robots, or feel it yourself with: chestlock play --human Me --robots 3
*/
import assert from 'node:assert/strict';
import { isMainThread } from 'node:worker_threads';
import { createPool, loadWorld, simulate } from 'chestlock';
import { renderProfile } from 'chestlock/report';

const ROBOTS = 3;
const MOVES = 5;
const THINK_MS = 30;

const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

function choose(items) {
  sleep(THINK_MS);
  return items[0];
}

// Broken: the chest stays open while the visitor makes up their mind.
function broken(turn) {
  turn.withChest((chest) => turn.pickUp(choose(chest.items)));
}

// Fixed: the visitor thinks about a copy of the list, with the chest closed.
function fixed(turn) {
  const items = turn.withChest((chest) => [...chest.items]);
  turn.pickUp(choose(items));
}

function robot(turn) {
  sleep(THINK_MS / 3);
  const start = performance.now();
  turn.withChest((chest) => chest.items.length);
  Atomics.add(turn.data.waitedMicroseconds, 0, 1000 * (performance.now() - start));
}

export default { move: (turn) => ({ broken, fixed, robot })[turn.data.role](turn) };

async function play(game, form) {
  const waitedMicroseconds = new Int32Array(new SharedArrayBuffer(4));
  const player = (name, role) => ({ name, strategy: import.meta.url, data: { role, waitedMicroseconds } });
  const robots = Array.from({ length: ROBOTS }, (_, n) => player(`Robot ${n + 1}`, 'robot'));
  const result = await simulate({ ...game, players: [player('Visitor', form.name), ...robots], moves: MOVES });
  assert.ok(result.audit.ok);
  assert.equal(result.totalMoves, (ROBOTS + 1) * MOVES);
  return { ...result, waitedMs: waitedMicroseconds[0] / 1000 };
}

// Each player's thread imports this file for the strategy. The forms take turns, so that both meet the same noise.
if (isMainThread) {
  const game = { pool: createPool(), world: await loadWorld(), seed: 1 };
  const time = async (form) => (await play(game, form)).waitedMs;
  await time(fixed); // warms the threads up
  const ratios = [];
  for (let round = 1; round <= 5; round++) {
    const [brokenMs, fixedMs] = [await time(broken), await time(fixed)];
    console.log(`Round ${round}: broken ${brokenMs.toFixed(1)} ms, fixed ${fixedMs.toFixed(1)} ms`);
    ratios.push(brokenMs / fixedMs);
  }
  const [least, , median, , most] = ratios.sort((a, b) => a - b);
  if (least > 1.1 || most < 0.9) console.log(`\nThe broken form took ${median.toFixed(1)} times as long (the median).`);
  else console.log('\nThis machine shows no difference beyond the noise.');

  const form = process.argv.includes('--fixed') ? 'fixed' : 'broken';
  const { profile } = await play({ ...game, profile: true }, { broken, fixed }[form]);
  console.log(`\nA profile of one more game, in the ${form} form:\n`);
  console.log(renderProfile(profile, { width: process.stdout.columns }));
}
