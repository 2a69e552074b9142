// Exercise "bounded-buffer". A right answer.

export const setup = (capacity) => ({
  rack: new Int32Array(new SharedArrayBuffer(4 * capacity)),
  turns: new Int32Array(new SharedArrayBuffer(4 * capacity)),
  tickets: new Int32Array(new SharedArrayBuffer(8)),
});

export function put({ rack, turns, tickets }, barrel) {
  const ticket = Atomics.add(tickets, 0, 1);
  const slot = ticket % rack.length;
  while (Atomics.load(turns, slot) !== 2 * Math.floor(ticket / rack.length));
  rack[slot] = barrel;
  Atomics.add(turns, slot, 1);
}

export function take({ rack, turns, tickets }) {
  const ticket = Atomics.add(tickets, 1, 1);
  const slot = ticket % rack.length;
  while (Atomics.load(turns, slot) !== 2 * Math.floor(ticket / rack.length) + 1);
  const barrel = rack[slot];
  Atomics.add(turns, slot, 1);
  return barrel;
}
