// Exercise "harbour-dues". Fails with: nothing reached
import { Mutex } from 'chestlock/sync';

export const setup = () => ({ lock: new Mutex() });

export const pay = ({ lock }, _chest, putCoinsIn) => lock.withLock(putCoinsIn);
