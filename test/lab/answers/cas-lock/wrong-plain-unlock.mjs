// Exercise "cas-lock". Fails with: no lock or atomic operation orders

export function lock(words) {
  while (Atomics.compareExchange(words, 0, 0, 1) !== 0);
}

export function unlock(words) {
  words[0] = 0;
}
