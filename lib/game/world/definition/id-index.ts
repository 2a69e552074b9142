const COUNTING_NUMBER = /^[1-9]\d*$/;

/**
 * Finds a record's position by its id. Most ids count up from 1, and while they do no table is kept: that of a large
 * world outgrows the processor's cache, and then each look-up takes several times as long.
 */
export class IdIndex {
  #count = 0;
  #table: Map<string, number> | undefined;

  /** Adds the id of the next record. If an earlier record has it, adds nothing and gives that one's position. */
  add(id: string): number | undefined {
    const first = this.get(id);
    if (first !== undefined) return first;
    if (this.#table === undefined && id !== String(this.#count + 1))
      this.#table = new Map(Array.from({ length: this.#count }, (_, index) => [String(index + 1), index]));
    this.#table?.set(id, this.#count);
    this.#count++;
    return undefined;
  }

  get(id: string): number | undefined {
    if (this.#table !== undefined) return this.#table.get(id);
    return COUNTING_NUMBER.test(id) && Number(id) <= this.#count ? Number(id) - 1 : undefined;
  }

  has(id: string): boolean {
    return this.get(id) !== undefined;
  }
}
