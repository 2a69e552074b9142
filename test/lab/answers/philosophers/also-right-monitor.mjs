// Exercise "philosophers". A right answer.
import { Condition, Mutex } from 'chestlock/sync';

export const setup = (seats) => ({
  table: new Mutex(),
  changed: new Condition(),
  isEating: new Int32Array(new SharedArrayBuffer(4 * seats)),
});

export function dine({ table, changed, isEating }, seat, eat) {
  table.withLock(() => {
    while (isEating[(seat + 1) % 4] || isEating[(seat + 3) % 4]) changed.wait(table);
    isEating[seat] = 1;
  });
  eat();
  table.withLock(() => (isEating[seat] = 0));
  changed.notifyAll();
}
