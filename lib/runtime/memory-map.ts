/** No element is wider, so none straddles two buffers' addresses or loses its alignment. */
const ALIGNMENT = 8;

/** How many addresses a buffer takes. */
export function addressesFor({ byteLength }: SharedArrayBuffer): number {
  return Math.ceil(byteLength / ALIGNMENT) * ALIGNMENT;
}

/**
 * Gives every byte of some shared buffers one address. A buffer is a different object in each thread, so threads
 * agree on addresses by listing the same buffers in the same order.
 */
export class MemoryMap {
  readonly #starts = new WeakMap<ArrayBufferLike, number>();
  readonly #regions: { readonly start: number; readonly bytes: Uint8Array }[] = [];
  /** The objects for the buffers that `place` has added. */
  readonly #placed: SharedArrayBuffer[] = [];
  #end = 0;
  /** How many regions were given to the constructor. */
  readonly #lasting: number;

  constructor(buffers: readonly SharedArrayBuffer[]) {
    for (const buffer of buffers) this.add(buffer);
    this.#lasting = this.#regions.length;
  }

  /** One more than the highest address. */
  get end(): number {
    return this.#end;
  }

  /** Gives `buffer` the next free addresses, and returns the first. */
  add(buffer: SharedArrayBuffer): number {
    const start = this.#end;
    this.place(buffer, start);
    this.#end += addressesFor(buffer);
    return start;
  }

  /** Gives `buffer` addresses that the caller has chosen, above `end`. */
  place(buffer: SharedArrayBuffer, start: number): void {
    this.#list(buffer, start);
    this.#regions.push({ start, bytes: new Uint8Array(buffer) });
  }

  /** Forgets every buffer but those that the constructor was given. */
  forgetPlaced(): void {
    if (this.#regions.length === this.#lasting) return;
    for (const buffer of this.#placed.splice(0)) this.#starts.delete(buffer);
    this.#regions.length = this.#lasting;
  }

  /** The address of the first byte of a listed buffer. */
  startOf(buffer: ArrayBufferLike): number | undefined {
    return this.#starts.get(buffer);
  }

  /**
   * As `startOf`, but also recognizes another object for the memory of a listed buffer, such as cloning makes. It tells
   * by changing a byte for a moment, so no other thread may be running.
   */
  probe(buffer: SharedArrayBuffer): number | undefined {
    const known = this.#starts.get(buffer);
    if (known !== undefined || buffer.byteLength === 0) return known;
    const probed = new Uint8Array(buffer);
    const first = probed[0] as number;
    const twin = this.#regions.find(({ bytes }) => {
      if (bytes.length !== probed.length || bytes[0] !== first) return false;
      probed[0] = first ^ 1;
      const follows = bytes[0] !== first;
      probed[0] = first;
      return follows;
    });
    if (twin) this.#list(buffer, twin.start);
    return twin?.start;
  }

  /** The `size` bytes at `address`, four at most, as a little-endian 32-bit word. `undefined` if no buffer has them. */
  peek(address: number, size: number): number | undefined {
    const region = this.#regions.find(({ start, bytes }) => start <= address && address < start + bytes.length);
    if (!region) return undefined;
    let word = 0;
    for (let byte = 0; byte < size; byte++)
      word |= (region.bytes[address - region.start + byte] as number) << (8 * byte);
    return word;
  }

  #list(buffer: SharedArrayBuffer, start: number): void {
    this.#starts.set(buffer, start);
    if (start > this.#end) this.#placed.push(buffer);
  }
}
