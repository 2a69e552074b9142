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

/** How many calls of one line have put off their start by a microtask. */
interface Deferred {
  count: number;
}

/** By line. Entries at 0 stay for a while, since adding and deleting a key would double what a call costs. */
const deferredByLine = new Map<unknown, Deferred>();
const SPARE_ENTRIES = 64;
let deferredInAll = 0;

function addDeferred(id: unknown): Deferred {
  if (deferredByLine.size > 2 * deferredInAll + SPARE_ENTRIES) {
    for (const [line, { count }] of deferredByLine) if (count === 0) deferredByLine.delete(line);
  }
  const deferred = { count: 0 };
  deferredByLine.set(id, deferred);
  return deferred;
}

export function forgetLines(): () => void {
  return setAside(lastPlaces);
}

/** One thread's async tasks that wait for one thing, in order. Only the first of them watches shared memory. */
export class TaskLine {
  readonly #id: unknown;
  #deferred: Deferred | undefined;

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
    if (!wishes && (deferredInAll === 0 || !deferredByLine.get(this.#id)?.count)) return false;
    this.#deferred = deferredByLine.get(this.#id) ?? addDeferred(this.#id);
    this.#deferred.count++;
    deferredInAll++;
    return true;
  }

  resume(): void {
    (this.#deferred as Deferred).count--;
    deferredInAll--;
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
