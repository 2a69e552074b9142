import { describeValue } from '../../errors.js';
import { ANY_VERB, END_OF_GAME, FORCED } from '../../world/definition.js';
import { type Block, BlockScanner, type BlockSyntax, joinText } from '../blocks.js';
import { COMPASS, isDirection } from '../directions.js';
import type { Draft } from '../draft.js';
import { isExitLine, parseExitLine } from '../exit-line.js';
import type { Reader } from '../reader.js';
import { badFile, type Line, type SourceFile, unexpected } from '../source-file.js';
import { isFlag, isId, isNumber, isRule, NO_NAME, toId, toText } from '../tokens.js';

const KIND = /^kind\s*:\s*(\S.*)$/is;
const NOTHING = /^(?:-1|none|null)$/i;

/** Native, course and Stanford rooms. They differ only in their ruled lines and in what a destination of 0 means. */
export const blockRooms: Reader = {
  shape: 'an id, a name, text and exits such as "NORTH 2", each on a line',
  read(source, draft) {
    const isRuled = source.texts.some(isRule);
    if (!(isRuled ? isId : isNumber)(source.opening.text)) return false;
    let isStanford = true;
    let isNative = true;
    for (const block of new BlockScanner(source, roomSyntax(source, draft, isRuled))) {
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
  },
};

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

function roomSyntax(source: SourceFile, draft: Draft, isRuled: boolean): BlockSyntax {
  let destinations: Set<string> | undefined;
  return {
    noun: 'room',
    example: 'NORTH 2',
    isEntry: (text) => KIND.test(text) || isExitLine(text),
    isPlainEntry: isPlainRoomEntry,
    isNextId(number, id) {
      if (Number(number.text) === Number(id.text) + 1) return true;
      destinations ??= new Set(
        source.texts.filter(couldBeExit).flatMap((text) => parseExitLine(text)?.map(({ to }) => to) ?? []),
      );
      if (!isRuled && (destinations.size === 0 || destinations.has(toId(number.text)))) return true;
      if (!isRuled || destinations.has(toId(number.text))) {
        draft.warn(
          number,
          `${describeValue(number.text)} is read as text of room ${describeValue(id.text)}, not as the id of a room`,
        );
      }
      return false;
    },
  };
}

function addRoom(block: Block, draft: Draft): void {
  const id = toId(block.id.text);

  const place = draft.addPlace({ id }, block.id);
  const { record } = place;
  const lines = [block.name, ...block.text].filter(
    ({ text }, index, all) => !isFlag(text) || (index === 0 && all.length === 1),
  );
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
  for (const line of block.lists) {
    if (NOTHING.test(line.text)) continue;
    for (const item of line.text.split(/[\s,;]+/)) {
      if (item !== '') draft.placings.push({ record: { item: toId(item), place: id }, at: line });
    }
  }
}

/** With no rule, only a direction ends the text, so an exit with another verb that comes first is read as text. */
function warnOfExitInText(last: Line | undefined, draft: Draft): void {
  if (last === undefined || !/^\p{L}+:?\s+\d+(?:\/.*)?$/u.test(last.text)) return;
  draft.warn(last, `${describeValue(last.text)} is read as text; if it is an exit, put a ruled line before it`);
}

/**
 * Unless there is a room 0, that destination ends the game in a Stanford file, and elsewhere marks a wall. A room that
 * gives it for several directions is listing its walls, whatever its ruled lines are.
 */
function resolveZeros(draft: Draft, isStanford: boolean): void {
  const zeros = draft.places.map(({ exits }) => exits.filter(({ record }) => record.to === '0'));
  if (zeros.every(({ length }) => length === 0) || draft.findPlace('0') !== undefined) return;
  const listsWalls = zeros.some(
    (exits) => new Set(exits.map(({ record }) => record.verb).filter(isDirection)).size > 1,
  );
  for (const place of draft.places) {
    place.exits = place.exits.filter(({ record: exit, at }) => {
      if (exit.to !== '0') return true;
      if (listsWalls && isDirection(exit.verb)) return false;
      if (isStanford || exit.verb === FORCED) exit.to = END_OF_GAME;
      if (isStanford && COMPASS.includes(exit.verb))
        draft.warn(at, `${exit.verb} 0 is read as ending the game, not as a wall`);
      return true;
    });
  }
}
