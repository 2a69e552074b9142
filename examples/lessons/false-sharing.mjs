/*
False sharing: no lock, no shared variable, and still they contend.
Lesson 15, on speed. Run: node false-sharing.mjs

Miners in the Rust Gallery each keep a tally of the ore that they have dug. Every miner has a counter of their own
and never touches another's. There is no lock, so a lock profiler has nothing to show.

But cores don't own memory a number at a time. They own it in cache lines, usually of 64 bytes, and a core must have
a line to itself to write to it. Tallies that lie side by side are in one line, which is pulled from core to core
with nearly every stroke. The only difference between the two forms is the distance between the tallies.

The fix leaves 128 bytes, because some processors have lines of that size and others fetch lines in pairs. The
effect needs threads that run at the same moment on different cores: one core, two hardware threads of one core, or
a busy machine will show little or nothing. Try gaps of 8, 16, 32 and 64 bytes to find the size of your own
machine's lines.
*/
import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { isMainThread } from 'node:worker_threads';
import { createPool, loadWorld, simulate } from 'chestlock';

const CORES = availableParallelism();
const MINERS = Math.max(2, Math.min(CORES, 4));
const STROKES = 3_000_000;

// Broken: the tallies are neighbours, in one cache line.
const broken = { gapBytes: 4 };

// Fixed: each tally has a cache line to itself.
const fixed = { gapBytes: 128 };

function dig(tally) {
  for (let stroke = 0; stroke < STROKES; stroke++) Atomics.add(tally, 0, 1);
}

export default { move: (turn) => dig(turn.data.tally) };

async function play(game, { gapBytes }) {
  // WebAssembly memory starts at a page boundary, and so at the start of a line. A plain buffer may not.
  const { buffer } = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
  const tallies = Array.from({ length: MINERS }, (_, n) => new Int32Array(buffer, n * gapBytes, 1));
  const players = tallies.map((tally, n) => ({ name: `Miner ${n + 1}`, strategy: import.meta.url, data: { tally } }));
  const result = await simulate({ ...game, players, moves: 1 });
  for (const tally of tallies) assert.equal(tally[0], STROKES);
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
  if (CORES < 2) console.log('It has only one core, and false sharing needs two.');
}
