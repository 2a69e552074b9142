/** A world as plain data: what every file reader yields, and what you can write yourself as an object or as JSON. */
export interface WorldDefinition {
  /** The version of this shape. Absent means 1. */
  readonly format?: 1;
  /** Play starts in the first place. */
  readonly places: readonly PlaceDefinition[];
  readonly items?: readonly ItemDefinition[];
  readonly puzzles?: readonly PuzzleDefinition[];
  readonly people?: readonly PersonDefinition[];
  /** Words of the adventure, in upper case, each with the word that it stands for. */
  readonly synonyms?: Readonly<Record<string, string>>;
}

/** A place, with a chest. */
export interface PlaceDefinition {
  readonly id: string;
  /** Default: the id. */
  readonly name?: string;
  readonly description?: string;
  /** A place kind of the rules. Default: `town`. */
  readonly kind?: string;
  /** Verbs may repeat: the first exit that can be used is taken. */
  readonly exits?: readonly ExitDefinition[];
}

/** A way out of a place. */
export interface ExitDefinition {
  /** Any word, in upper case. `FORCED` moves a player on at once, and `*` matches any other word. */
  readonly verb: string;
  /** The id of a place, or `EXIT`, which ends an adventure. */
  readonly to: string;
  /** The item that must be carried, by name, alias or id, in any letter case. */
  readonly key?: string;
}

/** An item. One with no `place` and no `owner` is dealt to a place by the seed, unless it is a puzzle's reward. */
export interface ItemDefinition {
  /** Default: its position in the list, from 1. */
  readonly id?: string;
  readonly name: string;
  readonly description?: string;
  /** A whole number. Default: its kind's value, else 10. */
  readonly value?: number;
  /** An item kind of the rules. */
  readonly kind?: string;
  readonly aliases?: readonly string[];
  /** The id of the place whose chest holds it. */
  readonly place?: string;
  /** The name of the person who holds it, or `PLAYER`: an adventurer starts with it, and else the first place does. */
  readonly owner?: string;
}

/** A question that is asked on entering a place. */
export interface PuzzleDefinition {
  /** Default: its position in the list, from 1. */
  readonly id?: string;
  readonly name: string;
  /** The question. */
  readonly description?: string;
  /** The id of its place. Without one it is never asked. */
  readonly place?: string;
  readonly answers: readonly string[];
  /** Default: 3. */
  readonly attempts?: number;
  readonly hint?: string;
  /** The item that the puzzle holds until it is solved, by name, alias or id. */
  readonly reward?: string;
  /** A verb of its place, whose exits are shut until it is solved. */
  readonly opens?: string;
}

/** Somebody who lives in the world, such as a shopkeeper. */
export interface PersonDefinition {
  readonly name: string;
  readonly description?: string;
  /** A person kind of the rules. Default: `traveller`. */
  readonly kind?: string;
  /** The id of the place where they start. */
  readonly place: string;
}

/** The destination that ends an adventure. */
export const END_OF_GAME = 'EXIT';
/** The verb of an exit that is taken without being asked for. */
export const FORCED = 'FORCED';
/** The verb of an exit that matches any word that its place doesn't otherwise know. */
export const ANY_VERB = '*';
/** The owner of the items that an adventurer starts with. */
export const PLAYER_OWNER = 'PLAYER';

export const DEFAULT_ITEM_VALUE = 10;
export const DEFAULT_ATTEMPTS = 3;
