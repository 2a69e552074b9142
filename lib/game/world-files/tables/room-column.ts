import type { Draft } from '../draft.js';
import { toId } from '../tokens.js';
import { isNothing } from './table.js';

/** The heading of the column that says where an item or a puzzle is. */
export const ROOM_HEADING =
  /^(?:item|puzzle|start|starting)?(?:room|location|place|roomlocation)(?:id|number|num|no)?$/;

/** The room that a cell names, or `undefined` if it says "nowhere". */
export function roomIn(cell: string, draft: Draft): string | undefined {
  return isNothing(cell) || (toId(cell) === '0' && !draft.findPlace('0')) ? undefined : toId(cell);
}

/** Whether cells name rooms, and nothing but rooms that exist. */
export function namesRooms(cells: readonly string[], draft: Draft): boolean {
  const rooms = cells.flatMap((cell) => roomIn(cell, draft) ?? []);
  return rooms.length > 0 && rooms.every((id) => draft.findPlace(id) !== undefined);
}
