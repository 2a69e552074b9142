// The smallest pieces of the text formats, which the readers and the writer must agree on.

/** The pattern of an escape: a backslash and a JSON string, which stands for exactly that string, wherever it is. */
export const ESCAPE = String.raw`\\"[^"\\]*(?:\\.[^"\\]*)*"`;

/** The name line of a room that has no name. */
export const NO_NAME = '-';

/** A test by a pattern that is made once. One that is written inside a function is a new object for each line. */
export function matcher(pattern: RegExp): (text: string) => boolean {
  return (text) => pattern.test(text);
}

const ID = /^[\p{L}\p{N}][\p{L}\p{N}\p{M}_.'-]*$/u;

/** A word processor turns `----` into long dashes. One of those alone is prose. */
export const isRule = matcher(/^(?:[-_+=]|[-_+=–—]{2,})$/);
export const isComment = (text: string): boolean => text.startsWith('#');
export const isNumber = matcher(/^-?\d+$/);
/** A number, or a number after a letter or two, as in `R12`. */
export const isCode = matcher(/^(?:\p{L}{1,2}[-_]?)?\d+$/u);
export const isFlag = matcher(/^(?:true|false)$/i);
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

/** A line of text or a field's value. */
export function toText(text: string): string {
  return readEscape(text) ?? text;
}

/** An id, or a reference to one. `007`, and `7.0` as some programs export it, are the same as `7`. */
export function toId(text: string): string {
  const isPadded = (text.startsWith('0') || text.endsWith('.0')) && /^\d+(?:\.0)?$/.test(text);
  return isPadded ? text.replace(/^0+(?=\d)|\.0$/g, '') : toText(text);
}
