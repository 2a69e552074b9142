import { describeValue } from '../../../errors.js';
import { type CsvRow, readCsv, splitLines } from '../../../text/index.js';
import { isDirection } from '../directions.js';
import { parseExitList } from '../exit-line.js';
import { badFile, type Note, type SourceFile } from '../source-file.js';
import { isCode, isComment, isNumber, isRule } from '../tokens.js';
import { headedOrder } from './exit-columns.js';
import type { Header, Row, Table } from './table.js';
import { endsSentence, filledWidth, hasWidth, headingKey, isSkipped, MAX_COLUMNS } from './table.js';

/** Those that prose is least likely to hold come first. */
export const DELIMITERS = ['~', '|', '\t', ';', ','];
const AFTER_ID = /^"?\d+"? *([~|\t;,])/;
/** A failed formula, such as `#REF!`. Taken for a comment, it would lose its row without a word. */
const SPREADSHEET_ERROR = /^#(?:N\/A|[A-Z/0]+[!?])$/;
/** A file with one field on each line has a delimiter in at most half of its lines, by way of prose. */
const MIN_SHARE_OF_LINES = 0.6;
const SAMPLE_LINES = 1000;
export const MAX_TITLE_LINES = 3;
/** One cell may match by chance, as in an item called "Map room". Two make a header. */
const HEADING =
  /^(?:room|item|puzzle)?(?:id|number|num|no|name|title|desc|description|question|answer|value|price|item|location|room|exits|north|south|n|s)$/;
/** What stands before the first heading of a header in a comment. */
export const HEADER_LABEL = /^#+\s*(?:(?:columns|format|fields|header|layout|schema|structure)\s*[:=]\s*)?/i;

/** Reads a file with one record on each line. Gives `undefined` if it has another layout. */
export function splitDelimited(source: SourceFile, given?: Header, fallback?: string): Table | undefined {
  const [delimiter = fallback, rival] = findDelimiters(source, given);
  if (delimiter === undefined) return undefined;
  const rows: Row[] = [];
  const notes: Note[] = [];
  let commentedHeader: Row | undefined;
  for (const { line, cells } of readRows(source, delimiter)) {
    const at = { file: source.file, line };
    const [first = ''] = cells;
    const filled = cells.filter((cell) => cell !== '');
    while (cells.length > MAX_COLUMNS && cells.at(-1) === '') cells.pop();
    if (isComment(first) && !SPREADSHEET_ERROR.test(first)) {
      if (rows.length === 0 && namesColumns(cells))
        commentedHeader = { at, cells: cells.with(0, first.replace(HEADER_LABEL, '')) };
    } else if (filled.every((cell) => isRule(cell.replaceAll(':', '')))) continue;
    else if (rows.length === 0 && filled.length === 1 && !(isNumber(filled[0] ?? '') && cells.length > 1))
      notes.push({ at, cause: 'this line is taken as a title, and is not read' });
    else if (cells.length > MAX_COLUMNS) throw badFile(at, `this row has more than ${MAX_COLUMNS} columns`);
    else rows.push({ at, cells });
  }
  const header = isHeader(rows, given) ? rows.shift() : commentedHeader;
  if (rows[0] === undefined || notes.length > MAX_TITLE_LINES) return undefined;
  if (rival !== undefined) {
    const doubt = `the rows are split at ${describeValue(delimiter)}, but ${describeValue(rival)} fits as well`;
    notes.push({ at: rows[0].at, cause: `${doubt}; put quotes around each cell that holds either` });
  }
  return { header, rows, notes, delimiter };
}

const sampleOf = ({ texts }: SourceFile, header?: Header): string[] =>
  texts.slice(0, SAMPLE_LINES).filter((text) => !isComment(text) && !isRule(text) && text !== header?.at.text);

