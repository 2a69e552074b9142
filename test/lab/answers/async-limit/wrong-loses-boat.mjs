// Exercise "async-limit". Fails with: no thread can go on

export function createBoatHire(boats) {
  const waiting = [];
  let free = boats;
  return async (trip) => {
    if (free > 0) free--;
    else await new Promise((resolve) => waiting.push(resolve));
    const result = await trip();
    if (waiting.length > 0) waiting.shift()();
    else free++;
    return result;
  };
}
