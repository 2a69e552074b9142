// Which exit a person may take. Where a place has keys, the caller holds the person's lock and then commits, since
// looking for a key may take the registry lock. A puzzle is only ever solved, so its state is read without a lock.
import { ANY_VERB, FORCED } from './definition/definition.js';
import type { Engine } from './engine.js';
import { ExitWord, NONE, OUTSIDE, PersonWord, PlaceWord, PuzzleWord } from './memory/layout.js';
import { lastNamed } from './memory/lists.js';
import { type Outcome, refuse } from './memory/refusal.js';
import type { Store } from './memory/store.js';
import { puzzlesAt } from './puzzles.js';
import type { Exit } from './views.js';

/** The records of a place's exits. */
export function exitsOf(store: Store, place: number): number[] {
  const first = store.read(place + PlaceWord.firstExit);
  return Array.from({ length: store.read(place + PlaceWord.exitCount) }, (_, index) => first + index * ExitWord.size);
}

/** Whether `exit` is the record of one of a place's exits. */
export function isExitOf(store: Store, place: number, exit: number): boolean {
  const offset = exit - store.read(place + PlaceWord.firstExit);
  return offset >= 0 && offset < store.read(place + PlaceWord.exitCount) * ExitWord.size;
}

/** The records of all the exits that the world was built with. */
export function allExits({ layout }: Store): number[] {
  return Array.from({ length: layout.capacity.exits }, (_, index) => layout.exits + index * ExitWord.size);
}

/** The names of the items that some exit needs. */
export function keyNames({ store, texts }: Engine): Set<string> {
  const locked = allExits(store).filter((exit) => store.read(exit + ExitWord.key) !== NONE);
  return new Set(locked.map((exit) => texts.field(exit + ExitWord.keyName)));
}

function isShut(store: Store, place: number, exit: number): boolean {
  const verb = store.read(exit + ExitWord.verb);
  return puzzlesAt(store, place).some((puzzle) => store.read(puzzle + PuzzleWord.opens) === verb);
}

function isUsable(store: Store, person: number, place: number, exit: number): boolean {
  const needsKey = store.read(exit + ExitWord.key) !== NONE;
  if (needsKey && lastNamed(store, person, store.read(exit + ExitWord.keyName)) === NONE) return false;
  return !isShut(store, place, exit);
}

function exitsWithVerb({ store, texts }: Engine, place: number, verb: string): number[] {
  const text = texts.find(verb);
  return exitsOf(store, place).filter((exit) => store.read(exit + ExitWord.verb) === text);
}

/** The first usable exit with this upper-case verb, or with `*` if the place doesn't know the verb. */
export function chooseExit(engine: Engine, person: number, place: number, verb: string): Outcome<{ exit: number }> {
  const { store } = engine;
  const named = verb === FORCED ? [] : exitsWithVerb(engine, place, verb);
  const candidates = named.length > 0 ? named : exitsWithVerb(engine, place, ANY_VERB);
  const exit = candidates.find((each) => isUsable(store, person, place, each));
  if (exit !== undefined) return { ok: true, exit };
  if (candidates[0] === undefined) return refuse(`there is no way ${verb} from here`);
  return refuse(
    `the way ${verb} is ${isShut(store, place, candidates[0]) ? 'shut until a puzzle is solved' : 'locked'}`,
  );
}

/** For each verb, the exit that it would take this person through. */
export function usableExits({ store, views }: Engine, person: number, place: number): Exit[] {
  const verbs = new Set([FORCED]);
  return views.exits(place).filter((exit) => {
    if (verbs.has(exit.verb) || !isUsable(store, person, place, views.exitAddress(exit))) return false;
    verbs.add(exit.verb);
    return true;
  });
}

/**
 * The places that a person passes on entering `place`: itself, then wherever FORCED exits lead. The last is where they
 * come to rest, which may be `OUTSIDE`. A cycle of forced exits stops before it would repeat.
 */
export function forcedRoute(engine: Engine, person: number, place: number): number[] {
  const { store } = engine;
  const route = new Set([place]);
  for (let at = place; at !== OUTSIDE && store.read(at + PlaceWord.hasForcedExits) === 1; ) {
    const exit = exitsWithVerb(engine, at, FORCED).find((each) => isUsable(store, person, at, each));
    if (exit === undefined) break;
    at = store.read(exit + ExitWord.to);
    if (route.has(at)) break;
    route.add(at);
  }
  return [...route];
}

/** Puts a person, whose lock is held, in a place. */
export function movePerson({ store, rules }: Engine, person: number, place: number): void {
  if (rules.isShop(store.read(person + PersonWord.kind))) store.noteShopMove();
  store.write(person + PersonWord.place, place);
}
