import { asyncCache } from './async-cache.js';
import { asyncLimit } from './async-limit.js';
import { barbershop } from './barbershop.js';
import { barrier } from './barrier.js';
import { boundedBuffer } from './bounded-buffer.js';
import { casLock } from './cas-lock.js';
import type { AnyChecks } from './checks.js';
import { harbourDues } from './harbour-dues.js';
import { once } from './once.js';
import { philosophers } from './philosophers.js';
import { readingRoom } from './reading-room.js';
import { recovery } from './recovery.js';
import { rendezvous } from './rendezvous.js';
import { trade } from './trade.js';

/** Each exercise's checks by its name, in teaching order. */
export const CHECKS: Readonly<Record<string, AnyChecks>> = {
  'harbour-dues': harbourDues,
  trade,
  rendezvous,
  'cas-lock': casLock,
  once,
  philosophers,
  'bounded-buffer': boundedBuffer,
  'reading-room': readingRoom,
  barrier,
  barbershop,
  recovery,
  'async-cache': asyncCache,
  'async-limit': asyncLimit,
};
