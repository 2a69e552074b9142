// Exercise "once". Fails with: no thread can go on

const BEING_CUT = -1;

export const setup = (doors) => ({ keys: new Int32Array(new SharedArrayBuffer(4 * doors)) });

export function keyFor({ keys }, door, cutKey) {
  if (Atomics.compareExchange(keys, door, 0, BEING_CUT) === 0) {
    Atomics.store(keys, door, cutKey());
    Atomics.notify(keys, door, 1);
  } else Atomics.wait(keys, door, BEING_CUT);
  return Atomics.load(keys, door);
}
