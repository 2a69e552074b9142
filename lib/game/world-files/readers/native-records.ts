import { describeValue } from '../../../errors.js';
import { PLAYER_OWNER } from '../../world/definition/definition.js';
import { type Block, joinText, scanBlocks } from '../blocks.js';
import { toVerb } from '../directions.js';
import type { Draft } from '../draft.js';
import { badFile, type Line, type SourceFile, unexpected } from '../source-file.js';
import { isBindingLine } from '../tables/header.js';
import { wholeIn } from '../tables/table.js';
import { isComment, isId, isNumber, isRule, readEscape, toId, toText } from '../tokens.js';

const FIELD = /^(\p{L}+)\s*[:=]\s*(.*)$/su;
const REPEATABLE = ['alias', 'answer'];

/** The values of a record's `key: value` lines, by key. Each keeps its line. */
type Fields = Map<string, Line[]>;

function readFields(block: Block, keys: readonly string[]): Fields {
  const fields: Fields = new Map();
  for (const line of block.lists.length > 0 ? block.lists : block.entries) {
    const [, word = '', text = ''] = FIELD.exec(line.text) ?? [];
    const key = word.toLowerCase();
    if (!keys.includes(key)) throw unexpected(line, `"key: value" with one of the keys ${keys.join(', ')}`);
    if (text === '') continue;
    if (!REPEATABLE.includes(key) && fields.has(key)) throw badFile(line, `"${key}" is given twice in this record`);
    if (!fields.get(key)?.push({ ...line, text })) fields.set(key, [{ ...line, text }]);
  }
  return fields;
}

const all = (fields: Fields, key: string, convert = toText) => fields.get(key)?.map(({ text }) => convert(text));
const one = (fields: Fields, key: string, convert = toText) => all(fields, key, convert)?.[0];
const whole = (fields: Fields, key: string, [line] = fields.get(key) ?? []) =>
  line && wholeIn(line.text, `"${key}" to be a whole number in plain digits`, line);

function nativeReader(noun: string, keys: string[], add: (block: Block, fields: Fields, draft: Draft) => void) {
  const isKnownField = (text: string): boolean => keys.includes(FIELD.exec(text)?.[1]?.toLowerCase() ?? '');
  return (source: SourceFile, draft: Draft): boolean => {
    const { texts } = source;
    if (texts.every(isComment)) return true;
    const first = source.opening.text;
    const followsRule = (test: (text: string) => boolean): boolean =>
      texts.some((text, at) => isRule(text) && test(texts[at + 1] ?? ''));
    // A file with fields under a rule is native even if it starts badly, and gets an error that says where.
    const isNative = isId(first)
      ? followsRule((text) => isRule(text) || FIELD.test(text)) || (isNumber(first) && texts.some(isKnownField))
      : !/[:=]/.test(first) && followsRule(isKnownField);
    if (!isNative || (texts.some(isBindingLine) && !texts.some(isKnownField))) return false;
    const blocks = scanBlocks(source, {
      noun,
      example: 'room: 2',
      isEntry: (text) => FIELD.test(text),
      isPlainEntry: isKnownField,
      isNextId: (number, id) => Number(number.text) === Number(id.text) + 1,
    });
    for (const block of blocks) add(block, readFields(block, keys), draft);
    return true;
  };
}

export const nativeItems = nativeReader('item', ['room', 'owner', 'value', 'kind', 'alias'], (block, fields, draft) => {
  const room = one(fields, 'room', String);
  const owner = one(fields, 'owner');
  if (room !== undefined && owner !== undefined)
    throw badFile(block.id, 'this item has both a room and an owner; give one');
  const isCarried = room?.toUpperCase() === PLAYER_OWNER && draft.findPlace(room) === undefined;
  const item = {
    id: toId(block.id.text),
    name: toText(block.name.text),
    description: joinText(block.text),
    value: whole(fields, 'value'),
    kind: one(fields, 'kind'),
    aliases: all(fields, 'alias'),
    place: isCarried ? undefined : one(fields, 'room', toId),
    owner: isCarried ? PLAYER_OWNER : owner,
  };
  draft.add('items', item, block.id);
});

const PUZZLE_KEYS = ['room', 'answer', 'attempts', 'hint', 'reward', 'opens'];
export const nativePuzzles = nativeReader('puzzle', PUZZLE_KEYS, (block, fields, draft) => {
  const answers = all(fields, 'answer');
  if (answers === undefined)
    throw badFile(block.id, 'this puzzle has no answer; expected a line such as "answer: river"');
  const puzzle = {
    id: toId(block.id.text),
    name: toText(block.name.text),
    description: joinText(block.text),
    place: one(fields, 'room', toId),
    answers,
    attempts: whole(fields, 'attempts'),
    hint: one(fields, 'hint'),
    reward: one(fields, 'reward'),
    opens: one(fields, 'opens', (text) => readEscape(text) ?? toVerb(text)),
  };
  draft.add('puzzles', puzzle, block.id);
});

export const nativePeople = nativeReader('person', ['room', 'kind'], (block, fields, draft) => {
  const name = toText(block.name.text);
  const place = one(fields, 'room', toId);
  if (place === undefined)
    throw badFile(block.id, `${describeValue(name)} has no room; expected a line such as "room: 2"`);
  draft.add('people', { name, description: joinText(block.text), kind: one(fields, 'kind'), place }, block.id);
});
