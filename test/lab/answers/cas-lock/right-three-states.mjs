// Exercise "cas-lock". A right answer.

export function lock(words) {
  if (Atomics.compareExchange(words, 0, 0, 1) === 0) return;
  while (Atomics.exchange(words, 0, 2) !== 0) Atomics.wait(words, 0, 2);
}

export function unlock(words) {
  if (Atomics.exchange(words, 0, 0) === 2) Atomics.notify(words, 0, 1);
}
