import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Owns threads, processes and folders, and ends them together. */
export class Scope {
  readonly #endings: (() => unknown)[] = [];
  readonly #made = new Map<string, unknown>();

  defer(end: () => unknown): void {
    this.#endings.push(end);
  }

  /** Makes a thing the first time that `key` is asked for. */
  once<Thing>(key: string, make: () => Thing): Thing {
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key) as Thing;
  }

  async temporaryFolder(): Promise<string> {
    const folder = await mkdtemp(join(tmpdir(), 'chestlock-bench-'));
    this.defer(() => rm(folder, { recursive: true, force: true }));
    return folder;
  }

  /** Runs `work` with a scope that ends when it does. */
  static async around<Result>(work: (scope: Scope) => Promise<Result>): Promise<Result> {
    const scope = new Scope();
    try {
      return await work(scope);
    } finally {
      await Promise.all(scope.#endings.map((end) => end()));
    }
  }
}
