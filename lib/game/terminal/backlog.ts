// Lines that wait for the terminal, so that their players need not. A human holds the terminal for as long as they
// think. Robots leave their lines here and play on, and whoever holds the terminal moves the lines to it.
import { Mutex, type MutexHandle } from '../../sync/index.js';
import { RING_BYTES, Ring, type RingHandle } from './ring.js';

export interface BacklogHandle {
  readonly lock: MutexHandle;
  readonly ring: RingHandle;
}

export class Backlog {
  /** Guards writing. The terminal's lock guards reading. */
  readonly #lock: Mutex;
  readonly #ring: Ring;

  static create(): BacklogHandle {
    return {
      lock: new Mutex({ name: "the terminal's backlog", backend: 'atomics' }).handle,
      ring: { buffer: new SharedArrayBuffer(RING_BYTES), byteOffset: 0 },
    };
  }

  constructor({ lock, ring }: BacklogHandle) {
    // A write appears whole or not at all, so a dead writer leaves nothing to repair.
    this.#lock = Mutex.from(lock, { recover: () => {} });
    this.#ring = new Ring(ring);
  }

  get hasLines(): boolean {
    return !this.#ring.isEmpty;
  }

  /** Appends whole lines. False if there is no room for them. */
  add(bytes: Uint8Array): boolean {
    return this.#lock.withLock(() => {
      const hasRoom = this.#ring.hasRoomFor(bytes.length);
      if (hasRoom) this.#ring.write(bytes);
      return hasRoom;
    });
  }

  /** For the holder of the terminal. */
  moveTo(terminal: Ring): void {
    terminal.write(this.#ring.read());
  }
}
