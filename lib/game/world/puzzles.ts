import type { Engine } from './engine.js';
import { holdersOf } from './memory/holders.js';
import { NONE, PlaceWord, PuzzleWord } from './memory/layout.js';
import { itemsOf, moveItem } from './memory/lists.js';
import { type Outcome, refuse } from './memory/refusal.js';
import type { Store } from './memory/store.js';
import type { Item } from './views.js';

/** The fixed part of a puzzle that no rule needs to search, kept as JSON. */
export interface PuzzleDetails {
  readonly id: string;
  readonly description: string;
  readonly answers: readonly string[];
  readonly attempts: number;
  readonly hint?: string | undefined;
}

export function detailsOf({ texts }: Engine, puzzle: number): PuzzleDetails {
  return JSON.parse(texts.field(puzzle + PuzzleWord.details));
}

/** The unsolved puzzles of a place. */
export function puzzlesAt(store: Store, place: number): number[] {
  const puzzles: number[] = [];
  let puzzle = store.read(place + PlaceWord.firstPuzzle);
  for (; puzzle !== NONE; puzzle = store.read(puzzle + PuzzleWord.next)) {
    if (store.read(puzzle + PuzzleWord.solved) === 0) puzzles.push(puzzle);
  }
  return puzzles;
}

/** Every puzzle of the world, by its id. */
export function puzzlesById(engine: Engine): Map<string, number> {
  return new Map(holdersOf(engine.store).puzzles.map((puzzle) => [detailsOf(engine, puzzle).id, puzzle]));
}

/** Marks a puzzle solved for everyone and gives its reward to `person`, as one command. Only the first solver succeeds. */
export function solvePuzzle({ store, views }: Engine, puzzle: number, person: number): Outcome<{ rewards: Item[] }> {
  return store.atomically(() => {
    store.lockHolder(puzzle);
    store.lockHolder(person);
    if (store.read(puzzle + PuzzleWord.solved) === 1) return refuse('somebody else has solved it');
    const rewards = views.items(puzzle);
    store.write(puzzle + PuzzleWord.solved, 1);
    for (const item of itemsOf(store, puzzle)) moveItem(store, item, puzzle, person);
    return { ok: true, rewards };
  });
}
