import type { FileLocation } from '../../errors.js';
import { badFile, type SourceFile } from '../source-file.js';
import { isCode, isComment, isNumber, isRule } from '../tokens.js';
import { headingKey, MAX_COLUMNS, type Row, type Table } from './table.js';

/** Those that prose is least likely to hold come first. */
const DELIMITERS = ['~', '|', '\t', ';', ','];
const AFTER_ID = /^"?\d+"? *([~|\t;,])/;
/** Spreadsheets write these, and only they put a line break inside quotes. */
const SPREADSHEET_DELIMITERS = '\t;,';
/** A failed formula, such as `#REF!`. Taken for a comment, it would lose its row without a word. */
const SPREADSHEET_ERROR = /^#(?:N\/A|[A-Z/0]+[!?])$/;
/** A file with one field on each line has a delimiter in at most half of its lines, by way of prose. */
const MIN_SHARE_OF_LINES = 0.6;
const SAMPLE_LINES = 1000;
const MAX_TITLE_LINES = 3;
/** One cell may match by chance, as in an item called "Map room". Two make a header. */
const HEADING =
  /^(?:room|item|puzzle)?(?:id|number|num|no|name|title|desc|description|question|answer|value|price|item|location|room|exits|north|south|n|s)$/;

/** Reads a file with one record on each line. Gives `undefined` if it has another layout. */
export function splitDelimited(source: SourceFile): Table | undefined {
  const delimiter = findDelimiter(source);
  if (delimiter === undefined) return undefined;
  const rows: Row[] = [];
  const titles: FileLocation[] = [];
  let commentedHeader: Row | undefined;
  for (const row of scanRows(source, delimiter)) {
    const { at, cells } = row;
    const filled = cells.filter((cell) => cell !== '');
    if (isComment(cells[0] ?? '') && !SPREADSHEET_ERROR.test(cells[0] ?? '')) {
      if (rows.length === 0 && namesColumns(row)) commentedHeader = row;
    } else if (filled.every((cell) => isRule(cell.replaceAll(':', '')))) continue;
    else if (rows.length === 0 && filled.length === 1 && !(isNumber(filled[0] ?? '') && cells.length > 1))
      titles.push(at);
    else if (cells.length > MAX_COLUMNS) throw badFile(at, `this row has more than ${MAX_COLUMNS} columns`);
    else rows.push(row);
  }
  const header = isHeader(rows) ? rows.shift() : commentedHeader;
  return rows.length === 0 || titles.length > MAX_TITLE_LINES ? undefined : { header, rows, titles, delimiter };
}

function findDelimiter({ texts }: SourceFile): string | undefined {
  const sample = texts.slice(0, SAMPLE_LINES).filter((text) => !isComment(text) && !isRule(text));
  const shareOf = (test: (text: string) => boolean): number => sample.filter(test).length / sample.length;
  return (
    DELIMITERS.find((delimiter) => shareOf((text) => AFTER_ID.exec(text)?.[1] === delimiter) >= 0.5) ??
    DELIMITERS.find((delimiter) => shareOf((text) => text.includes(delimiter)) > MIN_SHARE_OF_LINES)
  );
}

function namesColumns({ cells }: Row): boolean {
  return !cells.some(isCode) && cells.filter((cell) => HEADING.test(headingKey(cell))).length >= 2;
}

/** Headings that we don't know still make a header if they have no digits and stand over rows that start with an id. */
function isHeader([first, second]: readonly Row[]): boolean {
  if (first === undefined) return false;
  return namesColumns(first) || (isCode(second?.cells[0] ?? '') && !first.cells.some((cell) => /\d/.test(cell)));
}

/**
 * A cell is quoted only if its closing quote also ends it. CSV parsers stop at any other quote, but these files are
 * mostly typed by hand, and their text may well start with speech.
 */
function* scanRows({ file, text: raw }: SourceFile, delimiter: string): Generator<Row> {
  const text = `${raw.replace(/\r\n?/g, '\n')}\n`;
  const cellEnd = new RegExp(`[${delimiter}\n]`, 'g');
  const findEnd = (from: number): number => {
    cellEnd.lastIndex = from;
    cellEnd.test(text);
    return cellEnd.lastIndex - 1;
  };
  let row: Row = { at: { file, line: 1 }, cells: [] };
  for (let start = 0, line = 1; start < text.length; ) {
    let end = findEnd(start);
    let cell = text.slice(start, end).trim();
    const open = cell.startsWith('"') ? text.indexOf('"', start) : -1;
    const close = open < 0 ? -1 : closingQuote(text, open);
    if (close >= 0) {
      const quoted = text.slice(open + 1, close).split('\n');
      const after = findEnd(close);
      if (
        text.slice(close + 1, after).trim() === '' &&
        (quoted.length === 1 || SPREADSHEET_DELIMITERS.includes(delimiter))
      ) {
        cell = quoted
          .map((part) => part.trim())
          .filter((part) => part !== '')
          .join('\n')
          .replaceAll('""', '"');
        line += quoted.length - 1;
        end = after;
      }
    }
    row.cells.push(cell);
    start = end + 1;
    if (text[end] !== '\n') continue;
    while (row.cells.length > MAX_COLUMNS && row.cells.at(-1) === '') row.cells.pop();
    yield row;
    row = { at: { file, line: ++line }, cells: [] };
  }
}

/** The next quote that isn't doubled, or -1. */
function closingQuote(text: string, open: number): number {
  let at = text.indexOf('"', open + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}
