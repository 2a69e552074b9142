import { type FileLocation, locate, WorldFileError } from '../../errors.js';
import type * as World from '../world/definition/definition.js';
import { IdIndex } from '../world/definition/id-index.js';
import { LIMITS } from '../world/memory/limits.js';
import { badFile } from './source-file.js';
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
export type DraftExit = Writable<World.ExitDefinition>;
export type DraftItem = Writable<World.ItemDefinition>;

/** A record and where it was read. */
export interface Located<T> {
  readonly record: T;
  readonly at: FileLocation;
}

/** A place, whose exits each keep their own line until they are checked. */
export interface DraftPlace extends Located<Writable<World.PlaceDefinition>> {
  exits: Located<DraftExit>[];
}

/** A copy without the keys that hold `undefined`. */
export function compact<T extends object>(record: T): T {
  const result: Partial<T> = {};
  for (const key in record) if (record[key] !== undefined) result[key] = record[key];
  return result as T;
}

/** Past this many warnings for one file, the rest are only counted. */
const MAX_WARNINGS_PER_FILE = 100;

/** What the readers have found so far. References are as written: `finishDraft` resolves them. */
export class Draft {
  readonly places: DraftPlace[] = [];
  readonly items: Located<DraftItem>[] = [];
  readonly puzzles: Located<Writable<World.PuzzleDefinition>>[] = [];
  readonly people: Located<Writable<World.PersonDefinition>>[] = [];
  readonly synonyms = new Map<string, string>();
  /** Items that the rooms file puts in a place, by id or name. */
  readonly placings: Located<{ item: string; place: string }>[] = [];
  /** How the rooms file is laid out, which bears on how its companions are read. */
  layout: 'native' | 'stanford' | 'other' = 'other';
  /** What the user should know, though nothing is wrong. */
  readonly notes: WorldWarning[] = [];
  #ids = new IdIndex();
  #looseIndexes: Map<string | undefined, number | undefined>[] | undefined;
  readonly #warnings: WorldWarning[] = [];
  readonly #warningCounts = new Map<string, number>();

  addPlace(record: Writable<World.PlaceDefinition>, at: FileLocation): DraftPlace {
    const place = { record, at, exits: [] };
    const first = this.places[this.#ids.add(record.id) ?? -1];
    if (first) throw badFile(at, `duplicate room id ${JSON.stringify(record.id)}, first used on line ${first.at.line}`);
    checkLimit('places', this.places.push(place), at);
    return place;
  }

  /** Leaves out a room 0 that only stands for "no room", and the exits that lead to it. */
  dropPlaceholder(zero: DraftPlace): void {
    this.warn(zero.at, 'room 0 has no exit, and 0 stands for "no exit" here; it is left out');
    this.places.splice(this.places.indexOf(zero), 1);
    this.#ids = new IdIndex();
    this.#looseIndexes = undefined;
    for (const place of this.places) {
      this.#ids.add(place.record.id);
      place.exits = place.exits.filter(({ record }) => record.to !== '0');
    }
  }

  /** Adds a record without the keys that hold `undefined`. */
  add<List extends 'items' | 'puzzles' | 'people'>(
    list: List,
    record: Draft[List][0]['record'],
    at: FileLocation,
  ): void {
    const count = (this[list] as Located<object>[]).push({ record: compact(record), at });
    if (list !== 'puzzles') checkLimit(list, count, at);
  }

  /**
   * The position of the place with this id, or else of the only one with it as id or name in any letter case. Call it
   * once all are added.
   */
  findIndex(id: string): number | undefined {
    const exact = this.#ids.get(id);
    if (exact !== undefined || isNumber(id)) return exact;
    this.#looseIndexes ??= (['id', 'name'] as const).map((field) => {
      const index = new Map<string | undefined, number | undefined>();
      for (const [position, { record }] of this.places.entries()) {
        const key = record[field]?.toLowerCase();
        index.set(key, index.has(key) ? undefined : position);
      }
      return index;
    });
    return this.#looseIndexes.map((index) => index.get(id.toLowerCase())).find((found) => found !== undefined);
  }

  findPlace(id: string): DraftPlace | undefined {
    return this.places[this.findIndex(id) ?? -1];
  }

  /** The id of the place that `findPlace` finds. An exact one spares a look at the place, and so a cache miss. */
  findId(id: string): string | undefined {
    return this.#ids.has(id) ? id : this.findPlace(id)?.record.id;
  }

  warn(at: FileLocation, cause: string): void {
    const count = (this.#warningCounts.get(at.file) ?? 0) + 1;
    this.#warningCounts.set(at.file, count);
    if (count <= MAX_WARNINGS_PER_FILE) this.#warnings.push(toWarning(at, cause));
  }

  note(at: FileLocation, text: string): void {
    this.notes.push(toWarning(at, text));
  }

  get warnings(): WorldWarning[] {
    const rest = [...this.#warningCounts]
      .filter(([, count]) => count > MAX_WARNINGS_PER_FILE)
      .map(([file, count]) => toWarning({ file }, `and ${count - MAX_WARNINGS_PER_FILE} more warnings`));
    return [...this.#warnings, ...rest];
  }
}

function toWarning(at: FileLocation, cause: string): WorldWarning {
  return { file: at.file, ...(at.line !== undefined && { line: at.line }), message: locate(at, cause) };
}

function checkLimit(name: 'places' | 'items' | 'people', count: number, at: FileLocation): void {
  if (count > LIMITS[name]) throw new WorldFileError('ERR_LIMIT', at, `over the limit of ${LIMITS[name]} ${name}`);
}
