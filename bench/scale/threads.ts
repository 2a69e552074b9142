// What more threads do to a game.

import { generateWorld, type WorldDefinition } from '../../lib/index.js';
import { packageFile } from '../../lib/package-files.js';
import { figure } from '../../lib/text/index.js';
import { gameEntrant, poolIn, robots, sampleMoves } from '../game/play.js';
import type { Case, Entrant } from '../harness/case.js';
import { speedRatio } from '../harness/formulas.js';

const WINGS = ['EAST', 'WEST'];
const RUN = 256;
/** A large world takes long to fill a thread's caches, so its samples are this many times the usual length. */
const STRETCH = 10;
/** The crowd's games have this many moves in all for each millisecond of the usual sample. */
const MOVES_PER_MS = 100_000;
const WARM_UP_GAMES = 5;

/**
 * Copies records for each wing. A thread keeps the views of only the first records, so the wings alternate, and neither is
 * the quicker to play in. They do so in long runs, so that they share next to no cache line.
 */
function forBothWings<Part>(records: readonly Part[], copy: (record: Part, wing: string) => Part): Part[] {
  const runs = Array.from({ length: Math.ceil(records.length / RUN) }, (_, run) =>
    records.slice(run * RUN, (run + 1) * RUN),
  );
  return runs.flatMap((run) => WINGS.flatMap((wing) => run.map((record) => copy(record, wing))));
}

/** A hall, with a one-way exit to each of two copies of one world. */
function twinWorld(size: number): WorldDefinition {
  const { places, items = [] } = generateWorld({ places: size });
  const hall = { id: 'hall', exits: WINGS.map((wing) => ({ verb: wing, to: `${wing}${places[0]?.id}` })) };
  const twins = forBothWings(places, ({ id, exits = [], ...place }, wing) => ({
    ...place,
    id: wing + id,
    exits: exits.map(({ verb, to }) => ({ verb, to: wing + to })),
  }));
  return {
    places: [hall, ...twins],
    items: forBothWings(items, ({ id: _, place, ...item }, wing) => ({ ...item, place: wing + place })),
  };
}

/** Every robot roams `places` places. The control differs only in that the second robot's are not the first's. */
export function secondThread(places: number): Case {
  const strategy = packageFile('dist/bench/scale/settler.js');
  const settle = (name: string, wings: readonly string[]): Entrant => {
    const players = wings.map((wing, index) => ({ name: `Robot${index + 1}`, strategy, data: wing }));
    return gameEntrant(name, () => ({ world: twinWorld(places), players }), STRETCH);
  };
  return {
    name: 'second-thread',
    title: `one robot in ${figure(places)} places, two in the same places, and two that share none`,
    unit: 'moves',
    entrants: [settle('one', ['EAST']), settle('two sharing', ['EAST', 'EAST']), settle('two apart', WINGS)],
    formulas: [
      speedRatio('two sharing', 'one'),
      speedRatio('two apart', 'one'),
      speedRatio('two sharing', 'two apart', { atLeast: 0.9 }),
    ],
  };
}

/** The same number of moves in all, on `many` warm threads and on 2. */
export function crowd(many: number): Case {
  const enter = (count: number, threads: number): Entrant => ({
    name: `${count} robots on ${threads} threads`,
    async start({ durationMs, scope, signal }) {
      const moves = Math.ceil((durationMs * MOVES_PER_MS) / many) * (many / count);
      const pool = poolIn(scope, `${count} on ${threads}`);
      const game = { world: generateWorld({ places: 1000 }), players: robots(count), threads, moves, pool, signal };
      for (let played = 0; played < WARM_UP_GAMES; played++) await sampleMoves(game);
      return { sample: () => sampleMoves(game) };
    },
  });
  const crowded = enter(many, many);
  const peers = [enter(many, 2), enter(2, 2)];
  return {
    name: 'crowd',
    title: `the same moves in all on ${many} warm threads and on 2, 1,000 places`,
    unit: 'moves',
    entrants: [crowded, ...peers],
    formulas: peers.map(({ name }) => speedRatio(crowded.name, name, { atLeast: 0.9 })),
  };
}
