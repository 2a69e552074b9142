// Three stations each copy the token from the one before, and end up equal only if they go in ring order.
import assert from 'node:assert/strict';
import { defineScenario } from 'chestlock/explore';
import { Mutex } from 'chestlock/sync';
import { guardedCells } from './cells.js';

const STATIONS = 3;

const station = (index) => (state) => {
  const { mended, cells, ran } = state;
  Mutex.from(state.lock).withLock(() => {
    // Mended, a station that comes too early does nothing.
    if (mended && ran[0] !== index) return;
    cells[index] = index === 0 ? (cells[STATIONS - 1] + 1) % 4 : cells[index - 1];
    ran[0]++;
  });
};

export default defineScenario({
  setup: ({ mended = false } = {}) => ({
    mended,
    lock: new Mutex().handle,
    cells: guardedCells(1, 2, 1),
    ran: guardedCells(0),
  }),
  threads: {
    first: station(0),
    second: station(1),
    third: station(2),
    checker({ lock, cells, ran }) {
      Mutex.from(lock).withLock(() => {
        if (ran[0] === STATIONS) assert.equal(new Set(cells).size, 1, 'the stations disagree');
      });
    },
  },
});
