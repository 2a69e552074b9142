/*
Readers against writers: people who only look needn't take turns.
Lesson 12, on speed. Run: node readers-writers.mjs [--fixed]

Marrow's clerk chalks the prices on a board in the Herring Market, and now and then raises them all. Six customers
keep reading the board, which takes them a millisecond. Nobody may see it half rewritten, and every customer checks
that they haven't.

A Mutex keeps the clerk and the customers apart, but it also keeps the customers from each other, which protects
nothing. An RwLock lets in any number of readers or else one writer. In the profile, compare the time spent waiting
for the board with and without --fixed. What waiting is left comes from the writes: once the clerk asks, new readers
queue behind him, or else an unbroken stream of them would starve him.

The gain needs reads that are long and writes that are rare. Readers still write to the lock itself, so for very
short reads an RwLock can lose to a Mutex. Try a READ_MS of 0 with 20,000 moves, and see what is left of the gain.
*/
import assert from 'node:assert/strict';
import { isMainThread } from 'node:worker_threads';
import { createPool, loadWorld, simulate } from 'chestlock';
import { renderProfile } from 'chestlock/report';
import { Mutex, RwLock } from 'chestlock/sync';

const CUSTOMERS = 6;
const MOVES = 25;
const READ_MS = 1;
const WRITE_EVERY = 5;

// Broken: readers and the writer take the same mutex.
function broken({ mutex }) {
  const lock = Mutex.from(mutex);
  return { read: lock, write: lock };
}

// Fixed: readers share one side of an RwLock, and the writer has the other.
function fixed({ rwLock }) {
  return RwLock.from(rwLock);
}

const bed = new Int32Array(new SharedArrayBuffer(4));
const sleep = (ms) => ms > 0 && Atomics.wait(bed, 0, 0, ms);

function readPrices(board, prices) {
  board.read.withLock(() => {
    const herring = prices[0];
    sleep(READ_MS);
    assert.equal(prices[1], herring, 'the board was half rewritten');
  });
}

function raisePrices(board, prices, move) {
  sleep(READ_MS);
  if (move % WRITE_EVERY === 0) board.write.withLock(() => prices.fill(prices[0] + 1));
}

export default {
  setup: ({ data }) => ({ broken, fixed })[data.form](data),
  move: (turn, board) => (turn.name === 'Clerk' ? raisePrices : readPrices)(board, turn.data.prices, turn.movesLeft),
};

async function play(game, form) {
  const prices = new Int32Array(new SharedArrayBuffer(8));
  const name = 'the price board';
  const data = { form: form.name, prices, mutex: new Mutex({ name }).handle, rwLock: new RwLock({ name }).handle };
  const names = ['Clerk', ...Array.from({ length: CUSTOMERS }, (_, n) => `Customer ${n + 1}`)];
  const players = names.map((name) => ({ name, strategy: import.meta.url, data }));
  const result = await simulate({ ...game, players, moves: MOVES });
  assert.equal(result.totalMoves, names.length * MOVES);
  assert.equal(prices[1], Math.floor(MOVES / WRITE_EVERY));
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
