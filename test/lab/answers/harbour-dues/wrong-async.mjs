// Exercise "harbour-dues". Fails with: pay() must not be async
import { Mutex } from 'chestlock/sync';

export const setup = (chests) => ({ locks: Array.from({ length: chests }, () => new Mutex()) });

export const pay = ({ locks }, chest, putCoinsIn) => locks[chest].withLockAsync(putCoinsIn);
