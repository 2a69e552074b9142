import { describeValue } from '../../errors.js';
import { PLAYER_OWNER } from '../../world/definition.js';
import { type Block, BlockScanner, joinText } from '../blocks.js';
import { compact } from '../compact.js';
import { toVerb } from '../directions.js';
import type { Draft, DraftItem, DraftPuzzle } from '../draft.js';
import type { Reader } from '../reader.js';
import { badFile, type Line, unexpected } from '../source-file.js';
import { isComment, isId, isNumber, isRule, readEscape, toId, toText } from '../tokens.js';

const FIELD = /^(\p{L}+)\s*[:=]\s*(.*)$/su;
const REPEATABLE = ['alias', 'answer'];

/** The `key: value` lines of one record. */
class Fields {
  readonly #values = new Map<string, Line[]>();

  constructor(block: Block, keys: readonly string[]) {
    const expected = `"key: value" with one of the keys ${keys.join(', ')}`;
    if (block.lists[0] !== undefined) throw unexpected(block.lists[0], expected);
    for (const line of block.entries) {
      const [, written = '', text = ''] = FIELD.exec(line.text) ?? [];
      const key = written.toLowerCase();
      if (!keys.includes(key)) throw unexpected(line, expected);
      if (text === '') continue;
      const value = { file: line.file, line: line.line, text };
      const values = this.#values.get(key);
      if (values === undefined) this.#values.set(key, [value]);
      else if (REPEATABLE.includes(key)) values.push(value);
      else throw badFile(line, `"${key}" is given twice in this record`);
    }
  }

  all(key: string): string[] | undefined {
    return this.#values.get(key)?.map(({ text }) => toText(text));
  }

  one(key: string, convert = toText): string | undefined {
    const line = this.#values.get(key)?.[0];
    return line && convert(line.text);
  }

  whole(key: string): number | undefined {
    const line = this.#values.get(key)?.[0];
    if (line !== undefined && !/^\d+$/.test(line.text))
      throw unexpected(line, `"${key}" to be a whole number in plain digits`);
    return line && Number(line.text);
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
      const { lines } = source;
      if (lines.every(({ text }) => isComment(text))) return true;
      const first = lines.find(({ text }) => !isComment(text) && !isRule(text))?.text ?? '';
      const afterRules = lines.filter((_, at) => isRule(lines[at - 1]?.text ?? '')).map(({ text }) => text);
      const isNative = isId(first)
        ? afterRules.some((text) => isRule(text) || FIELD.test(text)) ||
          (isNumber(first) && lines.some(({ text }) => isKnownField(text)))
        : !/[:=]/.test(first) && afterRules.some(isKnownField);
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
