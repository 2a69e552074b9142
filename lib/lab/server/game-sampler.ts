// Turns glances at a running game into the page's frames. A hold or a wait lasts from the first glance that sees it to
// the last, so one that falls between two glances is missed.
import type { GameGlancer, LockGlance } from '../../game/internal.js';
import type { Frame, LiveLock, LiveSpan, LockUser } from '../protocol.js';

/** More can't be told apart on one screen. */
export const MOST_PLAYERS = 32;
export const WINDOW_MS = 15_000;
const MOST_LOCKS = 32;

type GrowingSpan = LiveSpan & { endMs: number };

export class GameSampler {
  readonly #glancer: GameGlancer;
  readonly #names: readonly string[];
  /** What the last glance saw, by player, move, kind and lock. */
  #open = new Map<string, GrowingSpan>();
  readonly #untold = new Set<LiveSpan>();
  #history: LiveSpan[] = [];
  #locks: LiveLock[] = [];
  #spansMade = 0;
  #nowMs = 0;

  constructor(glancer: GameGlancer, names: readonly string[]) {
    this.#glancer = glancer;
    this.#names = names;
  }

  sample(nowMs: number): void {
    const { locks, moving } = this.#glancer.glance();
    const before = this.#open;
    this.#open = new Map();
    this.#nowMs = nowMs;
    this.#locks = locks.map((lock) => {
      const name = this.#glancer.nameOfLock(lock.key);
      const see = (player: number, kind: LiveSpan['kind']): LockUser => {
        const key = `${player} ${moving.get(player)} ${kind} ${lock.key}`;
        const span = before.get(key) ?? this.#begin(player, kind, lock, name);
        span.endMs = nowMs;
        this.#open.set(key, span);
        if (player < MOST_PLAYERS) this.#untold.add(span);
        return { player, name: this.#names[player] as string, forMs: nowMs - span.startMs };
      };
      const holder = lock.holder === undefined ? undefined : see(lock.holder, 'hold');
      const queue = lock.waiters.map((player) => see(player, 'wait')).sort((a, b) => b.forMs - a.forMs);
      return { key: lock.key, name, place: lock.place, holder, queue };
    });
  }

  /** The last sample, with the spans that no earlier frame has had as they are now. */
  nextFrame(isOver: boolean): Frame {
    const spans = [...this.#untold];
    this.#untold.clear();
    this.#history = this.#history.filter(({ endMs }) => endMs >= this.#nowMs - WINDOW_MS);
    return { ...this.wholeFrame(isOver), spans };
  }

  /** The same with all of the timeline's spans, for a new tab. */
  wholeFrame(isOver: boolean): Frame {
    const glancer = this.#glancer;
    const players = this.#names.slice(0, MOST_PLAYERS).map((_, index) => {
      const player = glancer.player(index);
      return { ...player, placeName: glancer.nameOfPlace(player.place) };
    });
    const key = glancer.terminalKey;
    const idle = { key, name: glancer.nameOfLock(key), place: undefined, holder: undefined, queue: [] };
    const others = this.#locks.filter((lock) => lock.key !== key).sort((a, b) => b.queue.length - a.queue.length);
    const locks = [this.#locks.find((lock) => lock.key === key) ?? idle, ...others.slice(0, MOST_LOCKS)];
    return { nowMs: this.#nowMs, isOver, players, locks, spans: this.#history };
  }

  #begin(player: number, kind: LiveSpan['kind'], { key }: LockGlance, lock: string): GrowingSpan {
    const isTerminal = key === this.#glancer.terminalKey;
    const span = { id: ++this.#spansMade, player, kind, lock, isTerminal, startMs: this.#nowMs, endMs: this.#nowMs };
    if (player < MOST_PLAYERS) this.#history.push(span);
    return span;
  }
}
