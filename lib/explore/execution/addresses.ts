// One space of addresses names all that a step can touch. It fits 31 bits, so that hashes and `Int32Array`s hold it.
//
//   from 0            the shared memory of the state
//   from MADE_MEMORY  the buffers that threads make, in an equal share for each thread
//   from PORTS        a word for each virtual port

/** The address of a step that touches nothing shared. */
export const NOWHERE = -2;

export const MAX_STATE_BYTES = 2 ** 28;
const MADE_MEMORY = 2 * MAX_STATE_BYTES;
export const PORTS = 2 ** 31 - 2 ** 20;
export const PORT_BYTES = 4;

/** How many bytes of shared memory each thread can make in one schedule. */
export function madeBytesEach(threads: number): number {
  return Math.floor((PORTS - MADE_MEMORY) / threads / 2 ** 20) * 2 ** 20;
}

/** The address of the first buffer that a thread makes. */
export function madeMemoryOf(thread: number, threads: number): number {
  return MADE_MEMORY + thread * madeBytesEach(threads);
}

export function addressOfPort(port: number): number {
  return PORTS + port * PORT_BYTES;
}

export function portAt(address: number): number {
  return (address - PORTS) / PORT_BYTES;
}
