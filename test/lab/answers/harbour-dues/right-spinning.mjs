// Exercise "harbour-dues". A right answer.

export const setup = (chests) => ({ taken: new Int32Array(new SharedArrayBuffer(4 * chests)) });

export function pay({ taken }, chest, putCoinsIn) {
  while (Atomics.exchange(taken, chest, 1) === 1);
  putCoinsIn();
  Atomics.store(taken, chest, 0);
}
