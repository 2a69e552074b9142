import { describeValue } from '../../errors.js';
import { PLAYER_OWNER } from '../../world/definition.js';
import { type Block, BlockScanner, joinText } from '../blocks.js';
import { compact } from '../compact.js';
import { toVerb } from '../directions.js';
import type { Draft, DraftItem, DraftPuzzle } from '../draft.js';
import type { Reader } from '../reader.js';
import { badFile, type Line, unexpected } from '../source-file.js';
import { isComment, isId, isNumber, isRule, readEscape, toId, toText, toWhole } from '../tokens.js';

const FIELD = /^(\p{L}+)\s*[:=]\s*(.*)$/su;
const REPEATABLE = ['alias', 'answer'];

/** The `key: value` lines of one record. */
class Fields {
  readonly #fields: { key: string; value: string; line: Line }[] = [];

  constructor(block: Block, keys: readonly string[]) {
    for (const line of block.lists.length > 0 ? block.lists : block.entries) {
      const match = FIELD.exec(line.text);
      const key = match?.[1]?.toLowerCase() ?? '';
      if (!keys.includes(key)) throw unexpected(line, `"key: value" with one of the keys ${keys.join(', ')}`);
      if (!match?.[2]) continue;
      if (!REPEATABLE.includes(key) && this.#find(key)) throw badFile(line, `"${key}" is given twice in this record`);
      this.#fields.push({ key, value: match[2], line });
    }
  }

  #find(key: string): { value: string; line: Line } | undefined {
    return this.#fields.find((field) => field.key === key);
  }

  all(key: string): string[] | undefined {
    return this.#find(key) && this.#fields.filter((field) => field.key === key).map(({ value }) => toText(value));
  }

  one(key: string, convert = toText): string | undefined {
    const field = this.#find(key);
    return field && convert(field.value);
  }

  whole(key: string): number | undefined {
    const field = this.#find(key);
    if (field && toWhole(field.value) === undefined)
      throw unexpected(field.line, `"${key}" to be a whole number in plain digits`);
    return field && Number(field.value);
  }
}

function nativeReader(
  noun: string,
  keys: readonly string[],
  add: (block: Block, fields: Fields, draft: Draft) => void,
): Reader {
  const isKnownField = (text: string): boolean => keys.includes(FIELD.exec(text)?.[1]?.toLowerCase() ?? '');
  return {
    shape: 'an id, a name, text, and lines such as "room: 2" between ruled lines',
    read(source, draft) {
      const { texts } = source;
      if (texts.every(isComment)) return true;
      const first = source.opening.text;
      const followsRule = (test: (text: string) => boolean): boolean =>
        texts.some((text, at) => isRule(text) && test(texts[at + 1] ?? ''));
      // A file with fields under a rule is native even if it starts badly, and gets an error that says where.
      const isNative = isId(first)
        ? followsRule((text) => isRule(text) || FIELD.test(text)) || (isNumber(first) && texts.some(isKnownField))
        : !/[:=]/.test(first) && followsRule(isKnownField);
      if (!isNative) return false;
      const blocks = new BlockScanner(source, {
        noun,
        example: 'room: 2',
        isEntry: (text) => FIELD.test(text),
        isPlainEntry: isKnownField,
        isNextId: (number, id) => Number(number.text) === Number(id.text) + 1,
      });
      for (const block of blocks) add(block, new Fields(block, keys), draft);
      return true;
    },
  };
}

export const nativeItems = nativeReader('item', ['room', 'owner', 'value', 'kind', 'alias'], (block, fields, draft) => {
  const room = fields.one('room', String);
  const owner = fields.one('owner');
  if (room !== undefined && owner !== undefined)
    throw badFile(block.id, 'this item has both a room and an owner; give one');
  const isCarried = room?.toUpperCase() === PLAYER_OWNER && draft.findPlace(room) === undefined;
  const item: DraftItem = {
    id: toId(block.id.text),
    name: toText(block.name.text),
    description: joinText(block.text),
    value: fields.whole('value'),
    kind: fields.one('kind'),
    aliases: fields.all('alias'),
    place: isCarried ? undefined : fields.one('room', toId),
    owner: isCarried ? PLAYER_OWNER : owner,
  };
  draft.addItem(compact(item), block.id);
});

export const nativePuzzles = nativeReader(
  'puzzle',
  ['room', 'answer', 'attempts', 'hint', 'reward', 'opens'],
  (block, fields, draft) => {
    const answers = fields.all('answer');
    if (answers === undefined)
      throw badFile(block.id, 'this puzzle has no answer; expected a line such as "answer: river"');
    const puzzle: DraftPuzzle = {
      id: toId(block.id.text),
      name: toText(block.name.text),
      description: joinText(block.text),
      place: fields.one('room', toId),
      answers,
      attempts: fields.whole('attempts'),
      hint: fields.one('hint'),
      reward: fields.one('reward'),
      opens: fields.one('opens', (text) => readEscape(text) ?? toVerb(text)),
    };
    draft.puzzles.push({ record: compact(puzzle), at: block.id });
  },
);

export const nativePeople = nativeReader('person', ['room', 'kind'], (block, fields, draft) => {
  const name = toText(block.name.text);
  const place = fields.one('room', toId);
  if (place === undefined)
    throw badFile(block.id, `${describeValue(name)} has no room; expected a line such as "room: 2"`);
  draft.addPerson(compact({ name, description: joinText(block.text), kind: fields.one('kind'), place }), block.id);
});
