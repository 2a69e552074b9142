/*
One lock for the world: people in different places wait for each other.
Lesson 10, on speed. Run: node global-lock.mjs [--fixed]

Eight hunters wander round Saltlatch, and rummage for a millisecond in every chest that they pass. With one lock for
the whole world the game is certainly correct. But a hunter in the Lighthouse now waits for a hunter down the mine,
although they share nothing.

Under one lock the holds are laid end to end, so the game can't be shorter than their sum, however many threads or
cores you add. With a lock for each chest the holds overlap, and hunters wait only where they really meet. In the
profile, see one lock take all the waiting; with --fixed, see it shrink to where the hunters crowd, above all Clock
Square, where they start.

The rummaging is a sleep, like a slow disk, so this shows even on one core. Finer locks have a price: work that
needs two of them can deadlock, as the two traders do. Try keeping every hunter in Clock Square by leaving out
turn.go(), and see what the finer locks are worth then.
*/
import assert from 'node:assert/strict';
import { isMainThread } from 'node:worker_threads';
import { createPool, loadWorld, simulate } from 'chestlock';
import { renderProfile } from 'chestlock/report';

const HUNTERS = 8;
const MOVES = 25;

// Broken: one mutex guards every chest.
const broken = { lock: 'global' };

// Fixed: each chest has a mutex of its own.
const fixed = { lock: 'adaptive' };

export default {
  move(turn) {
    turn.withChest((chest) => chest.take());
    turn.go(turn.random.pick(turn.exits));
  },
};

async function play(game, form) {
  const players = Array.from({ length: HUNTERS }, (_, n) => ({ name: `Hunter ${n + 1}`, strategy: import.meta.url }));
  const result = await simulate({ ...game, ...form, players, moves: MOVES, holdMs: 1 });
  assert.ok(result.audit.ok);
  assert.equal(result.totalMoves, HUNTERS * MOVES);
  return result;
}

// Each player's thread imports this file for the strategy. The forms take turns, so that both meet the same noise.
if (isMainThread) {
  const game = { pool: createPool(), world: await loadWorld(), seed: 1 };
  const time = async (form) => (await play(game, form)).elapsedMs;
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
