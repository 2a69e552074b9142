/** Buffers kept for later games. More than this go to the collector. */
const MOST_SPARES = 8;

/**
 * Shared buffers for reuse. One that is dropped is freed only after every thread that saw it has collected garbage,
 * which its size does nothing to bring about, so a run of games would otherwise pile them up.
 */
export class SpareMemory {
  #spares: SharedArrayBuffer[] = [];

  /** A buffer of at least this size. It may hold anything. */
  take(bytes: number): SharedArrayBuffer {
    const index = this.#spares.findIndex((spare) => spare.byteLength >= bytes);
    // Sizes are rounded up to a power of two, so that ever larger games leave few behind. Untouched pages are free.
    return (index >= 0 && this.#spares.splice(index, 1)[0]) || new SharedArrayBuffer(2 ** Math.ceil(Math.log2(bytes)));
  }

  /** Takes a buffer back. No thread may use it any more. */
  give(buffer: SharedArrayBuffer): void {
    this.#spares = [...this.#spares, buffer].sort((a, b) => a.byteLength - b.byteLength).slice(-MOST_SPARES);
  }

  clear(): void {
    this.#spares = [];
  }
}
