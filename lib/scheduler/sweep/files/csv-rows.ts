// Results as CSV: a row for each player of each game, which is the shape that pivot tables and data frames want.
// Reading can be generous about how a value is spelled, since a wrong guess fails the game's checksum.
import { asText, csvLine } from '../../../text/csv.js';
import { CHECK_LENGTH, FORMAT, type SweepGame, type SweepSeat, winnersOf } from '../game.js';
import { BadLine, checkVersion, type Layout, type Line, NO_SWEEP_FILE, type Reading, readCutLine } from './layout.js';

/** `check` is last, so that a row that was cut anywhere shows it. */
const COLUMNS = [
  ...(['format', 'sweep', 'game', 'games', 'seed', 'players', 'lock', 'lineUps', 'elapsedMs', 'audit'] as const),
  ...(['seat', 'name', 'money', 'moves', 'win', 'status', 'error', 'check'] as const),
];
const HEADER = csvLine(COLUMNS);
const LINE_BREAK = '\r\n';
/** The line with which a file tells Excel its delimiter. */
const DELIMITER_HINT = /^sep=.$/i;

type Row = Record<(typeof COLUMNS)[number], string>;

function encode(game: SweepGame): string {
  const winners = winnersOf(game);
  const rows = game.seats.map((seat, index) => {
    const names = { lock: asText(game.lock), name: asText(seat.name) };
    const row = { ...game, ...seat, ...names, seat: index + 1, win: winners.has(seat) ? 1 / winners.size : 0 };
    return csvLine(COLUMNS.map((column) => row[column] ?? '')) + LINE_BREAK;
  });
  return rows.join('');
}

/** Matches a cell, quoted or not, with the delimiter before it. We write no cell with a line break. */
function cellPattern(delimiter: string): RegExp {
  return new RegExp(`[${delimiter}](?: *"((?:[^"]|"")*)" *(?=[${delimiter}]|$)|([^${delimiter}]*))`, 'g');
}

/** Takes off the apostrophe that keeps text from being a formula or a number. No name starts with one of its own. */
function toText(cell: string): string {
  return cell.replace(/^'/, '');
}

/** Passes over thousands marks, and decimals that are only zeros. */
function toInteger(cell: string): number {
  return Number(cell.replace(/[.,]0{1,2}$|[\s.,']/g, ''));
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
    elapsedMs: row.elapsedMs === '' ? undefined : Number(row.elapsedMs.replace(',', '.')),
    audit: row.audit.toLowerCase() as SweepGame['audit'],
    seats,
    check: row.check.toLowerCase(),
  };
}

/** A file's columns, in whatever order and with whatever delimiter it was saved. */
class Table {
  readonly addedColumn: string | undefined;
  readonly #delimiter: string;
  readonly #cell: RegExp;
  readonly #positions: readonly number[];

  constructor(header: string) {
    this.#delimiter = /[,;\t|]/.exec(header)?.[0] ?? ',';
    this.#cell = cellPattern(this.#delimiter);
    const titles = this.#split(header);
    const keys = titles.map((title) => title.toLowerCase().replace(/[ _-]/g, ''));
    this.#positions = COLUMNS.map((column) => keys.indexOf(column.toLowerCase()));
    if (!keys.includes('sweep')) throw new BadLine(`${NO_SWEEP_FILE}: its first line must name a sweep's columns`);
    const lost = COLUMNS[this.#positions.indexOf(-1)];
    if (lost !== undefined)
      throw new BadLine(`the column "${lost}" is missing: these aren't games in format ${FORMAT}`);
    this.addedColumn = titles.find((title, at) => title !== '' && !this.#positions.includes(at));
  }

  read(text: string): Row {
    const cells = this.#split(text);
    return Object.fromEntries(COLUMNS.map((column, at) => [column, cells[this.#positions[at] as number] ?? ''])) as Row;
  }

  #split(text: string): string[] {
    const matches = (this.#delimiter + text).matchAll(this.#cell);
    return Array.from(matches, ([, quoted, bare]) => (bare ?? (quoted as string).replaceAll('""', '"')).trim());
  }
}

function createReader(): (line: Line) => Reading | undefined {
  let table: Table | undefined;
  /** The games that lack some rows. A game that still does at the end of the file counts as not played. */
  const partial = new Map<string, Map<number, SweepSeat>>();
  return ({ text, isEnded }) => {
    if (table === undefined) {
      if (!DELIMITER_HINT.test(text) && (isEnded || !HEADER.startsWith(text))) table = new Table(text);
      return undefined;
    }
    const row = table.read(text);
    const isAnotherHeader = row.check.toLowerCase() === 'check';
    if (isAnotherHeader) return undefined;
    const sweep = row.sweep.toLowerCase();
    if (!isEnded && row.check.length < CHECK_LENGTH && /^"?\d/.test(text)) return readCutLine(sweep);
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

export const csvRows: Layout = { header: HEADER + LINE_BREAK, encode, createReader };
