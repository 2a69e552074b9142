// Exercise "recovery". A right answer.
import { Mutex } from 'chestlock/sync';

export const setup = () => ({
  lock: new Mutex(),
  plan: new Int32Array(new SharedArrayBuffer(16)),
  isPlanned: new Int32Array(new SharedArrayBuffer(4)),
});

function finish({ plan, isPlanned }, chests) {
  if (!isPlanned[0]) return;
  chests[plan[0]] = plan[1];
  chests[plan[2]] = plan[3];
  isPlanned[0] = 0;
}

export function move(shared, chests, from, to, coins) {
  shared.lock.lock({ recover: () => finish(shared, chests) });
  shared.plan.set([from, chests[from] - coins, to, chests[to] + coins]);
  shared.isPlanned[0] = 1;
  finish(shared, chests);
  shared.lock.unlock();
}

export function audit(shared, chests, count) {
  shared.lock.withLock(count, { recover: () => finish(shared, chests) });
}
