import { plainText } from './plain-text.js';

/** What makes a spreadsheet run a cell. Some skip blanks first, and some take the full-width signs too. */
const FORMULA = /^\s*[=+\-@＝＋－＠]/;
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?(e[+-]?\d+)?$/;
/** Besides what RFC 4180 asks for: the other delimiters that spreadsheets split at, and blanks that they would trim. */
const NEEDS_QUOTES = /[",;\t\n]|^\s|\s$/;

function csvCell(cell: string | number): string {
  const plain = plainText(String(cell));
  const text = FORMULA.test(plain) && !NEGATIVE_NUMBER.test(plain) ? `'${plain}` : plain;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * One CSV record, as in RFC 4180, without its line break. It is safe for a terminal, and text that a spreadsheet would
 * run as a formula gets an apostrophe before it.
 */
export function csvLine(cells: readonly (string | number)[]): string {
  return cells.map(csvCell).join(',');
}
