import { describeValue, type FileLocation } from '../../../errors.js';
import type { ExitDefinition } from '../../world/definition/definition.js';
import type { Draft, DraftPlace } from '../draft.js';
import { parseExitLine, parseExitList } from '../exit-line.js';
import { badFile, type SourceFile, unexpected } from '../source-file.js';
import { addExitGrid, headedDirection, takeExitGrid } from '../tables/exit-columns.js';
import { isBindingLine, splitTable } from '../tables/header.js';
import { Columns } from '../tables/table.js';
import { isId, isNumber, isRule, toId } from '../tokens.js';

const LEADING_ID = /^([^\s,;:|~]+)[\s,;:|~]*(.*)$/s;
const HEADINGS = { id: /^(?:room|from|(?:room)?(?:id|number))$/ };
export const EXITS_SHAPE = 'a room\'s id and its exits, such as "2,EAST 1,WEST 3"';

/** A room's id, and then its labelled exits on the same line or on the next ones. */
export function labelledExits(source: SourceFile, draft: Draft): boolean {
  if (source.texts.some(isBindingLine) && splitTable(source, HEADINGS)?.header?.isBinding) return false;
  const isRoom = (id: string): boolean => isNumber(id) || draft.findPlace(id) !== undefined || /^exit$/i.test(id);
  let place: DraftPlace | undefined;
  for (const line of source.lines()) {
    if (isRule(line.text)) continue;
    const [, id = '', rest = ''] = LEADING_ID.exec(line.text) ?? [];
    let exits: ExitDefinition[] | undefined;
    if (isNumber(id) || (isId(id) && draft.findPlace(id) !== undefined)) {
      exits = rest === '' ? [] : parseExitList(rest, isRoom);
      if (exits !== undefined) place = placeOf(id, line, draft);
    } else exits = parseExitLine(line.text);
    if (place === undefined) return false;
    if (exits === undefined) throw unexpected(line, EXITS_SHAPE);
    for (const record of exits) if (record.to !== '0' || draft.findPlace('0')) place.exits.push({ record, at: line });
  }
  return true;
}

/** A table of a room's id and where each direction leads. */
export function tableExits(source: SourceFile, draft: Draft): boolean {
  const table = splitTable(source, HEADINGS);
  if (table === undefined) return false;
  const columns = new Columns(table);
  const mayLackIds = table.header?.isBinding || headedDirection(table.header?.cells[0]) !== undefined;
  const ids = columns.takeHeaded(HEADINGS).id ?? (mayLackIds ? undefined : columns.takeLeadingId());
  const grid = ids || mayLackIds ? takeExitGrid(table, columns) : undefined;
  if (grid === undefined) return false;
  const places = table.rows.map(({ at }, row) => placeOf(ids?.cells[row] ?? String(row + 1), at, draft));
  addExitGrid(grid, places, draft);
  columns.report(draft, { judged: false });
  return true;
}

function placeOf(id: string, at: FileLocation, draft: Draft): DraftPlace {
  const place = draft.findPlace(toId(id));
  if (place !== undefined) return place;
  throw badFile(at, `these are exits of room ${describeValue(id)}, which the rooms file does not have`);
}
