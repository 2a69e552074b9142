// Exercise "cas-lock". A right answer.

export function lock(words) {
  const ticket = Atomics.add(words, 0, 1);
  while (Atomics.load(words, 1) !== ticket);
}

export function unlock(words) {
  Atomics.add(words, 1, 1);
}
