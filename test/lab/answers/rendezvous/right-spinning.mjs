// Exercise "rendezvous". A right answer.

export const setup = () => ({ turned: new Int32Array(new SharedArrayBuffer(4)) });

export function marrow({ turned }, turnKey, pushDoor) {
  turnKey();
  Atomics.add(turned, 0, 1);
  while (Atomics.load(turned, 0) < 2);
  pushDoor();
}

export const quill = marrow;
