/*
Philosophers: four diners share four forks.
Exercise "philosophers". Mark it with: chestlock grade philosophers.mjs

Four sit down to supper at the Patient Lobster, in seats numbered from 0. There is one fork between each pair of
neighbours, and it takes two to eat a lobster: seat s needs forks s and (s + 1) % seats.

Write dine(), which each diner's thread calls whenever they are hungry.
- It calls eat() exactly once.
- Two neighbours never eat at once.
- Diners who sit opposite each other can eat at the same time.
- However their reaching for forks is timed, everybody eats in the end.
*/
import { Condition, Mutex, Semaphore } from 'chestlock/sync';

// Runs once, and every thread gets what it returns as `shared`. Primitives and shared arrays, such as
// new Int32Array(new SharedArrayBuffer(4)), are really shared. Of anything else each thread has its own copy.
export function setup(seats) {
  return {};
}

export function dine(shared, seat, eat) {
  eat();
}
