// Exercise "trade". A right answer.

export const setup = () => ({ busy: new Int32Array(new SharedArrayBuffer(4)) });

export function trade({ busy }, buyer, seller, canAfford, settle) {
  const both = (1 << buyer) | (1 << seller);
  for (;;) {
    const seen = Atomics.load(busy, 0);
    if (seen & both) Atomics.wait(busy, 0, seen);
    else if (Atomics.compareExchange(busy, 0, seen, seen | both) === seen) break;
  }
  if (canAfford()) settle();
  Atomics.and(busy, 0, ~both);
  Atomics.notify(busy, 0);
}
