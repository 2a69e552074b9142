import { describeValue, type FileLocation } from '../errors.js';
import { checkDefinition } from '../world/check-definition.js';
import { END_OF_GAME, type ExitDefinition, PLAYER_OWNER, type WorldDefinition } from '../world/definition.js';
import { itemFinder } from '../world/item-finder.js';
import { noteOrigin } from '../world/origins.js';
import type { Draft, DraftItem, DraftPlace, Located } from './draft.js';
import { badFile } from './source-file.js';

/** A destination that says, in any layout, that there is no way. */
const WALL = '-1';

type FindItem = (word: string) => DraftItem | undefined;

/** Resolves a draft's references, warns of those that lead nowhere, and gives the checked definition. */
export function finishDraft(draft: Draft): WorldDefinition {
  const records = <T>(list: readonly Located<T>[]): T[] => list.map(({ record }) => record);
  const items = records(draft.items);
  const findIndex = itemFinder({ items });
  const findItem: FindItem = (word) => items[findIndex(word) ?? -1];

  const neighbours = draft.places.map((place) => resolveExits(draft, place, findItem));
  warnOfUnreachable(draft, neighbours);
  for (const { record: person, at } of draft.people) {
    const place = draft.findPlace(person.place);
    if (place === undefined) throw badFile(at, `${describeValue(person.name)} is in ${missingRoom(person.place)}`);
    person.place = place.record.id;
  }
  applyPlacings(draft, findItem);
  resolveItems(draft, resolvePuzzles(draft, findItem));

  const definition = {
    places: records(draft.places),
    items,
    puzzles: records(draft.puzzles),
    people: records(draft.people),
    synonyms: Object.fromEntries(draft.synonyms),
  };
  try {
    return checkDefinition(definition);
  } catch {
    // Noting a million origins takes a while, so it waits until there is a fault to locate.
    for (const list of [draft.places, draft.items, draft.puzzles, draft.people]) {
      for (const { record, at } of list) noteOrigin(record, at);
    }
    return checkDefinition(definition);
  }
}

/** Notes where the records that name a kind were read, since only the engine can tell that a kind is unknown. */
export function noteKinds(definition: WorldDefinition, draft: Draft): void {
  for (const list of ['places', 'items', 'people'] as const) {
    definition[list]?.forEach((record, index) => {
      if (record.kind !== undefined) noteOrigin(record, draft[list][index]?.at as FileLocation);
    });
  }
}

function missingRoom(id: string): string {
  return `room ${describeValue(id)}, which does not exist`;
}

/** Returns the indexes of the places that the exits lead to. */
function resolveExits(draft: Draft, place: DraftPlace, findItem: FindItem): number[] {
  const exits: ExitDefinition[] = [];
  const neighbours: number[] = [];
  for (const { record: exit, at } of place.exits) {
    const target = exit.to === END_OF_GAME ? undefined : draft.findPlace(exit.to);
    if (target === undefined && exit.to.toUpperCase() !== END_OF_GAME) {
      if (exit.to !== WALL)
        draft.warn(at, `the exit ${describeValue(exit.verb)} leads to ${missingRoom(exit.to)}; it is left out`);
      continue;
    }
    if (exit.key !== undefined && findItem(exit.key) === undefined) {
      draft.warn(at, `the key ${describeValue(exit.key)} names no item, so this exit can never be used`);
    }
    exit.to = target?.record.id ?? END_OF_GAME;
    exits.push(exit);
    if (target !== undefined) neighbours.push(target.index);
  }
  place.record.exits = exits;
  return neighbours;
}

function warnOfUnreachable(draft: Draft, neighbours: readonly (readonly number[])[]): void {
  const isReached = new Uint8Array(neighbours.length).fill(1, 0, 1);
  const queue = [0];
  for (const from of queue) {
    for (const to of neighbours[from] ?? []) {
      if (!isReached[to]) queue.push(to);
      isReached[to] = 1;
    }
  }
  for (const { record, at, index } of draft.places) {
    if (!isReached[index]) draft.warn(at, `room ${describeValue(record.id)} cannot be reached from the first room`);
  }
}

/** A rooms file's number means an item's id, even if another item has that number as its name. */
function applyPlacings(draft: Draft, findItem: FindItem): void {
  if (draft.placings.length === 0) return;
  const byId = new Map(draft.items.map(({ record }) => [record.id, record]));
  for (const { record: placing, at } of draft.placings) {
    const item = byId.get(placing.item) ?? findItem(placing.item);
    const shown = describeValue(placing.item);
    if (item === undefined) {
      if (placing.item !== '0') draft.warn(at, `this room lists ${shown}, which names no item; it is left out`);
    } else if (item.owner !== undefined || (item.place ?? placing.place) !== placing.place) {
      draft.warn(at, `this room lists item ${shown}, which is already somewhere else, and stays there`);
    } else item.place = placing.place;
  }
}

/** Returns the items that are rewards. */
function resolvePuzzles(draft: Draft, findItem: FindItem): Set<DraftItem> {
  const rewards = new Set<DraftItem>();
  for (const { record: puzzle, at } of draft.puzzles) {
    const warn = (cause: string): void => draft.warn(at, `the puzzle ${describeValue(puzzle.name)} ${cause}`);
    const place = puzzle.place === undefined ? undefined : draft.findPlace(puzzle.place)?.record;
    if (place === undefined) {
      warn(
        `${puzzle.place === undefined ? 'has no room' : `is in ${missingRoom(puzzle.place)}`}, so it is never asked`,
      );
      delete puzzle.place;
    } else {
      puzzle.place = place.id;
      if (puzzle.opens !== undefined && !place.exits?.some(({ verb }) => verb === puzzle.opens)) {
        warn(`opens ${describeValue(puzzle.opens)}, which is no exit of its room; it opens nothing`);
        delete puzzle.opens;
      }
    }
    if (puzzle.reward === undefined) continue;
    const reward = findItem(puzzle.reward);
    if (reward === undefined) {
      warn(`gives ${describeValue(puzzle.reward)}, which names no item; it gives nothing`);
      delete puzzle.reward;
    } else rewards.add(reward);
  }
  return rewards;
}

function resolveItems(draft: Draft, rewards: ReadonlySet<DraftItem>): void {
  const names = [...draft.people.map(({ record }) => record.name), PLAYER_OWNER];
  const owners = new Map([
    ...names.map((name) => [name.toLowerCase(), name] as const),
    ...names.map((name) => [name, name] as const),
  ]);
  for (const { record: item, at } of draft.items) {
    const { place, owner } = item;
    const foundPlace = place === undefined ? undefined : draft.findPlace(place)?.record.id;
    const foundOwner = owner === undefined ? undefined : (owners.get(owner) ?? owners.get(owner.toLowerCase()));
    let cause: string;
    if (rewards.has(item)) {
      if (place === undefined && owner === undefined) continue;
      cause = 'is a reward, so its puzzle holds it; its room or owner is ignored';
    } else if (foundPlace !== undefined) {
      item.place = foundPlace;
      continue;
    } else if (foundOwner !== undefined) {
      item.owner = foundOwner;
      continue;
    } else if (owner !== undefined) cause = `belongs to ${describeValue(owner)}, who does not exist; the seed deals it`;
    else cause = `${place === undefined ? 'has no room' : `is in ${missingRoom(place)}`}; the seed deals it`;
    draft.warn(at, `the item ${describeValue(item.name)} ${cause}`);
    if (place !== undefined) delete item.place;
    if (owner !== undefined) delete item.owner;
  }
}
