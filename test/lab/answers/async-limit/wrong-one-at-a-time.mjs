// Exercise "async-limit". Fails with: nothing reached

export function createBoatHire() {
  let queue = Promise.resolve();
  return (trip) => {
    const result = queue.then(trip);
    queue = result.catch(() => {});
    return result;
  };
}
