// A long game's progress line, with the hottest locks. The main thread only reads, so players do nothing for it.
import type { Settings } from '../../game/index.js';
import type { RunningGame } from '../../game/internal.js';
import { isHuman, registryLock, separateLocks } from '../../game/internal.js';
import { startProgress } from '../progress.js';

const LOOK_MS = 50;
/** In a larger world each sample goes on where the last one stopped. */
const LOCKS_A_LOOK = 4096;
/** A lock's heat is a decaying count of the samples that found it busy. This share of it is left after each sample. */
const COOLING = 0.9;
/** A lock that was seen held only once is below this, and is not named. */
const HOT = 1.5;
const COLD = 0.1;
const LOCKS_NAMED = 2;

/** Finds the locks that have lately been seen held or waited for most often. */
export class HeatMap {
  readonly #locks: { heatOf(index: number): number };
  readonly #count: number;
  readonly #heat = new Map<number, number>();
  #next = 0;

  constructor(locks: { heatOf(index: number): number }, count: number) {
    this.#locks = locks;
    this.#count = count;
  }

  /** Samples the locks that still have heat and the next share of the rest, and gives the hot ones, hottest first. */
  look(): number[] {
    for (let left = Math.min(this.#count, LOCKS_A_LOOK); left > 0; left--) {
      if (this.#locks.heatOf(this.#next) > 0 && !this.#heat.has(this.#next)) this.#heat.set(this.#next, 0);
      this.#next = (this.#next + 1) % this.#count;
    }
    for (const [index, before] of this.#heat) {
      const heat = before * COOLING + this.#locks.heatOf(index);
      if (heat < COLD) this.#heat.delete(index);
      else this.#heat.set(index, heat);
    }
    const hot = [...this.#heat].filter(([, heat]) => heat >= HOT);
    return hot.sort(([, a], [, b]) => b - a).map(([index]) => index);
  }
}

/** Calls `before` ahead of each write to a stream, until the returned function is called. */
function interceptWrites(stream: NodeJS.WriteStream, before: (text: string) => void): () => void {
  const { write } = stream;
  stream.write = (...operands: unknown[]): boolean => {
    before(String(operands[0]));
    return Reflect.apply(write, stream, operands);
  };
  return () => {
    stream.write = write;
  };
}

/** Shows progress on a terminal, unless humans or narration have it, until the returned function is called. */
export function showProgress(game: RunningGame, { players, moves, narrate }: Settings): () => void {
  const { stdout, stderr } = process;
  if (!stderr.isTTY || narrate || players.some(isHuman)) return () => {};
  const progress = startProgress('moves', {
    isTTY: true,
    get columns() {
      return stderr.columns;
    },
    write: stderr.write.bind(stderr),
  });
  // A strategy can print or ask at any time. A line left open is a prompt, and progress would wipe it out.
  const makeWay = (text: string): void => (text === '' || text.endsWith('\n') ? progress.clear() : progress.stop());
  const restorers = [stdout, stderr].map((stream) => interceptWrites(stream, makeWay));

  const locks = separateLocks(game);
  const heatMap = locks && new HeatMap(locks, registryLock(game.handle.world.layout) + 1);
  const timer = setInterval(() => {
    const done = players.reduce((sum, _, player) => sum + game.board.movesOf(player), 0);
    const hottest = heatMap?.look().slice(0, LOCKS_NAMED) ?? [];
    const names = hottest.map((index) => game.locks.nameOf(index)).join(', ');
    progress.update(done, players.length * moves, names ? `moves, hottest: ${names}` : 'moves');
  }, LOOK_MS).unref();
  return () => {
    clearInterval(timer);
    progress.stop();
    for (const restore of restorers) restore();
  };
}
