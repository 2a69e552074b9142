import { setAside } from './set-aside.js';

/** A task's place in a line. */
export interface Place {
  readonly wake: () => void;
  /** One object for all the places of a line. */
  readonly shared: { note: number | undefined };
  ahead: Place | undefined;
  behind: Place | undefined;
}

/** The last place of each line that has one. */
const lastPlaces = new Map<unknown, Place>();

/** For each line that has any, how many calls have put off their start by a microtask. */
const deferredCalls = new Map<unknown, number>();

export function forgetLines(): () => void {
  return setAside(lastPlaces);
}

/** One thread's async tasks that wait for one thing, in order. Only the first of them watches shared memory. */
export class TaskLine {
  readonly #id: unknown;

  /** Lines with the same `id` are one line. Build it on `site.id`, so that all objects for a primitive share it. */
  constructor(id?: string) {
    this.#id = id ?? this;
  }

  get isEmpty(): boolean {
    return lastPlaces.size === 0 || !lastPlaces.has(this.#id);
  }

  /** A number that a task in the line leaves for those behind it. It is forgotten once the line is empty. */
  get note(): number | undefined {
    return lastPlaces.get(this.#id)?.shared.note;
  }

  set note(note: number | undefined) {
    const last = lastPlaces.get(this.#id);
    if (last) last.shared.note = note;
  }

  /**
   * Whether a call must put off its start by a microtask, and then call `resume`: because it `wishes` to, or to stay
   * behind one that has.
   */
  defers(wishes: boolean): boolean {
    const ahead = deferredCalls.size === 0 ? 0 : (deferredCalls.get(this.#id) ?? 0);
    if (!wishes && ahead === 0) return false;
    deferredCalls.set(this.#id, ahead + 1);
    return true;
  }

  resume(): void {
    const left = (deferredCalls.get(this.#id) as number) - 1;
    if (left > 0) deferredCalls.set(this.#id, left);
    else deferredCalls.delete(this.#id);
  }

  join(wake: () => void): Place {
    const ahead = lastPlaces.get(this.#id);
    const place: Place = { wake, shared: ahead?.shared ?? { note: undefined }, ahead, behind: undefined };
    if (ahead) ahead.behind = place;
    lastPlaces.set(this.#id, place);
    return place;
  }

  leave({ ahead, behind }: Place): void {
    if (ahead) ahead.behind = behind;
    if (behind) behind.ahead = ahead;
    else if (ahead) lastPlaces.set(this.#id, ahead);
    else lastPlaces.delete(this.#id);
    if (!ahead) behind?.wake();
  }
}
