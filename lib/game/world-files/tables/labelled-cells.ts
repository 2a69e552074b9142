import { describeValue } from '../../../errors.js';
import type { ExitDefinition } from '../../world/definition/definition.js';
import { isDirection } from '../directions.js';
import { parseExitList } from '../exit-line.js';
import { badFile } from '../source-file.js';
import { isNumber } from '../tokens.js';
import { headingKey, isNothing, isSkipped, type Table } from './table.js';

const LABELLED_ITEMS = /^(?:i|items?)\s*[:=](.*)$/is;

/** What the labelled cells of one row say. */
export interface Labelled {
  readonly exits: ExitDefinition[];
  readonly items: string[];
}

/**
 * Cells such as `N:2,S:0`, `WEST 3` and `I:3` say what they are, wherever they stand in a room's row. This reads them
 * and empties them, so that only cells whose position matters are left. `ids` are the rooms' ids, in lower case.
 */
export function liftLabelledCells({ header, rows }: Table, ids: ReadonlySet<string>): Labelled[] {
  const isRoom = (id: string): boolean =>
    isNumber(id) || isNothing(id) || ids.has(id.toLowerCase()) || /^exit$/i.test(id);
  const exitsIn = (text: string): ExitDefinition[] | undefined =>
    /^\D/.test(text) ? parseExitList(text, isRoom) : undefined;
  const keys = header?.cells.map(headingKey) ?? [];
  // A room may be called "North 2", so a column of names or descriptions holds no exits. Nor does a skipped one.
  const isText = keys.map((key, index) => /name|title|desc|text/.test(key) || isSkipped(header?.cells[index]));
  if (header === undefined)
    isText[1] = rows.some(({ cells: [, cell = ''] }) => !isNothing(cell) && exitsIn(cell) === undefined);

  return rows.map(({ at, cells }) => {
    const lifted: Labelled = { exits: [], items: [] };
    cells.forEach((cell, index) => {
      if (isText[index] || !/^[\p{L}*]/u.test(cell)) return;
      const items = LABELLED_ITEMS.exec(cell)?.[1];
      const span = isDirection(cell) && isNumber(cells[index + 1] ?? '') ? 2 : 1;
      const exits = exitsIn(cells.slice(index, index + span).join(' '));
      const isExpected = lifted.exits.length > 0 || /exit/.test(keys[index] ?? '');
      if (items !== undefined) lifted.items.push(items);
      else if (exits?.some(({ verb }) => isExpected || isDirection(verb)))
        for (const exit of exits) lifted.exits.push(exit);
      else if (isDirection(/^(\p{L}+) ?[:=]\s*\d/u.exec(cell)?.[1] ?? '')) {
        throw badFile(at, `expected exits such as "N:2,S:5", but found ${describeValue(cell)}`);
      } else return;
      cells.fill('', index, index + span);
    });
    return lifted;
  });
}
