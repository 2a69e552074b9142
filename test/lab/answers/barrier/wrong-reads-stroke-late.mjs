// Exercise "barrier". Fails with: never ends

export const setup = (rowers) => ({
  rowers,
  count: new Int32Array(new SharedArrayBuffer(4)),
  stroke: new Int32Array(new SharedArrayBuffer(4)),
});

export function waitForAll({ rowers, count, stroke }) {
  if (Atomics.add(count, 0, 1) === rowers - 1) {
    Atomics.store(count, 0, 0);
    Atomics.add(stroke, 0, 1);
    return;
  }
  const mine = Atomics.load(stroke, 0);
  while (Atomics.load(stroke, 0) === mine);
}
