/*
Lock convoy: one delay forms a queue, and a fair lock never lets it clear.
Lesson 13, on speed. Run: node lock-convoy.mjs [--fixed]

Eight hunters keep glancing into the chest in Clock Square. A glance takes less than a microsecond, and waking a
sleeping thread takes ten or so. On the first move each hunter fumbles with the lid for a moment, as a thread does
when it is preempted, so the others queue up and fall asleep.

A fair lock now goes to the first in the queue, who is asleep, and it stands idle until they wake. The hunter who
has just released it wants it again, joins the back and falls asleep too. So the queue never gets shorter, and every
glance costs a wake-up, long after the fumbling is over. In the profile, look at how many acquisitions were
contended.

The fix is to be a little unfair. The default policy lets a running thread take a free lock ahead of the sleepers,
so it gets through many glances in the time of one wake-up. That is the overtaking of the starvation lesson, kept in
bounds: after 1 ms the oldest waiter claims a turn. Try two hunters, and then sixteen.
*/
import assert from 'node:assert/strict';
import { isMainThread } from 'node:worker_threads';
import { createPool, loadWorld, simulate } from 'chestlock';
import { renderProfile } from 'chestlock/report';

const HUNTERS = 8;
const MOVES = 1000;
const FUMBLE_MS = 0.3;

// Broken: the chest is handed over strictly in order of arrival.
const broken = { lock: 'fair' };

// Fixed: a thread that is awake may go first.
const fixed = { lock: 'adaptive' };

export default {
  move(turn) {
    turn.withChest(() => {
      if (turn.movesLeft === MOVES) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, FUMBLE_MS);
      turn.data.glances[0]++;
    });
  },
};

async function play(game, form) {
  const glances = new Int32Array(new SharedArrayBuffer(4));
  const hunter = (_, n) => ({ name: `Hunter ${n + 1}`, strategy: import.meta.url, data: { glances } });
  const result = await simulate({ ...game, ...form, players: Array.from({ length: HUNTERS }, hunter), moves: MOVES });
  assert.equal(glances[0], HUNTERS * MOVES);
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
