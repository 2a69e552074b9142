// Results as CSV: a row for each player of each game, which is the shape that pivot tables and data frames want.
// Reading can be generous about how a value is spelled, since a wrong guess fails the game's checksum.
import { asText, csvLine, readCsv } from '../../../text/index.js';
import { CLOCKS } from '../../players/game-time.js';
import { CONTENTION_FIELDS, type Contention } from '../contention.js';
import { CHECK_LENGTH, FORMAT, type SweepGame, type SweepSeat, winnersOf } from '../game.js';
import { BadLine, checkVersion, type Layout, type Line, NO_SWEEP_FILE, type Reading, readCutLine } from './layout.js';

/** `check` is last, so that a row that was cut anywhere shows it. */
const COLUMNS = [
  ...(['format', 'sweep', 'game', 'games', 'seed', 'players', 'lock', 'lineUps', 'elapsedMs', 'audit'] as const),
  ...(['seat', 'name', 'money', 'moves', 'win', 'status', 'error', 'check'] as const),
];
/** Those of a contention sweep. */
const ALL_COLUMNS = [...COLUMNS, ...CONTENTION_FIELDS];
const LONGEST_HEADER = csvLine(ALL_COLUMNS);
const LINE_BREAK = '\r\n';
/** The line with which a file tells Excel its delimiter. */
const DELIMITER_HINT = /^sep=.$/i;

type Column = (typeof ALL_COLUMNS)[number];
type Row = Record<Column, string>;

/** An older release's game under `free` has no setup, but may share a file with games that do. */
function columnsFor({ clock, elapsedMs }: SweepGame): readonly Column[] {
  return clock === undefined && elapsedMs === undefined ? COLUMNS : ALL_COLUMNS;
}

function encode(game: SweepGame): string {
  const winners = winnersOf(game);
  const rows = game.seats.map((seat, index) => {
    const names = { lock: asText(game.lock), name: asText(seat.name), busiestLock: asText(game.busiestLock ?? '') };
    const row = { ...game, ...seat, ...names, seat: index + 1, win: winners.has(seat) ? 1 / winners.size : 0 };
    return csvLine(columnsFor(game).map((column) => row[column] ?? '')) + LINE_BREAK;
  });
  return rows.join('');
}

/** A line's cells. We write no cell with a line break, so a line is a row. */
function splitRow(line: string, delimiter: string): string[] {
  // A line that isn't valid CSV was cut short inside quotes, or saved by a program that quotes nothing.
  const row = line.includes('"') ? readCsv(line, delimiter)?.[0] : undefined;
  return (row?.cells ?? line.split(delimiter)).map((cell) => cell.trim());
}

