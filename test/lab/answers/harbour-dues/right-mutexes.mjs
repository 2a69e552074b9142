// Exercise "harbour-dues". A right answer.
import { Mutex } from 'chestlock/sync';

export const setup = (chests) => ({ locks: Array.from({ length: chests }, () => new Mutex()) });

export const pay = ({ locks }, chest, putCoinsIn) => locks[chest].withLock(putCoinsIn);
