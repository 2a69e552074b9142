// Exercise "async-limit". A right answer.

export function createBoatHire(boats) {
  const trips = new Set();
  return async (trip) => {
    while (trips.size >= boats) await Promise.race(trips);
    const result = trip();
    const back = result.catch(() => {}).then(() => trips.delete(back));
    trips.add(back);
    return result;
  };
}
