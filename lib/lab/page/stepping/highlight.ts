import { classHighlighter, highlightCode } from '@lezer/highlight';
import { parser } from '@lezer/javascript';

/** A stretch of one line, and the classes that colour it. */
export type Token = readonly [text: string, classes: string];

const TYPESCRIPT = parser.configure({ dialect: 'ts' });

/** A file's lines, as tokens. The parser recovers from errors, so broken code is coloured too. */
export function highlight(name: string, text: string): Token[][] {
  const lines: Token[][] = [[]];
  const tree = (/\.[cm]?ts$/.test(name) ? TYPESCRIPT : parser).parse(text);
  highlightCode(
    text,
    tree,
    classHighlighter,
    (code, classes) => lines.at(-1)?.push([code, classes]),
    () => lines.push([]),
  );
  return lines;
}
