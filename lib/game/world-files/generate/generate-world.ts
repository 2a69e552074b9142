import { checkInteger, checkKeys, InputError } from '../../../errors.js';
import { createRandom, type Random } from '../../../random.js';
import type {
  ExitDefinition,
  ItemDefinition,
  PersonDefinition,
  PlaceDefinition,
  WorldDefinition,
} from '../../world/definition/definition.js';
import { LIMITS } from '../../world/memory/limits.js';
import { DIRECTIONS } from '../directions.js';
import { MATERIALS, MOODS, SHOPKEEPERS, SITES, TREASURES, WARES } from './vocabulary.js';

/** What `generateWorld` makes. */
export interface GenerateWorldOptions {
  /** How many places. */
  readonly places: number;
  /** Exits from each place, all to different places, so fewer in a tiny world. With 1 the map is a ring. Default: 3. */
  readonly exits?: number | undefined;
  /** How many items in all. Default: three for each place. */
  readonly items?: number | undefined;
  /** One seed gives one world. Default: 1. */
  readonly seed?: number | undefined;
}

export const DEFAULT_EXITS = 3;
export const DEFAULT_WORLD_SEED = 1;
/** Streams of the seed, so that changing the number of exits changes no chest. */
export const STREAMS = { map: 101, places: 102, items: 103 } as const;

const ITEMS_PER_PLACE = 3;
const PLACES_PER_SHOP = 20;
const MAX_SHOPS = 500;
const MAX_EXITS_IN_ALL = 2_000_000;
/** One item in this many is a tool or a raw material. */
const WARE_INTERVAL = 5;
/** The kinds of places in turn, so that even three places have all of them. */
const KIND_CYCLE = ['town', 'forest', 'mine', 'town', 'town'] as const;

/**
 * Makes a world in which every place can be reached from every other, with treasure, forests, mines and shops.
 *
 * @example
 * const world = generateWorld({ places: 100, seed: 7 });
 * await simulate({ world, players: [{ name: 'Ada', strategy: 'greedy' }] });
 */
export function generateWorld(options: GenerateWorldOptions): WorldDefinition {
  checkKeys('the options of generateWorld', options, ['places', 'exits', 'items', 'seed']);
  const { exits = DEFAULT_EXITS, seed = DEFAULT_WORLD_SEED } = options;
  const placeCount = checkCount('places', options.places, 1);
  const itemCount = checkCount('items', options.items ?? placeCount * ITEMS_PER_PLACE, 0);
  const ids = Array.from({ length: placeCount }, (_, index) => String(index + 1));
  const map = dealExits(ids, exits, seed);
  const random = createRandom(seed, STREAMS.places);
  const firstMood = random.int(MOODS.length);
  return {
    places: ids.map((id, index) => makePlace(id, index, firstMood, map[index] as ExitDefinition[])),
    items: makeItems(itemCount, ids, createRandom(seed, STREAMS.items)),
    puzzles: [],
    people: makeShopkeepers(ids, random),
    synonyms: {},
  };
}

/** The same world on a new map, dealt as `generateWorld` deals one. Puzzles open nothing there, as their exits are gone. */
export function withExits(definition: WorldDefinition, exits: number, seed: number): WorldDefinition {
  const { places, puzzles } = definition;
  const map = dealExits(
    places.map(({ id }) => id),
    exits,
    seed,
  );
  return {
    ...definition,
    places: places.map((place, index) => ({ ...place, exits: map[index] as ExitDefinition[] })),
    ...(puzzles && { puzzles: puzzles.map(({ opens: _, ...puzzle }) => puzzle) }),
  };
}

/** Throws unless `seed` can seed a world. */
export function checkSeed(seed: unknown): number {
  return checkInteger('seed', seed, Number.MIN_SAFE_INTEGER);
}

function checkCount(name: 'places' | 'items', value: unknown, min: number): number {
  const count = checkInteger(name, value, min);
  if (count > LIMITS[name]) throw new InputError('ERR_LIMIT', `${count} ${name} is over the limit of ${LIMITS[name]}`);
  return count;
}

/** Each place's first exit leads to the next place, and that ring joins them all. The others lead anywhere else. */
function dealExits(ids: readonly string[], wanted: number, seed: number): ExitDefinition[][] {
  const count = Math.min(checkInteger('exits', wanted, 1), ids.length - 1);
  if (count * ids.length > MAX_EXITS_IN_ALL) {
    throw new InputError(
      'ERR_LIMIT',
      `${count} exits from each of ${ids.length} places is over the limit of ${MAX_EXITS_IN_ALL} in all`,
    );
  }
  const random = createRandom(checkSeed(seed), STREAMS.map);
  const verbs = Array.from({ length: count }, (_, at) => DIRECTIONS[at] ?? `PATH${at + 1}`);
  // How far ahead an exit leads. A partial shuffle of all but the first draws different ones in constant time each.
  const steps = Int32Array.from({ length: ids.length - 1 }, (_, at) => at + 1);
  return ids.map((_, index) =>
    verbs.map((verb, at) => {
      const drawn = at === 0 ? 0 : at + random.int(steps.length - at);
      const step = steps[drawn] as number;
      steps[drawn] = steps[at] as number;
      steps[at] = step;
      return { verb, to: ids[(index + step) % ids.length] as string };
    }),
  );
}

function cycle<T>(choices: readonly T[], index: number): T {
  return choices[index % choices.length] as T;
}

/** Names stay apart by a number once their `distinct` forms are used up. */
function numbered(name: string, index: number, distinct: number, separator: string): string {
  return index < distinct ? name : `${name}${separator}${Math.floor(index / distinct) + 1}`;
}

function makePlace(id: string, index: number, firstMood: number, exits: ExitDefinition[]): PlaceDefinition {
  const kind = cycle(KIND_CYCLE, index);
  const [site, description] = cycle(SITES[kind], index);
  const name = `${cycle(MOODS, firstMood + index)} ${site}`;
  return { id, name: numbered(name, index, MOODS.length * SITES[kind].length, ' '), description, kind, exits };
}

function makeItems(count: number, ids: readonly string[], random: Random): ItemDefinition[] {
  const treasures = MATERIALS.flatMap(([material, factor]) =>
    TREASURES.map(([thing, value]) => ({ name: `${material} ${thing}`, value: value * factor })),
  );
  return Array.from({ length: count }, (_, index) => {
    const id = String(index + 1);
    const place = random.pick(ids) as string;
    if ((index + 1) % WARE_INTERVAL === 0) {
      const [name, kind] = cycle(WARES, Math.floor(index / WARE_INTERVAL));
      return { id, name, kind, place };
    }
    const { name, value } = cycle(treasures, random.int(treasures.length));
    return { id, name, value, place };
  });
}

/** Shops stand in towns, evenly spread. */
function makeShopkeepers(ids: readonly string[], random: Random): PersonDefinition[] {
  const count = Math.min(Math.max(Math.round(ids.length / PLACES_PER_SHOP), 1), MAX_SHOPS);
  const first = random.int(SHOPKEEPERS.length);
  return Array.from({ length: count }, (_, index) => {
    const near = Math.floor((index * ids.length) / count);
    return {
      name: numbered(cycle(SHOPKEEPERS, first + index), index, SHOPKEEPERS.length, ''),
      kind: 'shopkeeper',
      place: ids[near - (near % KIND_CYCLE.length)] as string,
    };
  });
}
