import type { ExitDefinition } from '../world/definition/definition.js';
import { isDirection, toVerb } from './directions.js';
import { ESCAPE, isNumber, readEscape, toId, toText } from './tokens.js';

const VERB = String.raw`${ESCAPE}|[^\s:=,>/]+?`;
const BETWEEN = String.raw`\s*(?:[:=,]|[-=]?>)\s*|\s+`;
const DESTINATION = String.raw`${ESCAPE}|[^\s/,;:]+`;
const ONE_EXIT = new RegExp(
  String.raw`^(${VERB})(?:${BETWEEN})(${DESTINATION})(?:\s*/\s*(\S.*)|\s+([^\s,;:/]+))?$`,
  's',
);

/** Whether `parseExitLine` takes a line. Nearly all exits are a word and a number, which needs no parsing to tell. */
export function isExitLine(text: string): boolean {
  return /^[A-Z]+ \d+$/.test(text) || parseExitLine(text) !== undefined;
}

/**
 * Reads one exit, as in `DOWN 8/brass key`, `DOWN: Cellar/KEYS` or `DOWN 8 KEYS`, or a list of them. Gives `undefined`
 * for any other text.
 */
export function parseExitLine(text: string): ExitDefinition[] | undefined {
  const match = ONE_EXIT.exec(text);
  if (match === null) return parseExitList(text, isNumber);
  const [, verb = '', to = '', slashedKey, spacedKey] = match;
  // `NORTH 2 3` and `NORTH 2 SOUTH` are slips, not keys.
  if (spacedKey !== undefined && (isNumber(spacedKey) || isDirection(spacedKey))) return undefined;
  const key = slashedKey ?? spacedKey;
  const exit = { verb: readEscape(verb) ?? toVerb(verb), to: toId(to) };
  return [key === undefined ? exit : { ...exit, key: toText(key) }];
}

/** Reads pairs of a verb and a room, as in `N:2,S:0` or `WEST 2; DOWN 3/lamp`. Gives `undefined` for any other text. */
export function parseExitList(text: string, isRoom: (id: string) => boolean): ExitDefinition[] | undefined {
  const words = text.split(/(?:[\s,;:=|~>]|-(?=>))+/).filter((word) => word !== '');
  if (words.length === 0 || words.length % 2 !== 0) return undefined;
  const exits: ExitDefinition[] = [];
  for (let at = 0; at < words.length; at += 2) {
    const verb = words[at] as string;
    const [to = '', key, ...rest] = (words[at + 1] as string).split('/');
    if (!/^(?:\p{L}+|\*)$/u.test(verb) || !isRoom(to) || key === '' || rest.length > 0) return undefined;
    exits.push({ verb: toVerb(verb), to: toId(to), ...(key !== undefined && { key }) });
  }
  return exits;
}
