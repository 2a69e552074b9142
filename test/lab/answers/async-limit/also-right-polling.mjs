// Exercise "async-limit". A right answer.

export function createBoatHire(boats) {
  let out = 0;
  return async (trip) => {
    while (out === boats) await new Promise((resolve) => setTimeout(resolve, 10));
    out++;
    return trip().finally(() => out--);
  };
}
