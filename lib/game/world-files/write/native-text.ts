import type { ExitDefinition, WorldDefinition } from '../../world/definition/definition.js';
import { toVerb } from '../directions.js';
import { isPlainRoomEntry } from '../readers/block-rooms.js';
import { isFlag, isId, isRule, NO_NAME, toEscape, toId } from '../tokens.js';

const RULE = '----';

/** The name and the text of each native file of a world. The rooms, items and puzzles files are always there. */
export function nativeFiles({
  places,
  items = [],
  puzzles = [],
  people = [],
  synonyms = {},
}: WorldDefinition): Map<string, string> {
  const files = new Map<string, string>();
  const add = (name: string, about: string, parts: readonly string[]): void => {
    files.set(name, [`# ${about}\n`, ...parts].join('\n'));
  };
  const ids = (records: readonly { id?: string }[], index: number): string => records[index]?.id ?? String(index + 1);

  add(
    'RoomMap2.txt',
    'Rooms: an id, a name, any lines of text, and then the exits between ruled lines.',
    places.map((place) =>
      record(place.id, place, [...field('kind', place.kind), ...(place.exits ?? []).map(exitLine)]),
    ),
  );
  add(
    'Items.txt',
    'Items: an id, a name, any lines of text, and then room or owner, value, kind and alias.',
    items.map((item, index) =>
      record(ids(items, index), item, [
        ...field('room', item.place, id),
        ...field('owner', item.owner),
        ...field('value', item.value?.toString()),
        ...field('kind', item.kind),
        ...(item.aliases ?? []).flatMap((alias) => field('alias', alias)),
      ]),
    ),
  );
  add(
    'Puzzles.txt',
    'Puzzles: an id, a name, the question, and then room, answer, attempts, hint, reward and opens.',
    puzzles.map((puzzle, index) =>
      record(ids(puzzles, index), puzzle, [
        ...field('room', puzzle.place, id),
        ...puzzle.answers.flatMap((answer) => field('answer', answer)),
        ...field('attempts', puzzle.attempts?.toString()),
        ...field('hint', puzzle.hint),
        ...field('reward', puzzle.reward),
        ...field('opens', puzzle.opens, verb),
      ]),
    ),
  );
  if (people.length > 0) {
    add(
      'People.txt',
      'People: a number, a name, any lines of text, and then room and kind.',
      people.map((person, index) =>
        record(String(index + 1), person, [...field('room', person.place, id), ...field('kind', person.kind)]),
      ),
    );
  }
  const pairs = Object.entries(synonyms).map((pair) => `${pair.map(word).join('=')}\n`);
  if (pairs.length > 0) add('Synonyms.txt', 'Synonyms: a word, and what it stands for.', [pairs.join('')]);
  return files;
}

function record(
  key: string,
  { name, description }: { name?: string; description?: string },
  section: readonly string[],
): string {
  const text = description?.split('\n').map(textLine) ?? [];
  return [id(key), name === undefined ? NO_NAME : textLine(name), ...text, RULE, ...section, RULE, ''].join('\n');
}

function field(key: string, text: string | undefined, write = value): string[] {
  return text === undefined ? [] : [`${key}: ${write(text)}`];
}

function exitLine(exit: ExitDefinition): string {
  return `${verb(exit.verb)} ${id(exit.to)}${exit.key === undefined ? '' : `/${value(exit.key)}`}`;
}

/** Each of these writes text as it is only where no reader could take it for anything else. */
function value(text: string): string {
  const isPlain = text !== '' && text === text.trim() && !/^\\"|[\p{Cc}\p{Surrogate}]/u.test(text);
  return isPlain ? text : toEscape(text);
}

function textLine(text: string): string {
  const isMarkup =
    isRule(text) || isFlag(text) || /^(?:-?\d[\d\s,;]*$|\p{L}+\s*[:=]|#)/u.test(text) || isPlainRoomEntry(text);
  return isMarkup ? toEscape(text) : value(text);
}

function id(text: string): string {
  return isId(text) && !isFlag(text) && toId(text) === text ? text : toEscape(text);
}

function word(text: string): string {
  return /^(?:\p{L}[\p{L}\p{N}]*|\*)$/u.test(text) ? text : toEscape(text);
}

function verb(text: string): string {
  return toVerb(text) === text ? word(text) : toEscape(text);
}
