/*
Spinning with more threads than cores: the waiters crowd out the holder.
Lesson 14, on speed. Run: node spinning.mjs [--fixed]

A crowd of hunters, several for each core of this machine, take turns to count the coins in the chest in Clock
Square. Counting is real work for a processor. A hunter who finds the chest busy can either spin, trying the lid
again and again, or go to sleep until it is free.

Spinning is a bet that the holder is running and will soon be done. With more threads than cores the bet is usually
lost. The operating system can't tell spinning from work, so it shares the cores out evenly, and the one thread that
could release the lock spends most of its time waiting for a core. In the profile, compare the time held with and
without --fixed: the work inside is the same, and the difference is time that a holder spent without a core.

The fix is the default policy, which spins for about two microseconds, in case the bet is good, and then sleeps and
leaves the core to the holder. Try a HUNTERS of 2 on a machine with at least two cores, where spinning costs little
or no time, though it still burns a core.
*/
import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { isMainThread } from 'node:worker_threads';
import { createPool, loadWorld, simulate } from 'chestlock';
import { renderProfile } from 'chestlock/report';

const CORES = availableParallelism();
const HUNTERS = Math.min(8 * CORES, 64);
const COINS = Math.ceil(16_000_000 / HUNTERS);

// Broken: waiters never give up their core.
const broken = { lock: 'spin' };

// Fixed: waiters spin for a moment, and then sleep.
const fixed = { lock: 'adaptive' };

function countCoins(tally) {
  for (let coin = 0; coin < COINS; coin++) tally[0]++;
}

export default { move: (turn) => turn.withChest(() => countCoins(turn.data.tally)) };

async function play(game, form) {
  const tally = new Float64Array(new SharedArrayBuffer(8));
  const hunter = (_, n) => ({ name: `Hunter ${n + 1}`, strategy: import.meta.url, data: { tally } });
  const result = await simulate({ ...game, ...form, players: Array.from({ length: HUNTERS }, hunter), moves: 1 });
  assert.equal(tally[0], HUNTERS * COINS);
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
  console.log(`Threads: ${HUNTERS}. Cores: ${CORES}.${HUNTERS < 2 * CORES ? ' Raise HUNTERS to crowd them.' : ''}`);

  const form = process.argv.includes('--fixed') ? 'fixed' : 'broken';
  const { profile } = await play({ ...game, profile: true }, { broken, fixed }[form]);
  console.log(`\nA profile of one more game, in the ${form} form:\n`);
  console.log(renderProfile(profile, { width: process.stdout.columns }));
}
