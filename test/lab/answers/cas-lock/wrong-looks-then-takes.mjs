// Exercise "cas-lock". Fails with: somebody else was in the cage

export function lock(words) {
  while (Atomics.load(words, 0) !== 0);
  Atomics.store(words, 0, 1);
}

export function unlock(words) {
  Atomics.store(words, 0, 0);
}
