import { describeValue, InputError } from '../../../errors.js';
import { LIMITS } from '../memory/limits.js';
import { checkReferences } from './check-references.js';
import type { WorldDefinition } from './definition.js';
import { invalidRecord } from './origins.js';

/** A fault of shape. Its path grows on the way out, so that a sound world pays nothing for paths. */
class Fault {
  path = '';
  record: object | undefined;
  constructor(readonly cause: string) {}
}

/** Returns a value in its normal form, the very same value if it already is, or throws a `Fault`. */
type Check = (value: unknown) => unknown;

function refuse(expected: string, value: unknown): never {
  throw new Fault(
    value === undefined ? `is missing: give ${expected}` : `must be ${expected}, not ${describeValue(value)}`,
  );
}

function within(error: unknown, step: string, record?: object): unknown {
  if (error instanceof Fault) {
    error.path = step + error.path;
    error.record ??= record;
  }
  return error;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

const text: Check = (value) => (typeof value === 'string' ? value : refuse('a string', value));
const filled: Check = (value) =>
  typeof value === 'string' && value.trim() !== '' ? value : refuse('a string that is not blank', value);
const textOrNumber: Check = (value) => (Number.isFinite(value) ? String(value) : filled(value));
const word: Check = (value) => {
  if (typeof value !== 'string' || !/^\S+$/.test(value)) refuse('one word', value);
  return value.toUpperCase();
};

function whole(min: number, max: number): Check {
  return (value) =>
    Number.isInteger(value) && (value as number) >= min && (value as number) <= max
      ? value
      : refuse(`a whole number from ${min} to ${max}`, value);
}

function listOf(check: Check, { atLeastOne = false } = {}): Check {
  return (value) => {
    if (!Array.isArray(value)) refuse('an array', value);
    if (atLeastOne && value.length === 0) throw new Fault('must not be empty');
    let result = value;
    for (let index = 0; index < value.length; index++) {
      try {
        const checked = check(value[index]);
        if (checked === value[index]) continue;
        if (result === value) result = value.slice();
        result[index] = checked;
      } catch (error) {
        throw within(error, `[${index}]`);
      }
    }
    return result;
  };
}

function recordOf(required: Record<string, Check>, optional: Record<string, Check>): Check {
  const requiredKeys = Object.keys(required);
  const checks = new Map(Object.entries({ ...required, ...optional }));
  const known = [...checks.keys()].join(', ');
  return (value) => {
    if (!isRecord(value)) refuse('an object', value);
    let result = value;
    let key = '';
    try {
      for (key in value) {
        const check = checks.get(key);
        if (check === undefined) throw new Fault(`is an unknown key; known are ${known}`);
        const field = value[key];
        const checked = field === undefined ? field : check(field);
        if (checked !== field) result = { ...result, [key]: checked };
      }
      for (key of requiredKeys) if (value[key] === undefined) required[key]?.(undefined);
    } catch (error) {
      throw within(error, `.${key}`, value);
    }
    return result;
  };
}

const synonyms: Check = (value) => {
  if (!isRecord(value) || value instanceof Map) refuse('an object of words', value);
  const words = new Map<unknown, unknown>();
  let changed = false;
  for (const [from, to] of Object.entries(value)) {
    try {
      const [key, meaning] = [word(from), (filled(to) as string).toUpperCase()];
      if (words.has(key)) throw new Fault('is given twice, in different letter case');
      words.set(key, meaning);
      changed ||= key !== from || meaning !== to;
    } catch (error) {
      throw within(error, `[${describeValue(from)}]`);
    }
  }
  return changed ? Object.fromEntries(words) : value;
};

const MAX_ATTEMPTS = 1_000_000;
const id = textOrNumber;
const exit = recordOf({ verb: word, to: id }, { key: id });
const place = recordOf({ id }, { name: text, description: text, kind: filled, exits: listOf(exit) });
const item = recordOf(
  { name: filled },
  {
    id,
    description: text,
    value: whole(0, LIMITS.itemValue),
    kind: filled,
    aliases: listOf(filled),
    place: id,
    owner: filled,
  },
);
const puzzle = recordOf(
  { name: filled, answers: listOf(textOrNumber, { atLeastOne: true }) },
  { id, description: text, place: id, attempts: whole(1, MAX_ATTEMPTS), hint: text, reward: id, opens: word },
);
const person = recordOf({ name: filled, place: id }, { description: text, kind: filled });
const world = recordOf(
  { places: listOf(place, { atLeastOne: true }) },
  { format: whole(1, 1), items: listOf(item), puzzles: listOf(puzzle), people: listOf(person), synonyms },
);

/**
 * Checks a user's object or parsed JSON, and returns it with ids as strings and verbs in upper case. Whatever needed
 * no change is the very same object. Kinds are left to the engine, which knows the rules.
 */
export function checkDefinition(value: unknown): WorldDefinition {
  if (isRecord(value)) checkFormatAndLimits(value);
  let definition: WorldDefinition;
  try {
    definition = world(value) as WorldDefinition;
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    throw invalidRecord(error.record ?? error, `${error.path.slice(1) || 'a world'} ${error.cause}`);
  }
  checkReferences(definition);
  return definition;
}

function checkFormatAndLimits(value: Record<string, unknown>): void {
  if (value.format !== undefined && value.format !== 1) {
    throw invalidRecord(
      value,
      `the world has format ${describeValue(value.format)}, and this chestlock reads format 1`,
    );
  }
  for (const name of ['places', 'items', 'people'] as const) {
    const list = value[name];
    if (Array.isArray(list) && list.length > LIMITS[name]) {
      throw new InputError('ERR_LIMIT', `the world has ${list.length} ${name}, and the limit is ${LIMITS[name]}`);
    }
  }
}
