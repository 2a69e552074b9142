// A deposit and a withdrawal, and an auditor whose sum is wrong. It shows only if the auditor comes last.
import assert from 'node:assert/strict';
import { defineScenario } from 'chestlock/explore';
import { Mutex } from 'chestlock/sync';
import { guardedCells } from './cells.js';

const OPENING = 100;
const DEPOSIT = 30;
const WITHDRAWAL = 45;

const post = (amount) => (state) =>
  Mutex.from(state.lock).withLock(() => {
    state.balance[0] += amount;
    state.postings[0]++;
  });

export default defineScenario({
  setup: ({ mended = false } = {}) => ({
    mended,
    lock: new Mutex().handle,
    balance: guardedCells(OPENING),
    postings: guardedCells(0),
  }),
  threads: {
    auditor({ mended, lock, balance, postings }) {
      const expected = (mended ? OPENING + DEPOSIT : OPENING - DEPOSIT) - WITHDRAWAL;
      Mutex.from(lock).withLock(() => {
        if (postings[0] === 2) assert.equal(balance[0], expected);
      });
    },
    depositor: post(DEPOSIT),
    withdrawer: post(-WITHDRAWAL),
  },
});
