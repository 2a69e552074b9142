import { checkChoice, checkInteger, checkKeys, InputError, invalidOption } from '../../../errors.js';
import { LIMITS } from '../memory/limits.js';
import type { ArgumentTypes, CommandRule, ItemKind, PersonKind, PlaceKind, Recipe, Rules } from './rules.js';

const ARGUMENT_TYPES: readonly (keyof ArgumentTypes)[] = ['word', 'word?', 'words', 'number', 'person', 'place'];
/** What follows `create` when it isn't a person's kind. */
const NOT_PERSON_KINDS = ['item', 'location'];

function checkType(name: string, value: unknown, type: 'string' | 'boolean' | 'function', optional = true): void {
  if (typeof value !== type && !(optional && value === undefined)) throw invalidOption(name, `a ${type}`, value);
}

function checkWord(name: string, value: unknown): void {
  if (typeof value !== 'string' || !/^\S+$/.test(value)) throw invalidOption(name, 'one word', value);
}

function checkWords(name: string, value: unknown): void {
  if (!Array.isArray(value)) throw invalidOption(name, 'a list of words', value);
  for (const word of value) checkWord(`each of ${name}`, word);
}

function checkEach<Entry>(
  name: string,
  table: Readonly<Record<string, Entry>> | undefined,
  checkEntry: (path: string, entry: Entry, key: string) => void,
): void {
  if (table === undefined) return;
  checkKeys(name, table, Object.keys(table ?? {}));
  for (const [key, entry] of Object.entries(table)) {
    checkWord(`each key of ${name}`, key);
    checkEntry(`${name}.${key}`, entry, key);
  }
}

function checkItemKind(path: string, kind: ItemKind): void {
  checkKeys(path, kind, ['value', 'onDrop']);
  if (kind.value !== undefined) checkInteger(`${path}.value`, kind.value, 0, LIMITS.itemValue);
  checkType(`${path}.onDrop`, kind.onDrop, 'function');
}

function checkPlaceKind(path: string, kind: PlaceKind): void {
  checkKeys(path, kind, ['gather']);
  if (kind.gather === undefined) return;
  checkKeys(`${path}.gather`, kind.gather, ['needs', 'yields']);
  checkType(`${path}.gather.needs`, kind.gather.needs, 'string');
  checkType(`${path}.gather.yields`, kind.gather.yields, 'string', false);
}

function checkPersonKind(path: string, kind: PersonKind, name: string): void {
  if (NOT_PERSON_KINDS.includes(name.toLowerCase())) {
    throw new InputError('ERR_INVALID_OPTION', `${path}: "create ${name}" already has a meaning`);
  }
  checkKeys(path, kind, ['travels', 'shop']);
  checkType(`${path}.travels`, kind.travels, 'boolean');
  if (kind.shop === undefined || typeof kind.shop === 'boolean') return;
  checkKeys(`${path}.shop`, kind.shop, ['sellingPrice', 'buyingPrice']);
  checkType(`${path}.shop.sellingPrice`, kind.shop.sellingPrice, 'function');
  checkType(`${path}.shop.buyingPrice`, kind.shop.buyingPrice, 'function');
}

function checkRecipe(path: string, recipe: Recipe): void {
  checkKeys(path, recipe, ['needs']);
  checkWords(`${path}.needs`, recipe.needs);
}

function checkCommand(path: string, command: CommandRule): void {
  checkKeys(path, command, ['args', 'locksPlace', 'run']);
  checkType(`${path}.run`, command.run, 'function', false);
  checkType(`${path}.locksPlace`, command.locksPlace, 'boolean');
  checkEach(`${path}.args`, command.args, (name, type) => checkChoice(name, type, ARGUMENT_TYPES));
  if (Object.values(command.args ?? {}).filter((type) => type === 'words').length > 1) {
    throw invalidOption(`${path}.args`, 'a list with at most one "words"', command.args);
  }
}

/** Checks the shape of a user's rules. Whether the kinds that they mention exist is the rule book's concern. */
export function checkRules(value: unknown): Rules {
  checkKeys('the rules', value, ['items', 'places', 'people', 'recipes', 'counters', 'commands']);
  const rules = value as Rules;
  checkEach('items', rules.items, checkItemKind);
  checkEach('places', rules.places, checkPlaceKind);
  checkEach('people', rules.people, checkPersonKind);
  checkEach('recipes', rules.recipes, checkRecipe);
  checkEach('commands', rules.commands, checkCommand);
  if (rules.counters !== undefined) checkWords('counters', rules.counters);
  return rules;
}
