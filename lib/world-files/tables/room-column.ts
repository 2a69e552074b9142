import type { Draft } from '../draft.js';
import { toId } from '../tokens.js';
import { type Column, isNothing } from './table.js';

/** The heading of the column that says where an item or a puzzle is. */
export const ROOM_HEADING =
  /^(?:item|puzzle|start|starting)?(?:room|location|place|roomlocation)(?:id|number|num|no)?$/;

/** The room that a cell names, or `undefined` if it says "nowhere". */
export function roomIn(cell: string | undefined, draft: Draft): string | undefined {
  if (cell === undefined || isNothing(cell)) return undefined;
  const id = toId(cell);
  return id === '0' && draft.findPlace(id) === undefined ? undefined : id;
}

/** Whether a column names rooms, and nothing but rooms that exist. */
export function namesRooms({ cells }: Column, draft: Draft): boolean {
  const rooms = cells.flatMap((cell) => roomIn(cell, draft) ?? []);
  return rooms.length > 0 && rooms.every((id) => draft.findPlace(id) !== undefined);
}
