// Exercise "async-limit". Fails with: nothing reached

export function createBoatHire(boats) {
  const trips = new Set();
  return async (trip) => {
    while (trips.size >= boats) await Promise.all(trips);
    const result = trip();
    const back = result.catch(() => {}).then(() => trips.delete(back));
    trips.add(back);
    return result;
  };
}
