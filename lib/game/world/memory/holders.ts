import { Header, personAt, placeAt, puzzleAt } from './layout.js';
import type { Store } from './store.js';

/** The addresses of everything that has a list of items. */
export function holdersOf(store: Store): { places: number[]; people: number[]; puzzles: number[] } {
  const { layout } = store;
  const each = (length: number, at: typeof placeAt): number[] =>
    Array.from({ length }, (_, index) => at(layout, index));
  return {
    places: each(store.readPublished(Header.places), placeAt),
    people: each(store.readPublished(Header.people), personAt),
    puzzles: each(layout.capacity.puzzles, puzzleAt),
  };
}
