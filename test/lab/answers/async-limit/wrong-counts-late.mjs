// Exercise "async-limit". Fails with: trips are under way

export function createBoatHire(boats) {
  const waiting = [];
  let free = boats;
  return async (trip) => {
    if (free === 0) await new Promise((resolve) => waiting.push(resolve));
    free--;
    try {
      return await trip();
    } finally {
      free++;
      waiting.shift()?.();
    }
  };
}