/** Takes off the apostrophe that keeps text from being a formula or a number. No name starts with one of its own. */
function toText(cell: string): string {
  return cell.replace(/^'/, '');
}

/** Passes over thousands marks, and decimals that are only zeros. */
function toInteger(cell: string): number {
  return Number(cell.replace(/[.,]0{1,2}$|[\s.,']/g, ''));
}

/** It may have a decimal comma. */
function toNumber(cell: string): number | undefined {
  return cell === '' ? undefined : Number(cell.replace(',', '.'));
}

function toContention(row: Row): Contention {
  const read = (field: (typeof CONTENTION_FIELDS)[number]): string | number | undefined => {
    if (field === 'busiestLock') return toText(row[field]) || undefined;
    if (field === 'timing' || field === 'model' || field === 'clock') return row[field].toLowerCase() || undefined;
    return field === 'places' && row[field] !== '' ? toInteger(row[field]) : toNumber(row[field]);
  };
  return Object.fromEntries(CONTENTION_FIELDS.map((field) => [field, read(field)]));
}

function toSeat({ name, money, moves, status, error }: Row): SweepSeat {
  const figures = { money: toInteger(money), moves: toInteger(moves) };
  return { name: toText(name), ...figures, status: status.toLowerCase() as SweepSeat['status'], error: toText(error) };
}

function toGame(row: Row, seats: readonly SweepSeat[]): SweepGame {
  return {
    format: FORMAT,
    sweep: row.sweep.toLowerCase(),
    game: toInteger(row.game),
    games: toInteger(row.games),
    seed: toInteger(row.seed),
    players: toInteger(row.players),
    lock: toText(row.lock),
    lineUps: toInteger(row.lineUps),
    elapsedMs: toNumber(row.elapsedMs),
    audit: row.audit.toLowerCase() as SweepGame['audit'],
    ...toContention(row),
    seats,
    check: row.check.toLowerCase(),
  };
}

/** A file's columns, in whatever order and with whatever delimiter it was saved. */
class Table {
  readonly addedColumn: string | undefined;
  readonly hasContention: boolean;
  readonly #delimiter: string;
  readonly #positions: readonly number[];

  constructor(header: string) {
    this.#delimiter = /[,;\t|]/.exec(header)?.[0] ?? ',';
    const titles = splitRow(header, this.#delimiter);
    const keys = titles.map((title) => title.toLowerCase().replace(/[ _-]/g, ''));
    if (!keys.includes('sweep')) throw new BadLine(`${NO_SWEEP_FILE}: its first line must name a sweep's columns`);
    this.hasContention = keys.includes('movespersecond') && keys.includes('clock');
    const columns = this.hasContention ? ALL_COLUMNS : COLUMNS;
    this.#positions = columns.map((column) => keys.indexOf(column.toLowerCase()));
    const lost = columns[this.#positions.indexOf(-1)];
    if (lost !== undefined)
      throw new BadLine(`the column "${lost}" is missing: these aren't games in format ${FORMAT}`);
    this.addedColumn = titles.find((title, at) => title !== '' && !this.#positions.includes(at));
  }

  read(text: string): Row {
    const cells = splitRow(text, this.#delimiter);
    return Object.fromEntries(
      ALL_COLUMNS.map((column, at) => [column, cells[this.#positions[at] as number] ?? '']),
    ) as Row;
  }
}

/** Whether a last line with no line break is only the start of a row. */
function isCutShort(line: string, { check, clock }: Row, { hasContention }: Table): boolean {
  // Inside quotes that were never closed, a delimiter moves other text into the place of the checksum.
  const isInQuotes = line.split('"').length % 2 === 0 && !/^c[\da-f]+$/i.test(check);
  const lacksEnd = hasContention && !CLOCKS.some((name) => name === clock.toLowerCase());
  return /^"?\d/.test(line) && (check.length < CHECK_LENGTH || isInQuotes || lacksEnd);
}

function createReader(): (line: Line) => Reading | undefined {
  let table: Table | undefined;
  /** The games that lack some rows. A game that still does at the end of the file counts as not played. */
  const partial = new Map<string, Map<number, SweepSeat>>();
  return ({ text, isEnded }) => {
    if (table === undefined) {
      if (!DELIMITER_HINT.test(text) && (isEnded || !LONGEST_HEADER.startsWith(text))) table = new Table(text);
      return undefined;
    }
    const row = table.read(text);
    const isAnotherHeader = row.check.toLowerCase() === 'check';
    if (isAnotherHeader) return undefined;
    const sweep = row.sweep.toLowerCase();
    if (!isEnded && isCutShort(text, row, table)) return readCutLine(sweep);
    if (/^s[\da-f]+$/.test(sweep)) checkVersion(toInteger(row.format));
    const [seat, players] = [toInteger(row.seat), toInteger(row.players)];
    if (row.check.length !== CHECK_LENGTH || !(seat >= 1 && seat <= players)) {
      throw new BadLine("this row isn't a player of a sweep's game; if it was cut short or added, delete it");
    }
    const key = `${row.game} ${row.check}`;
    const seats = (partial.get(key) ?? new Map<number, SweepSeat>()).set(seat, toSeat(row));
    partial.set(key, seats);
    const reading = { sweep, addedField: table.addedColumn };
    if (seats.size < players) return reading;
    partial.delete(key);
    const inOrder = [...seats].sort(([a], [b]) => a - b).map(([, each]) => each);
    return { ...reading, game: toGame(row, inOrder) };
  };
}

export const csvRows: Layout = { header: (game) => csvLine(columnsFor(game)) + LINE_BREAK, encode, createReader };
