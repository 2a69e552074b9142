import { type FileLocation, locate, WorldFileError } from '../errors.js';
import type {
  ExitDefinition,
  ItemDefinition,
  PersonDefinition,
  PlaceDefinition,
  PuzzleDefinition,
} from '../world/definition.js';
import { LIMITS } from '../world/limits.js';
import { isNumber } from './tokens.js';

/** Something in a world's files that was left out, assumed or is likely a mistake. */
export interface WorldWarning {
  /** The path of the file. */
  readonly file: string;
  /** Counted from 1. Absent if the whole file is meant. */
  readonly line?: number;
  /** Starts with the file and the line. */
  readonly message: string;
}

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };
export type DraftItem = Writable<ItemDefinition>;
export type DraftPuzzle = Writable<PuzzleDefinition>;

/** A record and where it was read. */
export interface Located<T> {
  readonly record: T;
  readonly at: FileLocation;
}

/** A place, whose exits each keep their own line until they are checked. */
export interface DraftPlace extends Located<Writable<PlaceDefinition>> {
  exits: Located<Writable<ExitDefinition>>[];
  /** Its position among the places. */
  readonly index: number;
}

/** Places by a field in lower case. It holds `undefined` where several have the same. */
type LooseIndex = Map<string | undefined, DraftPlace | undefined>;

/** Past this many warnings for one file, the rest are only counted. */
const MAX_WARNINGS_PER_FILE = 100;

/** What the readers have found so far. References are as written: `finishDraft` resolves them. */
export class Draft {
  readonly places: DraftPlace[] = [];
  readonly items: Located<DraftItem>[] = [];
  readonly puzzles: Located<DraftPuzzle>[] = [];
  readonly people: Located<Writable<PersonDefinition>>[] = [];
  readonly synonyms = new Map<string, string>();
  /** Items that the rooms file puts in a place, by id or name. */
  readonly placings: Located<{ item: string; place: string }>[] = [];
  /** How the rooms file is laid out, which bears on how its companions are read. */
  layout: 'native' | 'stanford' | 'other' = 'other';
  /** Items from a list that has no rooms, and whose chests the loader's seed deals. */
  readonly toDeal: DraftItem[] = [];
  readonly #placesById = new Map<string, DraftPlace>();
  #looseIndexes: [LooseIndex, LooseIndex] | undefined;
  readonly #warnings: WorldWarning[] = [];
  readonly #warningCounts = new Map<string, number>();

  addPlace(record: Writable<PlaceDefinition>, at: FileLocation): DraftPlace {
    const place = { record, at, exits: [], index: this.places.length };
    const first = this.#placesById.get(record.id);
    if (first !== undefined) {
      const cause = `duplicate room id ${JSON.stringify(record.id)}, first used on line ${first.at.line}`;
      throw new WorldFileError('ERR_INVALID_WORLD', at, cause);
    }
    checkLimit('places', this.places.push(place), at);
    this.#placesById.set(record.id, place);
    return place;
  }

  addItem(record: DraftItem, at: FileLocation): void {
    checkLimit('items', this.items.push({ record, at }), at);
  }

  addPerson(record: PersonDefinition, at: FileLocation): void {
    checkLimit('people', this.people.push({ record, at }), at);
  }

  /** The place with this id, or else the only one with it as id or name in any letter case. Call it once all are added. */
  findPlace(id: string): DraftPlace | undefined {
    // Most ids count up from 1, and in a large world going by position is much quicker than hashing.
    const counted = this.places[Number(id) - 1];
    const exact = counted?.record.id === id ? counted : this.#placesById.get(id);
    if (exact !== undefined || isNumber(id)) return exact;
    this.#looseIndexes ??= [indexLoosely(this.places, 'id'), indexLoosely(this.places, 'name')];
    const [byId, byName] = this.#looseIndexes;
    return byId.get(id.toLowerCase()) ?? byName.get(id.toLowerCase());
  }

  warn(at: FileLocation, cause: string): void {
    const count = (this.#warningCounts.get(at.file) ?? 0) + 1;
    this.#warningCounts.set(at.file, count);
    if (count <= MAX_WARNINGS_PER_FILE) this.#warnings.push(toWarning(at, cause));
  }

  get warnings(): WorldWarning[] {
    const rest = [...this.#warningCounts]
      .filter(([, count]) => count > MAX_WARNINGS_PER_FILE)
      .map(([file, count]) => toWarning({ file }, `and ${count - MAX_WARNINGS_PER_FILE} more warnings`));
    return [...this.#warnings, ...rest];
  }
}

function indexLoosely(places: readonly DraftPlace[], field: 'id' | 'name'): LooseIndex {
  const index: LooseIndex = new Map();
  for (const place of places) {
    const key = place.record[field]?.toLowerCase();
    index.set(key, index.has(key) ? undefined : place);
  }
  return index;
}

function toWarning(at: FileLocation, cause: string): WorldWarning {
  return { file: at.file, ...(at.line !== undefined && { line: at.line }), message: locate(at, cause) };
}

function checkLimit(name: 'places' | 'items' | 'people', count: number, at: FileLocation): void {
  if (count > LIMITS[name]) throw new WorldFileError('ERR_LIMIT', at, `over the limit of ${LIMITS[name]} ${name}`);
}
