import type { Draft } from '../draft.js';
import type { SourceFile } from '../source-file.js';
import { splitTable } from '../tables/header.js';
import { namesRooms, ROOM_HEADING, roomIn } from '../tables/room-column.js';
import { splitStacked } from '../tables/stacked.js';
import type { Column, Table } from '../tables/table.js';
import { averageLength, Columns, cellOf, isNumeric, isText, share, wholeIn } from '../tables/table.js';
import { toId } from '../tokens.js';

const HEADINGS = {
  id: /^(?:puzzle)?(?:id|number|num|no|nr)$/,
  name: /^(?:puzzle)?(?:name|title)$/,
  question: /^(?:puzzle)?(?:question|riddle|desc|description|text)$/,
  answer: /^(?:puzzle|correct)?(?:answer|solution)$/,
  room: ROOM_HEADING,
  attempts: /^(?:numberof|num|max|allowed)?(?:attempts|tries)(?:allowed)?$/,
  hint: /^(?:puzzle)?(?:hint|clue)$/,
  reward: /^reward$/,
};
type Role = keyof typeof HEADINGS;
type Roles = Partial<Record<Role, Column>>;

/** More than this is no number of attempts that anybody allows. */
const MAX_LIKELY_ATTEMPTS = 10;

/** Puzzles with a cell for each field, across a row or down the lines. */
export function tablePuzzles(source: SourceFile, draft: Draft): boolean {
  const table = splitTable(source, HEADINGS, () => splitStacked(source, { mixedFields: 1 }));
  if (table === undefined) return false;
  const columns = new Columns(table);
  const roles = table.header ? columns.takeHeaded(HEADINGS) : byType(table, columns, draft);
  if (roles.question === undefined || roles.answer === undefined) return false;
  if (table.header) columns.checkCommas(roles.question);

  for (const [row, { at }] of table.rows.entries()) {
    const cell = (role: Role): string | undefined => cellOf(roles[role], row);
    const answer = cell('answer');
    if (answer === undefined) {
      draft.warn(at, 'this puzzle has no answer; it is left out');
      continue;
    }
    const id = toId(cell('id') ?? String(row + 1));
    const puzzle = {
      id,
      name: cell('name') ?? `Puzzle ${id}`,
      description: cell('question'),
      place: roomIn(cell('room') ?? '', draft),
      answers: [answer],
      attempts: wholeIn(cell('attempts'), 'a number of attempts', at),
      hint: cell('hint'),
      reward: cell('reward'),
    };
    draft.add('puzzles', puzzle, at);
  }
  columns.report(draft, { judged: table.header === undefined });
  return true;
}

/** The question is the text that asks, and the answer is the shorter cell after it. A name is before, a hint after. */
function byType({ rows }: Table, columns: Columns, draft: Draft): Roles {
  if (rows.some(({ cells }) => cells.length !== rows[0]?.cells.length)) return {};
  const texts = columns.free(isText);
  const asking = texts.filter((column) => share(column, (cell) => cell.includes('?')) >= 1 / 3);
  const [question] = asking.length > 0 ? asking : texts.toSorted((a, b) => averageLength(b) - averageLength(a));
  if (question?.type !== 'text') return {};
  const [answer, next] = columns.free(({ number }) => number > question.number);
  const before = texts.filter(({ number }) => number < question.number);
  const after = texts.filter(({ number }) => number > question.number + 1);
  if (answer === undefined || before.length > 1 || averageLength(answer) >= averageLength(question)) return {};
  // A shorter text next to it could as well be the answer, and so could any text that comes after a column of rooms.
  if (next !== undefined && isText(next) && averageLength(next) < averageLength(answer)) return {};
  const couldBeRooms = isNumeric(answer) && before.length + after.length > 0 && namesRooms(answer.cells, draft);
  if (couldBeRooms && !question.cells.every(asksForNumber)) return {};
  // One record alone shows no pattern, so a second question in it means that the records weren't told apart.
  if (rows.length === 1 && (asking.length > 1 || after.length > 2)) return {};
  return {
    question: columns.take('question', question),
    answer: columns.take('answer', answer),
    name: columns.take('name', before[0]),
    hint: columns.take('hint', after.length === 1 ? after[0] : undefined),
    ...takeNumbers(columns, question, draft),
  };
}

const asksForNumber = (question: string): boolean => /\d|how (?:many|much|old|long|far)|number/i.test(question);

/** Numbers that count up from the first row are ids. Of the others, a room or attempts is taken only with no rival. */
function takeNumbers(columns: Columns, question: Column, draft: Draft): Roles {
  const leading = (): Column[] => columns.free((column) => isNumeric(column) && column.number < question.number);
  const countsUp = ({ cells }: Column): boolean =>
    Number(cells[0]) <= 1 && cells.every((cell, row) => Number(cell) === Number(cells[0]) + row);
  const isSteady = ({ cells }: Column): boolean => cells.length > 1 && cells.every((cell) => cell === cells[0]);
  const isFew = ({ cells }: Column): boolean =>
    cells.every((cell) => Number(cell) >= 1 && Number(cell) <= MAX_LIKELY_ATTEMPTS);
  const only = (candidates: Column[]): Column | undefined => (candidates.length === 1 ? candidates[0] : undefined);
  const couldBeRoom = (column: Column): boolean =>
    isNumeric(column) && !isSteady(column) && namesRooms(column.cells, draft);

  const id = columns.take('id', leading().find(countsUp));
  const few = (): Column[] => columns.free((column) => isNumeric(column) && isFew(column));
  const steady = columns.take('attempts', only(few().filter(isSteady)));
  // A lone small number after the answer could be either, so it is a room only once the attempts are found.
  const trailing = columns.free((column) => couldBeRoom(column) && column.number > question.number);
  const clear = only(trailing.filter((column) => steady !== undefined || !isFew(column)));
  const room = columns.take('room', clear ?? only(leading().filter(couldBeRoom)));
  const rest = few().filter((column) => column.number > question.number && (room || !couldBeRoom(column)));
  return { id, room, attempts: steady ?? columns.take('attempts', only(rest)) };
}
