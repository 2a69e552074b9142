// Exercise "async-limit". A right answer.

export function createBoatHire(boats) {
  const waiting = [];
  let free = boats;
  return async (trip) => {
    if (free > 0) free--;
    else await new Promise((resolve) => waiting.push(resolve));
    try {
      return await trip();
    } finally {
      if (waiting.length > 0) waiting.shift()();
      else free++;
    }
  };
}
