/*
The barbershop: a barber who sleeps, and customers who will not stand.
Exercise "barbershop". Mark it with: chestlock grade barbershop.mjs

The barber of Clock Square has one chair to cut hair in, and `chairs` more to wait in. With no customer there, he
sleeps. His thread calls barber() once for each haircut, and each customer's thread calls customer().

Write both.
- A customer who finds every waiting chair taken returns false at once. Any other takes one, even if the barber's
  own chair is empty, and waits for him. They then call getHaircut() exactly once, and return true. Whether their
  waiting chair is free during the haircut is up to you.
- barber() waits for a customer, and calls cutHair() exactly once.
- A haircut is one cutHair() and one getHaircut(), which can run at the same time. Both have ended before either part
  of the next haircut begins.
*/
import { Condition, Mutex, Semaphore } from 'chestlock/sync';

// Runs once, and every thread gets what it returns as `shared`. Primitives and shared arrays, such as
// new Int32Array(new SharedArrayBuffer(4)), are really shared. Of anything else each thread has its own copy.
export function setup(chairs) {
  return {};
}

export function customer(shared, getHaircut) {
  getHaircut();
  return true;
}

export function barber(shared, cutHair) {
  cutHair();
}
