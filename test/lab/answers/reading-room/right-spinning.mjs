// Exercise "reading-room". A right answer.

const WRITER = -1;

export const setup = () => ({ inside: new Int32Array(new SharedArrayBuffer(4)) });

export function read({ inside }, lookAtChart) {
  for (;;) {
    const seen = Atomics.load(inside, 0);
    if (seen !== WRITER && Atomics.compareExchange(inside, 0, seen, seen + 1) === seen) break;
  }
  lookAtChart();
  Atomics.sub(inside, 0, 1);
}

export function write({ inside }, redrawChart) {
  while (Atomics.compareExchange(inside, 0, 0, WRITER) !== 0);
  redrawChart();
  Atomics.store(inside, 0, 0);
}
