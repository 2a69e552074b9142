import { describeValue, locate, WorldFileError } from '../../../errors.js';
import { ANY_VERB, END_OF_GAME, FORCED } from '../../world/definition/definition.js';
import { type Block, type BlockSyntax, joinText, scanBlocks } from '../blocks.js';
import { COMPASS, isDirection, misspeltDirection } from '../directions.js';
import type { Draft, DraftPlace } from '../draft.js';
import { isExitLine, parseExitLine } from '../exit-line.js';
import { badFile, type Line, SourceFile, UnclearCells, unexpected } from '../source-file.js';
import { isNothing } from '../tables/table.js';
import { isComment, isFlag, isId, isNumber, isRule, NO_NAME, toId, toText } from '../tokens.js';

const KIND = /^kind\s*:\s*(\S.*)$/is;
const ID_AND_NAME = /^(\d+)(?:[.:)]|\s+-)?\s+(\p{L}.*)$/su;

/** Native, course and Stanford rooms. They differ only in their ruled lines and in what a destination of 0 means. */
export function blockRooms(source: SourceFile, draft: Draft): boolean {
  try {
    const isJoined = ID_AND_NAME.test(source.opening.text) && source.texts.some(isPlainRoomEntry);
    return readBlocks(isJoined ? withIdsApart(source) : source, draft);
  } catch (error) {
    // With no exit line at all, this is more likely a table with a cell on each line than blocks with a slip.
    const isLayout = error instanceof WorldFileError && error.code === 'ERR_INVALID_WORLD';
    if (!isLayout || source.texts.some(couldBeExit)) throw error;
    throw new UnclearCells({ at: error, cause: error.message.slice(locate(error, '').length) });
  }
}

function readBlocks(source: SourceFile, draft: Draft): boolean {
  const isRuled = source.texts.some(isRule);
  if (!(isRuled ? isId : isNumber)(source.opening.text)) return false;
  let isStanford = true;
  let isNative = true;
  for (const block of scanBlocks(source, roomSyntax(source, draft, isRuled))) {
    // A number for a name shows a title, a count or a list of numbers. Later on, rules vouch for it.
    const isSuspect = isNumber(block.name.text)
      ? !isRuled || draft.places.length === 0
      : block.rules === 0 && isPlainRoomEntry(block.name.text);
    if (isSuspect) throw unexpected(block.name, `the name of room ${describeValue(block.id.text)} after its id`);
    isStanford &&= block.rules === 1 && block.rulesBeforeEntries !== 0;
    isNative &&= block.rules > 1 && block.lists.length === 0;
    addRoom(block, draft);
  }
  resolveZeros(draft, isStanford);
  if (isStanford || isNative) draft.layout = isStanford ? 'stanford' : 'native';
  return true;
}

/** Splits each line such as `2 Net Loft` that starts a room: it follows an exit, or is a title with the next id. */
function withIdsApart({ file, text: whole }: SourceFile): SourceFile {
  let [lastId, followsExit] = [0, true];
  return new SourceFile(file, whole, (text) => {
    const [, id, name = ''] = ID_AND_NAME.exec(text) ?? [];
    const startsRoom = id && (followsExit || (Number(id) === lastId + 1 && /^\p{Lu}[^.!?]*$/u.test(name)));
    if (!isComment(text)) followsExit = !startsRoom && (isRule(text) || couldBeExit(text));
    if (startsRoom) lastId = Number(id);
    return startsRoom ? [id, name] : [text];
  });
}

/** Whether a line of a rooms file is an entry even with no rule before it: a direction and a number, or a kind. */
export function isPlainRoomEntry(text: string): boolean {
  if (KIND.test(text)) return true;
  const exit = /\d|exit/i.test(text) ? parseExitLine(text)?.[0] : undefined;
  if (exit === undefined || !(isNumber(exit.to) || exit.to === END_OF_GAME)) return false;
  // "Down 3 steps" is prose, where "DOWN 3 KEYS" and "down 3/keys" are exits.
  if (exit.key !== undefined && !text.includes('/') && text !== text.toUpperCase()) return false;
  return isDirection(exit.verb) || exit.verb === FORCED || exit.verb === ANY_VERB;
}

