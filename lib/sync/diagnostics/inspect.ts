// Reads a primitive's state from outside, for a tool that has stopped all its threads.
import { type Handle, openHandle } from '../core/handle.js';
import { OWNER, STATE } from '../core/mutex-words.js';
import { Barrier, type BarrierHandle } from '../primitives/barrier.js';
import { Channel, type ChannelHandle } from '../primitives/channel.js';
import { ReaderSlots } from '../primitives/reader-slots.js';
import type { RwLockHandle } from '../primitives/rw-lock.js';
import { Semaphore, type SemaphoreHandle } from '../primitives/semaphore.js';

/** Threads are given by the ids in lock words. */
export interface PrimitiveState {
  /** The thread that holds a mutex, or that keeps others out of an RwLock. */
  readonly owner?: number;
  readonly readers?: readonly number[];
  /** A semaphore's free permits, a channel's messages, or the threads that have arrived at a barrier. */
  readonly count?: number;
}

export function inspectPrimitive(handle: Handle<string>): PrimitiveState {
  const { kind } = handle;
  if (kind === 'Semaphore') return { count: Semaphore.from(handle as SemaphoreHandle).permits };
  if (kind === 'Channel') return { count: Channel.from(handle as ChannelHandle).length };
  if (kind === 'Barrier') return { count: Barrier.from(handle as BarrierHandle).waiting };
  if (kind !== 'Mutex' && kind !== 'RwLock') return {};
  // An RwLock begins with a mutex, its gate.
  const site = openHandle(kind, handle);
  const owner = (site.words[site.at + STATE] as number) & OWNER;
  const owned = owner === 0 ? {} : { owner };
  if (kind === 'Mutex') return owned;
  return { ...owned, readers: new ReaderSlots(site, (handle as RwLockHandle).maxReaders).listReaders(false) };
}
