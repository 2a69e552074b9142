// Exercise "cas-lock". Fails with: no thread can go on

export function lock(words) {
  while (Atomics.compareExchange(words, 0, 0, 1) !== 0) {
    if (Atomics.compareExchange(words, 0, 1, 2) !== 0) Atomics.wait(words, 0, 2);
  }
}

export function unlock(words) {
  if (Atomics.exchange(words, 0, 0) === 2) Atomics.notify(words, 0, 1);
}
