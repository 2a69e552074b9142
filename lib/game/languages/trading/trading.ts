// The trading language: one line in, one command out.
import { type CommandOutcome, parseCommand } from '../../world/commands.js';
import { createItem, createPerson, createPlace } from '../../world/creation.js';
import type { Engine } from '../../world/engine.js';
import { NONE } from '../../world/memory/layout.js';
import { type Refusal, refuse } from '../../world/memory/refusal.js';
import { transact } from '../../world/transaction.js';

const SILENT: CommandOutcome = Object.freeze({ ok: true, lines: Object.freeze([]) });

const CREATE = 'create';
const SPACE = 0x20;
const DELETE = 0x7f;

/** Any run of blanks splits words. */
export function wordsOf(line: string): string[] {
  // The pattern alone would do, but this loop splits a line of printable ASCII in half the time.
  const words: string[] = [];
  let start = 0;
  for (let at = 0; at < line.length; at++) {
    const unit = line.charCodeAt(at);
    if (unit > SPACE && unit < DELETE) continue;
    if (unit !== SPACE) return line.match(/\S+/g) ?? [];
    if (at > start) words.push(line.slice(start, at));
    start = at + 1;
  }
  if (start < line.length) words.push(line.slice(start));
  return words;
}

function checkLength(words: readonly string[], usage: string, length: number): Refusal | undefined {
  if (words.length === length) return undefined;
  return refuse(`too ${words.length < length ? 'few' : 'many'} words: expected ${usage}`);
}

function noSuchPlace(word: string): Refusal {
  return refuse(`there is no place called "${word}"`);
}

function makePlace(engine: Engine, [, , kindName = '', name = '']: readonly string[]): CommandOutcome {
  const kind = engine.rules.places.numberOf(kindName);
  if (kind === undefined) return refuse(engine.rules.places.describeUnknown('place', kindName));
  engine.store.lockRegistry();
  if (engine.directory.place(name) !== NONE) return refuse(`there is already a place called "${name}"`);
  createPlace(engine, kind, name);
  return SILENT;
}

function makeItem(engine: Engine, [, , kindName = '', name = '', where = '']: readonly string[]): CommandOutcome {
  const kind = engine.rules.items.numberOf(kindName);
  if (kind === undefined) return refuse(engine.rules.items.describeUnknown('item', kindName));
  const place = engine.directory.place(where);
  if (place === NONE) return noSuchPlace(where);
  engine.store.lockHolder(place);
  createItem(engine, kind, name, engine.rules.startingValue(kind), place);
  return SILENT;
}

function makePerson(engine: Engine, [, kindName = '', name = '', where = '']: readonly string[]): CommandOutcome {
  const kind = engine.rules.people.numberOf(kindName);
  if (kind === undefined) return refuse(engine.rules.people.describeUnknown('person', kindName));
  if (isCreation([name])) return refuse(`nobody can be called "${name}": they could never be given a command`);
  const place = engine.directory.place(where);
  if (place === NONE) return noSuchPlace(where);
  engine.store.lockRegistry();
  if (engine.directory.person(name) !== NONE) return refuse(`there is already a person called "${name}"`);
  createPerson(engine, kind, name, place);
  return SILENT;
}

function create(engine: Engine, words: readonly string[]): CommandOutcome {
  switch (words[1]?.toLowerCase()) {
    case 'location':
      return checkLength(words, 'create location KIND NAME', 4) ?? makePlace(engine, words);
    case 'item':
      return checkLength(words, 'create item KIND NAME PLACE', 5) ?? makeItem(engine, words);
    default:
      return checkLength(words, 'create KIND NAME PLACE', 4) ?? makePerson(engine, words);
  }
}

/** Whether a line's words are a `create` command. */
export function isCreation(words: readonly string[]): boolean {
  return words[0]?.length === CREATE.length && words[0].toLowerCase() === CREATE;
}

/** Runs one line of the trading language, given as its words. An empty line does nothing. */
export function executeWords(engine: Engine, words: readonly string[]): CommandOutcome {
  const name = words[0];
  const command = words[1];
  if (name === undefined) return SILENT;
  if (isCreation(words)) return engine.store.atomically(() => create(engine, words));
  const actor = engine.directory.person(name);
  if (actor === NONE) return refuse(`there is no person called "${name}"`);
  if (command === undefined) return refuse(`too few words: expected a command after "${name}"`);
  const parsed = parseCommand(engine, command, words.slice(2));
  return parsed.ok ? transact(engine, actor, parsed, parsed.run) : parsed;
}
