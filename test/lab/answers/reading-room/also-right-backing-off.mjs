// Exercise "reading-room". A right answer.

export const setup = () => ({
  readers: new Int32Array(new SharedArrayBuffer(4)),
  writer: new Int32Array(new SharedArrayBuffer(4)),
});

export function read({ readers, writer }, lookAtChart) {
  for (;;) {
    Atomics.add(readers, 0, 1);
    if (Atomics.load(writer, 0) === 0) break;
    Atomics.sub(readers, 0, 1);
    while (Atomics.load(writer, 0) === 1);
  }
  lookAtChart();
  Atomics.sub(readers, 0, 1);
}

export function write({ readers, writer }, redrawChart) {
  while (Atomics.exchange(writer, 0, 1) === 1);
  while (Atomics.load(readers, 0) > 0);
  redrawChart();
  Atomics.store(writer, 0, 0);
}
