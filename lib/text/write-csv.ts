import { plainText } from './plain-text.js';

/** What makes a spreadsheet run a cell. Some skip blanks first, and some take the full-width signs too. */
const FORMULA = /^\s*[=+\-@＝＋－＠]/;
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?(e[+-]?\d+)?$/;
/** Besides what RFC 4180 asks for: the other delimiters that spreadsheets split at, and blanks that they would trim. */
const NEEDS_QUOTES = /[",;\t\n]|^\s|\s$/;
const MONTH =
  'jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sept?|oct|(sept|octo|nov|dec)(em)?ber|nov|dec';
/** What a spreadsheet reads as an amount, a date or a time: digits, among signs and the few words that those have. */
const FIGURE = new RegExp(String.raw`^(?=.*\d)(\P{L}|(${MONTH}|[ap]m|e|t)(?!\p{L}))+$`, 'iu');
const CONSTANT = /^(?:true|false|#[a-z/0]+[!?]?)$/i;

/** Puts an apostrophe before a name that a spreadsheet would turn into a value, such as `0.10`, `1/2` or `true`. */
export function asText(name: string): string {
  return FIGURE.test(name) || CONSTANT.test(name) ? `'${name}` : name;
}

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
