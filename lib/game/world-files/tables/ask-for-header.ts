import type { SourceFile } from '../source-file.js';
import { isFlag, isNumber, isRule } from '../tokens.js';
import { DELIMITERS, splitAt, splitDelimited } from './delimited.js';
import { roomList } from './exit-columns.js';
import { SEPARATOR } from './header.js';
import { splitStacked } from './stacked.js';
import { endsSentence, MAX_COLUMNS } from './table.js';

/** Shows a file's first record, and a header with what is plain already filled in. `choices` may replace each `?`. */
export function askForHeader(source: SourceFile, choices: string): string | undefined {
  // No reader guesses at other delimiters, such as the `:` of `1:Hall:2:0`, but a header that is written with one names it.
  const { text } = source.opening;
  const sign = /^[-\d ]+$/.test(text) ? ' ' : (SEPARATOR.exec(text)?.[0] ?? ',');
  const parts = splitAt(sign, text);
  const isUnusual = !DELIMITERS.includes(sign) && !text.includes('\t') && parts.length > 2 && parts.some(isNumber);
  const table = splitDelimited(source) ?? splitStacked(source, { mixedFields: 1 });
  const cells = isUnusual ? parts : (table?.rows[0]?.cells ?? []);
  if (cells.length < 2 || cells.length > MAX_COLUMNS / 2) return undefined;
  let texts = 0;
  const headings = cells.map((cell, index) => {
    if (isFlag(cell) || isRule(cell)) return 'skip';
    if (isNumber(cell) || cell === '') return index === 0 && !choices.includes('room') ? 'id' : '?';
    if (choices.includes('answer')) return cell.includes('?') ? 'question' : '?';
    return roomList(cell)?.fill('?').join(' ') ?? (texts++ === 0 ? 'name' : endsSentence(cell) ? 'text' : '?');
  });
  const shown = cells.map((cell) => cell.replace(/^(.{15}).{4,}$/su, '$1...')).join(' | ');
  const request = `Put this line first, with ${choices} or skip for each ?`;
  return `the first record is [${shown.replaceAll('\n', ' ')}]. ${request}: # Columns: ${headings.join(isUnusual ? sign : ', ')}`;
}
