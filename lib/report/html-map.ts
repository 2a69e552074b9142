import type { LockProfile } from '../sync/profile.js';
import type { PlaceSnapshot } from '../world/snapshot.js';
import type { Cell, MapData, MapExit } from './html-data.js';
import { layOut } from './html-map-layout.js';
import { shortName } from './trace-events.js';

/** More than these can't be read on one screen. */
const MAX_PLACES = 64;
const MAX_EXITS = 4 * MAX_PLACES;

/** Of several exits from one place to another, the first. Every place's first exit comes before any place's second. */
function exitsAmong(places: readonly PlaceSnapshot[]): MapExit[] {
  const positions = new Map(places.map(({ id }, position) => [id, position]));
  return places
    .flatMap(({ exits }, from) => {
      const verbs = new Map<number, string>();
      for (const exit of exits) {
        const to = positions.get(exit.to);
        if (to !== undefined && to !== from && !verbs.has(to)) verbs.set(to, shortName(exit.verb));
      }
      return [...verbs].map(([to, verb], rank) => ({ rank, exit: { from, to, verb } }));
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ exit }) => exit);
}

/** The world's map with the waiting at each chest. Of a large world it has the places where players waited longest. */
export function drawMap(places: readonly PlaceSnapshot[], locks: readonly LockProfile[]): MapData {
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
  const rows = shown.map((place, at) => ({ name: shortName(place.name), ...(cells[at] as Cell), ...figures(place) }));
  return { places: { rows, total: places.length }, exits: { rows: exits, total: allExits.length } };
}
