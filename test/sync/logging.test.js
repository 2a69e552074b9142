import { inspect } from 'node:util';
import { Barrier, Channel, Condition, Mutex, RwLock, Semaphore } from 'chestlock/sync';
import { expect, test } from 'vitest';

const name = 'vault';

test.each([
  ['Mutex', new Mutex({ name })],
  ['RwLock', new RwLock({ name })],
  ['RwLock', new RwLock({ name }).read],
  ['Semaphore', new Semaphore({ name, permits: 1 })],
  ['Condition', new Condition({ name })],
  ['Barrier', new Barrier({ name, parties: 2 })],
  ['Channel', new Channel({ name, capacity: 1 })],
])('a %s is logged as its kind and name, without the memory that it lives in', (kind, primitive) => {
  expect(inspect({ primitive })).toBe(`{ primitive: ${kind} { name: 'vault' } }`);
  expect(JSON.stringify(primitive)).toBe(`{"kind":"${kind}","name":"vault"}`);
});
