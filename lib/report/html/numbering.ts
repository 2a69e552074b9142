/** Gives each key the next position when it is first asked for, so that the page lists only what it refers to. */
export class Numbering<Key> {
  readonly #positions = new Map<Key, number>();

  positionOf(key: Key): number {
    if (!this.#positions.has(key)) this.#positions.set(key, this.#positions.size);
    return this.#positions.get(key) as number;
  }

  /** In order of their positions. */
  get keys(): Key[] {
    return [...this.#positions.keys()];
  }
}

/** A lock goes by its id. A chest whose lock nobody took has none, and goes by the id of its place. */
export type LockNumbering = Numbering<number | string>;
