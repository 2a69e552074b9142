// EXITS, MAP and SCORE: what the player has found out so far. None of them names a room that hasn't been visited.
import { counted, figure } from '../../../text/index.js';
import { holdersOf } from '../../world/memory/holders.js';
import { NONE, PlaceWord, PuzzleWord } from '../../world/memory/layout.js';
import type { Journey } from './journey.js';
import { type Reply, tell } from './reply.js';
import { exitsLine, titleOf } from './rooms.js';
import type { Scene } from './scene.js';

/** A line for each way out of a place, such as `  NORTH  Boathouse`. */
function wayLines(scene: Scene, journey: Journey, place: number): string[] {
  const verbs = scene.waysOut(place);
  const width = verbs.reduce((widest, { length }) => Math.max(widest, length), 0);
  return verbs.map((verb) => {
    const end = journey.endOf(place, verb);
    const leadsTo = typeof end === 'string' ? end : journey.visited.has(end) ? titleOf(scene, end) : 'unexplored';
    return `  ${verb.padEnd(width)}  ${leadsTo}`;
  });
}

export function exits(scene: Scene, journey: Journey): Reply {
  const { place } = scene.hunter;
  return { lines: [exitsLine(scene, place), ...wayLines(scene, journey, place)], isMove: false };
}

/** A list and not a drawing, since exits may have any verb and need not fit a grid. */
export function map(scene: Scene, journey: Journey): Reply {
  const lines = [...journey.visited].flatMap((place) => [
    `${titleOf(scene, place)}${place === scene.hunter.place ? ' (you are here)' : ''}`,
    ...wayLines(scene, journey, place),
  ]);
  return { lines, isMove: false };
}

export function score(scene: Scene, { visited }: Journey, moves: number): Reply {
  const { store } = scene.engine;
  const { places, puzzles } = holdersOf(store);
  // A room with forced exits is only passed through, and a puzzle with no room is never asked.
  const rooms = places.filter((place) => visited.has(place) || store.read(place + PlaceWord.hasForcedExits) === 0);
  const asked = puzzles.filter((puzzle) => store.read(puzzle + PuzzleWord.place) !== NONE);
  const solved = asked.filter((puzzle) => store.read(puzzle + PuzzleWord.solved) === 1);
  const { carried } = scene;
  const worth = carried.reduce((sum, { item }) => sum + item.value, 0);
  return tell(
    `Moves: ${figure(moves)}`,
    `Rooms visited: ${figure(visited.size)} of ${figure(rooms.length)}`,
    ...(asked.length > 0 ? [`Puzzles solved: ${figure(solved.length)} of ${figure(asked.length)}`] : []),
    `Carrying: ${carried.length === 0 ? 'nothing' : `${counted(carried.length, 'item')}, worth ${figure(worth)}`}`,
    ...(scene.hasTrade ? [`Money: ${figure(scene.hunter.money)}`] : []),
  );
}
