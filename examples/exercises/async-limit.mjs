/*
An async limit: no more trips than boats.
Exercise "async-limit". Mark it with: chestlock grade async-limit.mjs

The boatwright hires out `boats` rowing boats. A customer brings trip(), an async function that needs a boat from when
it is called until its promise settles. There is only one thread here, but a customer can come at any moment, even
between two microtasks.

Write createBoatHire(). It returns hire(trip), which gives a promise.
- hire() calls trip() exactly once, and settles as the trip does, with its result or its error.
- No more than `boats` trips are under way at once.
- All the boats can be out at once, and one that comes back goes out again without waiting for the others.
- A trip that fails gives its boat back too.

Keep your variables inside createBoatHire(), which is called afresh for each schedule.
*/

export function createBoatHire(boats) {
  return async function hire(trip) {
    return trip();
  };
}
