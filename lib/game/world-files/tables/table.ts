import { describeValue, type FileLocation } from '../../../errors.js';
import type { Draft } from '../draft.js';
import { badFile, type Line, type Note, UnclearCells } from '../source-file.js';
import { isCode, isFlag, isNumber, matcher } from '../tokens.js';

/** One record of a table. */
export interface Row {
  readonly at: FileLocation;
  readonly cells: string[];
}

/** A header that was found before the file was split. */
export interface Header extends Row {
  readonly at: Line;
  /** What stands between its headings. */
  readonly separator: string;
  /** Whether it is a `# Columns:` line. */
  readonly isBinding: boolean;
}

/** The headings that one kind of file may have, by the role of their column. They are matched against `headingKey`. */
export type Headings = Readonly<Record<string, RegExp>>;

/** Records of cells, whether a file has one record on each line or one cell on each line. */
export interface Table {
  readonly header?: (Row & Partial<Pick<Header, 'isBinding'>>) | undefined;
  readonly rows: readonly Row[];
  readonly delimiter?: string;
  /** Warnings, to be given if the table is used. */
  readonly notes: Note[];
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

type Texts = Partial<Record<'name' | 'description', Column>>;

/** No world needs more, and without a bound one wide row would make every row that wide. */
export const MAX_COLUMNS = 64;

/** Whether a cell says that there is nothing. */
export const isNothing = matcher(/^(?:|-|-1|none|null|n\/a)$/i);

/** A heading as it is matched: only its letters, in lower case, and nothing that is in brackets. */
export const headingKey = (heading: string): string => heading.toLowerCase().replace(/\(.*|\P{L}/gsu, '');

export const isHeading = (cell: string, headings: Headings): boolean =>
  Object.values(headings).some((pattern) => pattern.test(headingKey(cell)));
export const isSkipped = (heading = ''): boolean => /^(?:skip|ignore|[-_])(?:\.\.\.)?$/i.test(heading);
export const endsSentence = (cell: string): boolean => /[.!?]["'”]?$/.test(cell.slice(-2));
export const isText = ({ type }: Column): boolean => type === 'text' || type === 'mixed';
export const isNumeric = ({ type }: Column): boolean => type === 'number';

export const filledWidth = ({ cells }: Row): number => cells.findLastIndex((cell) => cell !== '') + 1;
/** Whether there are `width` cells, and after those only empty ones. */
export const hasWidth = (cells: string[], width: number) => cells.length >= width && !cells.slice(width).some(Boolean);
export const averageLength = ({ cells }: Column): number => cells.join('').length / cells.length;
/** The share of a column's cells that pass `test`. */
export const share = ({ cells }: Column, test: (cell: string) => boolean) => cells.filter(test).length / cells.length;
/** A column's cell in a row, unless there is no such column or the cell is empty. */
export const cellOf = (column: Column | undefined, row: number): string | undefined => column?.cells[row] || undefined;

/** A count or a value: `12`, or `12.0` and `12.00` as spreadsheets export it. `1.000` and `1,000` could be 1 or 1000. */
export function wholeIn(cell: string | undefined, what: string, at: FileLocation): number | undefined {
  if (cell === undefined) return undefined;
  if (/^\d+(?:\.00?)?$/.test(cell)) return Number(cell);
  throw badFile(at, `expected ${what}, but found ${describeValue(cell)}`);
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
    const width = table.rows.reduce((most, { cells }) => Math.max(most, cells.length), table.header?.cells.length ?? 0);
    this.#free = Array.from({ length: width }, (_, index) => {
      const cells = table.rows.map((row) => row.cells[index] ?? '');
      return { number: index + 1, heading: table.header?.cells[index] || undefined, cells, type: typeOf(cells) };
    }).filter(({ heading }) => !isSkipped(heading));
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

  /** Takes, for each role, the first column whose heading matches. Text under a repeated heading is joined. */
  takeHeaded<Role extends string>(headings: Record<Role, RegExp>): Partial<Record<Role, Column>> {
    const roles: Partial<Record<Role, Column>> = {};
    for (const role in headings) {
      const [first, ...more] = this.free(({ heading = '' }) => headings[role].test(headingKey(heading)));
      roles[role] = this.take(role, first);
      for (const part of role === 'description' || role === 'question' ? more : []) {
        if (!this.#table.header?.isBinding && part.heading !== first?.heading) continue;
        const cells = part.cells.map((cell, row) => `${roles[role]?.cells[row]}\n${cell}`.trim());
        roles[role] = this.take(role, part) && { ...(first as Column), cells };
      }
    }
    return roles;
  }

  /** Takes the first column that isn't empty, if it looks like ids and no column before it is taken. */
  takeLeadingId(): Column | undefined {
    const [first] = this.free(({ type }) => type !== 'empty');
    const leads = first !== undefined && this.#roles.every(([, { number }]) => number > first.number);
    return leads && first.cells.every(isCode) ? this.take('id', first) : undefined;
  }

  /** Takes by type the name and the description that no heading gave. The name comes first, unless only it is prose. */
  takeTexts({ name, description }: Texts): Texts {
    const isProse = (column: Column): boolean => isText(column) && share(column, endsSentence) > 0.5;
    if (name !== undefined)
      return { name, description: description ?? this.take('description', this.free(isProse)[0]) };
    const [first, ...rest] = this.free(isText);
    if (description === undefined && first !== undefined) {
      const [longest] = rest.sort((a, b) => averageLength(b) - averageLength(a));
      const leads =
        isProse(first) && !rest.some(isProse) && averageLength(first) > (longest ? averageLength(longest) : 0);
      description = this.take('description', leads ? first : longest);
    }
    return { name: this.take('name', this.free(isText)[0]), description };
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
      const at = rows[column.cells.findIndex((cell) => cell !== '' && isStray(cell))]?.at;
      if (at) throw new UnclearCells({ at, cause: `column ${column.number} is one too many, or a comma needs quotes` });
    }
  }

  /** Warns of whatever in the table was not read and, if the reading rests on a judgement, says what it was. */
  report(draft: Draft, { judged }: { judged: boolean }): void {
    const { header, rows, notes } = this.#table;
    const { at } = header ?? (rows[0] as Row);
    for (const note of notes) draft.warn(note.at, note.cause);
    const roles = this.#roles
      .sort(([, a], [, b]) => a.number - b.number)
      .map(([role, { number }]) => `${number} ${role}`);
    if (judged) draft.warn(at, `no header names the columns, so they are read as: ${roles.join(', ')}`);
    const unread = this.free(({ type }) => type !== 'empty' && type !== 'flag');
    const names = unread.map(({ number, heading }) => (heading ? `${number} (${heading.slice(0, 40)})` : number));
    if (names.length > 1) draft.warn(at, `columns ${names.join(', ')} are not read`);
    else if (names.length > 0) draft.warn(at, `column ${names[0]} is not read`);
  }
}
