import type { FileLocation } from '../../errors.js';
import type { Draft } from '../draft.js';
import { badFile } from '../source-file.js';
import { isCode, isFlag, isNumber } from '../tokens.js';

/** One record of a table. */
export interface Row {
  readonly at: FileLocation;
  readonly cells: string[];
}

/** Records of cells, whether a file has one record on each line or one cell on each line. */
export interface Table {
  readonly header: Row | undefined;
  readonly rows: readonly Row[];
  readonly delimiter?: string;
  /** Lines above the table, which aren't read. */
  readonly titles: readonly FileLocation[];
}

/** One cell of every row. */
export interface Column {
  /** Counted from 1. */
  readonly number: number;
  readonly heading: string | undefined;
  readonly cells: readonly string[];
  /** `mixed` is numbers in some rows and text in others. Cells that say "nothing" don't count. */
  readonly type: 'empty' | 'flag' | 'number' | 'text' | 'mixed';
}

/** No world needs more, and without a bound one wide row would make every row that wide. */
export const MAX_COLUMNS = 64;

/** Whether a cell says that there is nothing. */
export const isNothing = (cell: string): boolean => /^(?:|-|-1|none|null|n\/a)$/i.test(cell);

/** A heading as it is matched: only its letters, in lower case, and nothing that is in brackets. */
export const headingKey = (heading: string): string => heading.toLowerCase().replace(/\(.*|\P{L}/gsu, '');

export const endsSentence = (cell: string): boolean => /[.!?]["'”]?$/.test(cell.slice(-2));
export const isText = ({ type }: Column): boolean => type === 'text' || type === 'mixed';
export const isNumeric = ({ type }: Column): boolean => type === 'number';

export function averageLength({ cells }: Column): number {
  return cells.reduce((sum, cell) => sum + cell.length, 0) / cells.length;
}

/** The share of a column's cells that pass `test`. */
export function share({ cells }: Column, test: (cell: string) => boolean): number {
  return cells.filter(test).length / cells.length;
}

function typeOf(cells: readonly string[]): Column['type'] {
  const filled = cells.filter((cell) => isNumber(cell) || !isNothing(cell));
  if (filled.length === 0) return 'empty';
  if (filled.every(isFlag)) return 'flag';
  if (filled.every(isNumber)) return 'number';
  return filled.some(isNumber) ? 'mixed' : 'text';
}

/** Hands out each column of a table once, and so knows which were left unread. */
export class Columns {
  readonly #table: Table;
  #free: Column[];
  readonly #roles: [role: string, column: Column][] = [];

  constructor(table: Table) {
    this.#table = table;
    const width = table.rows.reduce(
      (widest, { cells }) => Math.max(widest, cells.length),
      table.header?.cells.length ?? 0,
    );
    this.#free = Array.from({ length: width }, (_, index) => {
      const cells = table.rows.map((row) => row.cells[index] ?? '');
      return { number: index + 1, heading: table.header?.cells[index] || undefined, cells, type: typeOf(cells) };
    });
  }

  /** The columns not yet taken that pass `test`. */
  free(test: (column: Column) => boolean): Column[] {
    return this.#free.filter(test);
  }

  take(role: string, column: Column | undefined): Column | undefined {
    if (column === undefined) return undefined;
    this.#free = this.#free.filter((each) => each !== column);
    this.#roles.push([role, column]);
    return column;
  }

  /** Takes the first column whose heading matches. */
  takeHeaded(role: string, heading: RegExp): Column | undefined {
    return this.take(
      role,
      this.#free.find((column) => column.heading !== undefined && heading.test(headingKey(column.heading))),
    );
  }

  /** Takes the first column that isn't empty, if it looks like ids and no column before it is taken. */
  takeLeadingId(): Column | undefined {
    const [first] = this.free(({ type }) => type !== 'empty');
    const leads = first !== undefined && this.#roles.every(([, { number }]) => number > first.number);
    return leads && first.cells.every(isCode) ? this.take('id', first) : undefined;
  }

  /** Takes a name and a description by their headings, or else by type. The name comes first, unless only it is prose. */
  takeTexts(headings: { name: RegExp; description: RegExp }): {
    name: Column | undefined;
    description: Column | undefined;
  } {
    let name = this.takeHeaded('name', headings.name);
    let description = this.takeHeaded('description', headings.description);
    const isProse = (column: Column): boolean => share(column, endsSentence) > 0.5;
    if (name !== undefined)
      return {
        name,
        description:
          description ?? this.take('description', this.free((column) => isText(column) && isProse(column))[0]),
      };
    const [first, ...rest] = this.free(isText);
    if (description === undefined && first !== undefined) {
      const [longest] = rest.sort((a, b) => averageLength(b) - averageLength(a));
      const leads =
        isProse(first) && !rest.some(isProse) && averageLength(first) > (longest ? averageLength(longest) : 0);
      description = this.take('description', leads ? first : longest);
    }
    name = this.take('name', this.free(isText)[0]);
    return { name, description };
  }

  /** Call it once all that is known is taken. What is left over may show that a comma in `text` split it in two. */
  checkCommas(text: Column | undefined): void {
    const { delimiter, header, rows } = this.#table;
    if (delimiter !== ',') return;
    for (const column of this.free(({ heading }) => heading === undefined)) {
      const isStray = (cell: string): boolean =>
        header
          ? column.number > header.cells.length
          : endsSentence(cell) || (isText(column) && column.number === (text?.number ?? 0) - 1);
      const row = rows[column.cells.findIndex((cell) => cell !== '' && isStray(cell))];
      if (row !== undefined)
        throw badFile(row.at, `column ${column.number} is one too many; put quotes around text that holds a comma`);
    }
  }

  /** Warns of whatever in the table was not read and, if the reading rests on a judgement, says what it was. */
  report(draft: Draft, { judged }: { judged: boolean }): void {
    const { header, rows, titles } = this.#table;
    const { at } = header ?? (rows[0] as Row);
    for (const title of titles) draft.warn(title, 'this line is taken as a title, and is not read');
    if (judged) {
      const roles = this.#roles
        .toSorted(([, a], [, b]) => a.number - b.number)
        .map(([role, { number }]) => `${number} ${role}`);
      draft.warn(at, `no header names the columns, so they are read as: ${roles.join(', ')}`);
    }
    const unread = this.free(({ type }) => type !== 'empty' && type !== 'flag');
    const names = unread.map(({ number, heading }) =>
      heading === undefined ? number : `${number} (${heading.slice(0, 40)})`,
    );
    if (names.length > 0)
      draft.warn(
        at,
        `${names.length > 1 ? 'columns' : 'column'} ${names.join(', ')} ${names.length > 1 ? 'are' : 'is'} not read`,
      );
  }
}
