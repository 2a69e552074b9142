import { textWidth } from './width.js';

/** A paragraph's indent, with the number of a menu's line. Its further lines hang under the text. */
const MARGIN = /^ *(\d+\. )?/;

function fill(paragraph: string, width: number): string {
  const margin = MARGIN.exec(paragraph)?.[0] ?? '';
  const lines: string[] = [];
  let room = 0;
  for (const word of paragraph.slice(margin.length).trim().split(/\s+/)) {
    const length = textWidth(word);
    if (length < room) {
      lines[lines.length - 1] += ` ${word}`;
      room -= 1 + length;
    } else {
      lines.push((lines.length === 0 ? margin : ' '.repeat(margin.length)) + word);
      room = width - margin.length - length;
    }
  }
  return lines.join('\n');
}

/**
 * Fits a text to a terminal, breaking between words. A paragraph whose lines all fit is left as it was written, and so
 * is everything if there is no `width`.
 */
export function wrap(text: string, width: number | undefined): string {
  if (width === undefined) return text;
  const fits = (paragraph: string): boolean => paragraph.split('\n').every((line) => textWidth(line) <= width);
  return text
    .split('\n\n')
    .map((paragraph) => (fits(paragraph) ? paragraph : fill(paragraph, width)))
    .join('\n\n');
}
