// Exercise "barbershop". A right answer.

export const setup = (chairs) => ({
  chairs,
  came: new Int32Array(new SharedArrayBuffer(4)),
  called: new Int32Array(new SharedArrayBuffer(4)),
  left: new Int32Array(new SharedArrayBuffer(4)),
});

export function customer({ chairs, came, called, left }, getHaircut) {
  let ticket;
  do {
    ticket = Atomics.load(came, 0);
    if (ticket - Atomics.load(left, 0) >= chairs) return false;
  } while (Atomics.compareExchange(came, 0, ticket, ticket + 1) !== ticket);
  while (Atomics.load(called, 0) <= ticket);
  getHaircut();
  Atomics.add(left, 0, 1);
  return true;
}

export function barber({ came, called, left }, cutHair) {
  const ticket = Atomics.load(called, 0);
  while (Atomics.load(came, 0) === ticket);
  Atomics.add(called, 0, 1);
  cutHair();
  while (Atomics.load(left, 0) === ticket);
}