/** A line's cells. What is in quotes is one cell. */
const cellsOf = (text: string, delimiter: string): string[] => splitAt(delimiter, text.replace(/"[^"]*"/g, '""'));

/**
 * The likeliest delimiter or, under a header, all that are best. To count cells isn't enough, as the commas of
 * `Lamp;1,2,3` may give the right number by chance. The wrong delimiter then shows by what it leaves in one cell, here
 * `Lamp;1`, or by a number for a name. Only a list or a skipped cell may look like several, and even those hold no tab.
 */
function findDelimiters(source: SourceFile, header?: Header): string[] {
  const sample = sampleOf(source, header);
  const shareOf = (test: (text: string) => boolean): number => sample.filter(test).length / sample.length;
  const common = DELIMITERS.filter((delimiter) => shareOf((text) => text.includes(delimiter)) > MIN_SHARE_OF_LINES);
  const afterId = DELIMITERS.filter((delimiter) => shareOf((text) => AFTER_ID.exec(text)?.[1] === delimiter) >= 0.5);
  const likeliest = [...afterId, ...common].slice(0, 1);
  if (header === undefined) return likeliest;
  const fit = (delimiter: string): number => shareOf((text) => hasWidth(cellsOf(text, delimiter), header.cells.length));
  const fits = (delimiter: string): boolean => fit(delimiter) > MIN_SHARE_OF_LINES;
  if (header.separator !== ',' && fits(header.separator)) return [header.separator];
  const mayBeList = header.cells.map((cell) => isSkipped(cell) || headedOrder(cell) || /exits|items/i.test(cell));
  const isOneCell = (cell: string, index: number): boolean =>
    isNumber(cell)
      ? !/name|text/i.test(header.cells[index] ?? '')
      : !isSplit(cell, mayBeList[index] ? ['\t'] : DELIMITERS);
  const candidates = [...new Set([...likeliest, ...DELIMITERS.filter(fits), ...common])];
  const scores = candidates.map((each) => fit(each) + shareOf((text) => cellsOf(text, each).every(isOneCell)));
  return candidates.filter((_, index) => scores[index] === Math.max(...scores));
}

/** Whether one of `delimiters` splits a text as prose would not: with no blank after it, or next to a number. */
function isSplit(text: string, delimiters: readonly string[]): boolean {
  return delimiters.some((delimiter) => {
    const cells = cellsOf(text.replace(/\d,\d{3}\b/g, '""'), delimiter);
    const couldBeProse = delimiter === ' ' || (',;'.includes(delimiter) && text.includes(`${delimiter} `));
    return cells.length > 1 && (!couldBeProse || cells.some(isNumber));
  });
}

/** Whether a line is surely several cells, as `Lamp|Bright` and `Lamp, 2` are, and not prose or a list of exits. */
export function isPlainRow(text: string, delimiters = DELIMITERS): boolean {
  const isExitList = parseExitList(text, () => true)?.some(({ verb }) => isDirection(verb));
  return isSplit(text, delimiters) && /\p{L}/u.test(text) && !isExitList;
}

/** The delimiter at which half the lines that aren't numbers are plainly rows under `header`, however short the rest. */
export function delimiterOfRows(source: SourceFile, header: Header): string | undefined {
  const texts = sampleOf(source, header).filter((text) => !isNumber(text));
  const width = header.cells.length;
  return [...DELIMITERS, header.separator].find((delimiter) => {
    const rows = texts.filter((text) => hasWidth(cellsOf(text, delimiter), width) && isPlainRow(text, [delimiter]));
    return rows.length > 0 && rows.length >= texts.length / 2;
  });
}

export const splitAt = (separator: string, text: string): string[] =>
  text.split(separator === ' ' ? /\s+/ : separator).map((cell) => cell.trim());

function namesColumns(cells: readonly string[]): boolean {
  return !cells.some(isCode) && cells.filter((cell) => HEADING.test(headingKey(cell))).length >= 2;
}

/** Headings that we don't know still make a header if they have no digits and stand over rows that start with an id. */
function isHeader([first, second]: readonly Row[], given?: Header): boolean {
  if (given && first?.at.line === given.at.line) return true;
  const cells = first?.cells ?? [];
  const startsWithId = !given?.isBinding || /id$|number$/.test(headingKey(given.cells[0] ?? ''));
  return namesColumns(cells) || (startsWithId && isCode(second?.cells[0] ?? '') && !/\d/.test(cells.join()));
}

/**
 * These files are mostly typed by hand, and a cell may start with speech: `"Hush," it says`. That is not CSV, so such a
 * cell is put in quotes first. Only spreadsheets put a line break inside quotes, and they write no `~` or `|`.
 */
function readRows(source: SourceFile, delimiter: string): CsvRow[] {
  if (!DELIMITERS.includes(delimiter))
    return [...source.lines()].map(({ line, text }) => ({ line, cells: splitAt(delimiter, text) }));
  const [blanks, inside] = [`[^\\S\n${delimiter}]*`, '~|'.includes(delimiter) ? '[^"\n]*' : '[^"]*'];
  const enclosed = `("${inside}(?:""${inside})*")${blanks}(?![^${delimiter}\n])`;
  const startsWithQuote = new RegExp(`(?<![^${delimiter}\n])${blanks}(?:${enclosed}|("[^${delimiter}\n]*))`, 'g');
  const csv = source.text
    .replace(/\r\n?/g, '\n')
    .replace(startsWithQuote, (_, quoted, speech) => quoted ?? `"${speech.replaceAll('"', '""')}"`);
  const tidy = (cell: string): string => (cell.includes('\n') ? cell.split(/\s*\n\s*/).join('\n') : cell).trim();
  // The parser builds an error for each row that is not as wide as its first, which under a comment or a title triples
  // the time to load. So it first gets an empty row of the usual width.
  const sample = csv.split('\n', SAMPLE_LINES);
  const model = delimiter.repeat(cellsOf(sample[sample.length >> 1] ?? '', delimiter).length - 1);
  const rows = readCsv(`${model}\n${csv}`, delimiter)?.slice(1) ?? [];
  return rows.map(({ line, cells }) => ({ line: line - 1, cells: cells.map(tidy) }));
}

/** Where the last column is prose, a row with too many cells has a comma in it. This puts the prose together again. */
export function rejoinProse(table: Table, source: SourceFile): Table {
  const { delimiter, header, rows, notes } = table;
  const width = (header ? [header] : rows).reduce((least, row) => Math.min(least, filledWidth(row)), MAX_COLUMNS);
  const wide = delimiter === ',' ? rows.filter(({ cells }) => cells[width]) : [];
  const isProse = header
    ? /desc|text|hint|question/.test(headingKey(header.cells[width - 1] ?? ''))
    : rows.some((row) => filledWidth(row) === width && endsSentence(row.cells[width - 1] ?? ''));
  const lines = isProse && wide.length > 0 ? splitLines(source.text) : [];
  for (const { at, cells } of wide) {
    const parts = cells.slice(width - 1).filter((cell) => cell !== '');
    const [line = '', prose] = [lines[(at.line as number) - 1], parts.join(', ')];
    // A comma of prose has a blank after it, and no full stop before it.
    if (!line.includes(prose) || endsSentence(parts[0] ?? '') || !(header || endsSentence(prose))) continue;
    cells.splice(width - 1, cells.length, prose);
    if (!line.includes(`,${prose}`)) notes.push({ at, cause: 'the extra commas are read as part of the last cell' });
  }
  return table;
}
