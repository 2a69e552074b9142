// Exercise "trade". Fails with: nothing reached
import { Mutex } from 'chestlock/sync';

export const setup = () => ({ market: new Mutex() });

export function trade({ market }, _buyer, _seller, canAfford, settle) {
  market.withLock(() => canAfford() && settle());
}
