import type { PlaceDefinition, PlaceSnapshot } from '../../game/index.js';
import type { LockProfile } from '../../sync/index.js';
import { shortName } from '../trace/events.js';
import type { Cell, MapData, MapExit, MapLayout } from './data.js';
import { COMPASS, layOut } from './map-layout.js';
import type { LockNumbering } from './numbering.js';

/** More than these can't be read on one screen. */
const MAX_PLACES = 64;
const MAX_EXITS = 4 * MAX_PLACES;

/**
 * Of several exits from one place to another, the first with a compass direction, or else the first. Every place's first
 * exit comes before any place's second.
 */
function exitsAmong(places: readonly Pick<PlaceSnapshot, 'id' | 'exits'>[]): MapExit[] {
  const positions = new Map(places.map(({ id }, position) => [id, position]));
  return places
    .flatMap(({ exits }, from) => {
      const verbs = new Map<number, string>();
      for (const exit of exits.toSorted((a, b) => Number(COMPASS.has(b.verb)) - Number(COMPASS.has(a.verb)))) {
        const to = positions.get(exit.to);
        if (to !== undefined && to !== from && !verbs.has(to)) verbs.set(to, shortName(exit.verb));
      }
      return [...verbs].map(([to, verb], rank) => ({ rank, exit: { from, to, verb, heading: COMPASS.get(verb) } }));
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ exit }) => exit);
}

/** The indexes of all places of a small world, or else of those that are the fewest exits from the first. */
function nearStart(places: readonly PlaceDefinition[]): number[] {
  if (places.length <= MAX_PLACES) return [...places.keys()];
  const indexes = new Map(places.map(({ id }, index) => [id, index]));
  const near = new Set([0]);
  for (const index of near) {
    for (const { to } of places[index]?.exits ?? []) if (near.size < MAX_PLACES) near.add(indexes.get(to) ?? 0);
  }
  return [...near];
}

/** A map of as many places as can be read, around the one where play starts. */
export function layOutMap(all: readonly PlaceDefinition[]): MapLayout {
  const places = nearStart(all).map((index) => {
    const { id, name = id, exits = [] } = all[index] as PlaceDefinition;
    return { index, id, name, exits };
  });
  const exits = exitsAmong(places).slice(0, MAX_EXITS);
  const cells = layOut(places.length, exits);
  return {
    places: places.map(({ index, name }, at) => ({ index, name: shortName(name), ...(cells[at] as Cell) })),
    exits,
  };
}

/** The world's map with the waiting at each chest. Of a large world it has the places where players waited longest. */
export function drawMap(
  places: readonly PlaceSnapshot[],
  locks: readonly LockProfile[],
  numbering: LockNumbering,
): MapData {
  const chests = new Map(locks.map((lock) => [lock.place, lock]));
  const figures = ({ id }: PlaceSnapshot): Pick<LockProfile, 'waitMs' | 'acquisitions' | 'contended'> => {
    const { waitMs = 0, acquisitions = 0, contended = 0 } = chests.get(id) ?? {};
    return { waitMs, acquisitions, contended };
  };
  const hottest = new Set(
    places
      .map((place) => ({ place, ...figures(place) }))
      .sort((a, b) => b.waitMs - a.waitMs || b.acquisitions - a.acquisitions)
      .slice(0, MAX_PLACES)
      .map(({ place }) => place),
  );
  const shown = places.filter((place) => hottest.has(place));
  const allExits = exitsAmong(shown);
  const exits = allExits.slice(0, MAX_EXITS);
  const cells = layOut(shown.length, exits);
  const rows = shown.map((place, at) => ({
    name: shortName(place.name),
    lock: numbering.positionOf(chests.get(place.id)?.id ?? place.id),
    ...(cells[at] as Cell),
    ...figures(place),
  }));
  return { places: { rows, total: places.length }, exits: { rows: exits, total: allExits.length } };
}
