// Exercise "recovery". Fails with: the chests hold
import { Mutex } from 'chestlock/sync';

export const setup = (chestCount) => ({
  lock: new Mutex(),
  note: new Int32Array(new SharedArrayBuffer(4 * chestCount)),
  isValid: new Int32Array(new SharedArrayBuffer(4)),
});

function withChests({ lock, note, isValid }, chests, work) {
  const recover = () => {
    if (!isValid[0]) return;
    isValid[0] = 0;
    chests.set(note);
  };
  lock.withLock(work, { recover });
}

export function move(shared, chests, from, to, coins) {
  withChests(shared, chests, () => {
    shared.note.set(chests);
    shared.isValid[0] = 1;
    chests[from] -= coins;
    chests[to] += coins;
    shared.isValid[0] = 0;
  });
}

export const audit = withChests;
