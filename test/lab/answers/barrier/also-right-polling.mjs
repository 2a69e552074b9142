// Exercise "barrier". A right answer.

export const setup = (rowers) => ({
  rowers,
  taken: new Int32Array(new SharedArrayBuffer(4)),
  count: new Int32Array(new SharedArrayBuffer(4)),
});

function locked(taken, work) {
  while (Atomics.exchange(taken, 0, 1) === 1);
  const result = work();
  Atomics.store(taken, 0, 0);
  return result;
}

export function waitForAll({ rowers, taken, count }) {
  const goal = Math.ceil(locked(taken, () => ++count[0]) / rowers) * rowers;
  while (locked(taken, () => count[0] < goal));
}
