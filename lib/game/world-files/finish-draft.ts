import { describeValue, type FileLocation } from '../../errors.js';
import { checkDefinition } from '../world/definition/check-definition.js';
import { END_OF_GAME, PLAYER_OWNER, type WorldDefinition } from '../world/definition/definition.js';
import { itemFinder } from '../world/definition/item-finder.js';
import { noteOrigin } from '../world/definition/origins.js';
import { misspeltDirection } from './directions.js';
import type { Draft, DraftExit, DraftItem, Located } from './draft.js';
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

  for (const place of draft.places)
    place.record.exits = records(place.exits.filter((exit) => resolveExit(draft, exit, findItem)));
  warnOfUnreachable(draft);
  for (const { record: person, at } of draft.people) {
    const place = draft.findId(person.place);
    if (place === undefined) throw badFile(at, `${describeValue(person.name)} is in ${missingRoom(person.place)}`);
    person.place = place;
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

/** Only the engine can tell that a kind is unknown. It stops at the first record of it, so this notes where that is. */
export function noteKinds(definition: WorldDefinition, draft: Draft): void {
  for (const list of ['places', 'items', 'people'] as const) {
    const noted = new Set<string | undefined>();
    definition[list]?.forEach((record, index) => {
      if (!noted.has(record.kind)) noteOrigin(record, draft[list][index]?.at as FileLocation);
      noted.add(record.kind);
    });
  }
}

const missingRoom = (id: string): string => `room ${describeValue(id)}, which does not exist`;

/** Returns whether the exit leads anywhere. */
function resolveExit(draft: Draft, { record: exit, at }: Located<DraftExit>, findItem: FindItem): boolean {
  const target = exit.to === END_OF_GAME ? undefined : draft.findId(exit.to);
  if (target === undefined && exit.to.toUpperCase() !== END_OF_GAME) {
    if (exit.to !== WALL)
      draft.warn(at, `the exit ${describeValue(exit.verb)} leads to ${missingRoom(exit.to)}; it is left out`);
    return false;
  }
  if (exit.key !== undefined && findItem(exit.key) === undefined) {
    draft.warn(at, `the key ${describeValue(exit.key)} names no item, so this exit can never be used`);
  }
  const meant = misspeltDirection(exit.verb);
  if (meant) draft.warn(at, `the exit ${describeValue(exit.verb)} is no direction; did you mean ${meant}?`);
  exit.to = target ?? END_OF_GAME;
  return true;
}

function warnOfUnreachable(draft: Draft): void {
  // The end of the game reaches nothing new, and nor does the first room.
  const indexOf = ({ to }: DraftExit): number => (to === END_OF_GAME ? 0 : (draft.findIndex(to) as number));
  const neighbours = draft.places.map(({ record }) => record.exits?.map(indexOf));
  const isReached = new Uint8Array(neighbours.length).fill(1, 0, 1);
  const queue = [0];
  for (const from of queue) {
    for (const to of neighbours[from] ?? []) {
      if (!isReached[to]) queue.push(to);
      isReached[to] = 1;
    }
  }
  for (const [index, { record, at }] of draft.places.entries()) {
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
      const fault = puzzle.place === undefined ? 'has no room' : `is in ${missingRoom(puzzle.place)}`;
      warn(`${fault}, so it is never asked`);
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
  const owners = new Map(names.map((name) => [name.toLowerCase(), name]));
  for (const name of names) owners.set(name, name);
  for (const { record: item, at } of draft.items) {
    const { place, owner } = item;
    const foundPlace = place === undefined ? undefined : draft.findId(place);
    const foundOwner = owner === undefined ? undefined : (owners.get(owner) ?? owners.get(owner.toLowerCase()));
    let cause: string;
    if (rewards.has(item)) {
      if (place === undefined && owner === undefined) continue;
      cause = 'is a reward, so its puzzle holds it; its room or owner is ignored';
    } else if (foundPlace !== undefined || foundOwner !== undefined) {
      item[foundPlace === undefined ? 'owner' : 'place'] = foundPlace ?? foundOwner;
      continue;
    } else if (owner !== undefined) cause = `belongs to ${describeValue(owner)}, who does not exist; the seed deals it`;
    else cause = `${place === undefined ? 'has no room' : `is in ${missingRoom(place)}`}; the seed deals it`;
    draft.warn(at, `the item ${describeValue(item.name)} ${cause}`);
    if (place !== undefined) delete item.place;
    if (owner !== undefined) delete item.owner;
  }
}
