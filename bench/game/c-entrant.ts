import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { WorldDefinition, WorldSnapshot } from '../../lib/index.js';
import { World } from '../../lib/index.js';
import { openCProgram } from '../harness/c-program.js';
import type { Context, Entrant } from '../harness/case.js';
import { elapsedMs, type Span } from '../harness/gate.js';
import { paced } from '../harness/paced.js';
import { LEAST_MOVES_PER_MS, playChecked, poolIn, robots, SEED, STRETCH } from './play.js';

/** What pthread-hunt.c prints. */
interface Hunt {
  readonly robots: readonly (Span & { readonly money: number })[];
}

type PlayInC = (robots: number, moves: number) => Promise<Hunt>;

/** Enough for a robot to come back to chests that it has changed. */
const CHECKED_MOVES = 2000;

/** In the form that pthread-hunt.c reads. */
function worldText({ places }: WorldSnapshot): string {
  const indexes = new Map(places.map(({ id }, index) => [id, index]));
  const map = places.flatMap(({ exits }) => [exits.length, ...exits.map(({ to }) => indexes.get(to))]);
  const items = places.flatMap((place, index) => place.items.map(({ value }) => `${index} ${value}`));
  return [places.length, ...map, items.length, ...items].join('\n');
}

/** Builds the program, and checks that it plays our game: alone, its robot must end with just the money that ours does. */
async function openHunt(world: WorldDefinition, context: Context): Promise<PlayInC> {
  const file = join(await context.suiteScope.temporaryFolder(), 'world.txt');
  await writeFile(file, worldText(World.create(world, { lock: 'none' }).snapshot()));
  const program = await openCProgram<Hunt>('pthread-hunt', [file, 1, 1, SEED], context);
  const play: PlayInC = (count, moves) => program([file, count, moves, SEED]);

  const pool = poolIn(context.suiteScope, 'adaptive');
  const ours = (await playChecked({ world, players: robots(1), moves: CHECKED_MOVES, pool })).standings[0]?.money;
  const theirs = (await play(1, CHECKED_MOVES)).robots[0]?.money;
  if (theirs !== ours) throw new Error(`it is not the same hunt: its robot ends with ${theirs}, and ours with ${ours}`);
  return play;
}

/** The hunt in C, by `count` robots with a thread each. Every exit of the world must be plain. */
export function cEntrant(makeWorld: () => WorldDefinition, count: number): Entrant {
  return {
    name: 'C',
    async start(context) {
      const play = await context.suiteScope.once('the hunt in C', () => openHunt(makeWorld(), context));
      const gameMs = context.durationMs * STRETCH;
      const sample = async (moves: number) => ({
        count: count * moves,
        ms: elapsedMs((await play(count, moves)).robots),
      });
      return paced(gameMs, sample, gameMs * LEAST_MOVES_PER_MS);
    },
  };
}
