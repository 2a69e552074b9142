// The smallest pieces of the text formats, which the readers and the writer must agree on.

/** The pattern of an escape: a backslash and a JSON string, which stands for exactly that string, wherever it is. */
export const ESCAPE = String.raw`\\"[^"\\]*(?:\\.[^"\\]*)*"`;

/** The name line of a room that has no name. */
export const NO_NAME = '-';

const ID = /^[\p{L}\p{N}][\p{L}\p{N}\p{M}_.'-]*$/u;

/** A word processor turns `----` into long dashes. One of those alone is prose. */
export const isRule = (text: string): boolean => /^(?:[-_+=]|[-_+=–—]{2,})$/.test(text);
export const isComment = (text: string): boolean => text.startsWith('#');
export const isNumber = (text: string): boolean => /^-?\d+$/.test(text);
/** A number, or a number after a letter or two, as in `R12`. */
export const isCode = (text: string): boolean => /^(?:\p{L}{1,2}[-_]?)?\d+$/u.test(text);
export const isFlag = (text: string): boolean => /^(?:true|false)$/i.test(text);
export const isId = (text: string): boolean => ID.test(text) || readEscape(text) !== undefined;

/** The string that `text` stands for, if it is an escape. */
export function readEscape(text: string): string | undefined {
  if (!text.startsWith('\\"')) return undefined;
  try {
    return JSON.parse(text.slice(1)) as string;
  } catch {
    return undefined;
  }
}

/** The escape that stands for `text`. It holds no control character or line separator. */
export function toEscape(text: string): string {
  const toCode = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `\\${JSON.stringify(text).replace(/[\p{Cc}\u2028\u2029]/gu, toCode)}`;
}

/** A count or a value: `12`, or `12.0` and `12.00` as spreadsheets export it. `1.000` and `1,000` could be 1 or 1000. */
export function toWhole(text: string): number | undefined {
  return /^\d+(?:\.00?)?$/.test(text) ? Number(text) : undefined;
}

/** A line of text or a field's value. */
export function toText(text: string): string {
  return readEscape(text) ?? text;
}

/** An id, or a reference to one. `007`, and `7.0` as some programs export it, are the same as `7`. */
export function toId(text: string): string {
  const isPadded = (text.startsWith('0') || text.endsWith('.0')) && /^\d+(?:\.0)?$/.test(text);
  return isPadded ? text.replace(/^0+(?=\d)|\.0$/g, '') : toText(text);
}
