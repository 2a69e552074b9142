import { load } from './packages.js';

/** One record of a CSV text. */
export interface CsvRow {
  /** The line on which it starts, from 1. */
  readonly line: number;
  /** Without their quotes and the blanks around those. A line break in a cell is `\n`. */
  readonly cells: string[];
}

/**
 * Reads CSV with any line ends, and with rows of any length. A quote in the middle of a cell is text. Gives `undefined`
 * if a cell starts with a quote but doesn't end with one.
 */
export function readCsv(text: string, delimiter: string): CsvRow[] | undefined {
  const { parse, CsvError } = load('csv-parse/sync');
  let records: string[][];
  try {
    const options = { delimiter, record_delimiter: '\n', trim: true, relax_quotes: true, relax_column_count: true };
    records = parse(text.replace(/\r\n?/g, '\n'), options);
  } catch (error) {
    if (error instanceof CsvError) return undefined;
    throw error;
  }
  let nextLine = 1;
  return records.map((cells) => {
    const line = nextLine;
    nextLine += cells.join('').split('\n').length;
    return { line, cells };
  });
}
