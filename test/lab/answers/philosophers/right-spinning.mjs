// Exercise "philosophers". A right answer.

export const setup = (seats) => ({ forks: new Int32Array(new SharedArrayBuffer(4 * seats)) });

export function dine({ forks }, seat, eat) {
  const both = [seat, (seat + 1) % forks.length];
  if (seat % 2 === 1) both.reverse();
  for (const fork of both) while (Atomics.exchange(forks, fork, 1) === 1);
  eat();
  for (const fork of both) Atomics.store(forks, fork, 0);
}
