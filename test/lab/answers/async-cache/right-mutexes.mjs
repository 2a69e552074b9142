// Exercise "async-cache". A right answer.
import { Mutex } from 'chestlock/sync';

export function createPriceBoard(askMarket) {
  const entries = {};
  return (item) => {
    entries[item] ??= { lock: new Mutex() };
    const entry = entries[item];
    return entry.lock.withLockAsync(async () => (entry.price ??= await askMarket(item)));
  };
}