/** Names such as "Cell 4" look like exits too, so any other verb than a direction counts only in upper case. */
const couldBeExit = (text: string): boolean => /^\p{Lu}+:?\s+\d/u.test(text) || isPlainRoomEntry(text);

const isMisspeltExit = (text: string): boolean =>
  misspeltDirection(/^(\p{Lu}+):?\s+\d+$/u.exec(text)?.[1] ?? '') !== undefined;

function roomSyntax(source: SourceFile, draft: Draft, isRuled: boolean): BlockSyntax {
  let destinations: Set<string> | undefined;
  return {
    noun: 'room',
    example: 'NORTH 2',
    isEntry: (text) => KIND.test(text) || isExitLine(text),
    isPlainEntry: (text) => isPlainRoomEntry(text) || (!isRuled && isMisspeltExit(text)),
    isNextId(number, id) {
      if (Number(number.text) === Number(id.text) + 1) return true;
      destinations ??= new Set(
        source.texts.filter(couldBeExit).flatMap((text) => parseExitLine(text)?.map(({ to }) => to) ?? []),
      );
      if (!isRuled && (destinations.size === 0 || destinations.has(toId(number.text)))) return true;
      if (!isRuled || destinations.has(toId(number.text))) {
        const [shown, room] = [number, id].map(({ text }) => describeValue(text));
        draft.warn(number, `${shown} is read as text of room ${room}, not as the id of a room`);
      }
      return false;
    },
  };
}

function addRoom(block: Block, draft: Draft): void {
  const id = toId(block.id.text);
  const place = draft.addPlace({ id }, block.id);
  const { record } = place;
  const lines = [block.name, ...block.text].filter(({ text }) => !isFlag(text) || block.text.length === 0);
  const name = lines.shift() ?? block.name;
  if (name.text !== NO_NAME) record.name = toText(name.text);
  if (lines.length > 0) record.description = joinText(lines);
  if (block.rules === 0) warnOfExitInText(lines.at(-1), draft);

  for (const line of block.entries) {
    const kind = KIND.exec(line.text)?.[1];
    if (kind === undefined) {
      for (const exit of parseExitLine(line.text) ?? []) place.exits.push({ record: exit, at: line });
    } else if (record.kind === undefined) record.kind = toText(kind);
    else throw badFile(line, 'this room already has a kind');
  }
  for (const at of block.lists.filter(({ text }) => !isNothing(text))) {
    for (const item of at.text.match(/[^\s,;]+/g) ?? [])
      draft.placings.push({ record: { item: toId(item), place: id }, at });
  }
}

/** With no rule, only a direction ends the text, so an exit with another verb that comes first is read as text. */
function warnOfExitInText(last: Line | undefined, draft: Draft): void {
  if (last === undefined || !/^\p{L}+:?\s+\d+(?:\/.*|[,;]+)?$/u.test(last.text)) return;
  draft.warn(last, `${describeValue(last.text)} is read as text; if it is an exit, put a ruled line before it`);
}

/** A room that gives 0 for several directions is listing its walls, whatever its ruled lines are. */
export const listsWalls = ({ exits }: DraftPlace): boolean =>
  new Set(exits.flatMap(({ record }) => (record.to === '0' ? record.verb : [])).filter(isDirection)).size > 1;

/** Unless there is a room 0, that destination ends the game in a Stanford file, and elsewhere marks a wall. */
function resolveZeros(draft: Draft, isStanford: boolean): void {
  const places = draft.places.filter(({ exits }) => exits.some(({ record }) => record.to === '0'));
  if (draft.findPlace('0') !== undefined) return;
  const hasWalls = places.some(listsWalls);
  for (const place of places) {
    place.exits = place.exits.filter(({ record: exit, at }) => {
      if (exit.to !== '0') return true;
      if (hasWalls && isDirection(exit.verb)) return false;
      if (isStanford || exit.verb === FORCED) exit.to = END_OF_GAME;
      if (isStanford && COMPASS.includes(exit.verb))
        draft.warn(at, `${exit.verb} 0 is read as ending the game, not as a wall`);
      return true;
    });
  }
}
