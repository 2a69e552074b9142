// Every command but the exits' verbs. Running, HELP and the Tab key all read this one table.
import { usageOf } from '../../world/commands.js';
import { addedCommands, runAdded } from './added-commands.js';
import { drop, explore, inSight, inspect, inventory, look, take } from './item-commands.js';
import type { Journey } from './journey.js';
import { did, type Reply, tell } from './reply.js';
import type { Named, Scene } from './scene.js';
import { craft, deal, gather, money, wares } from './trade-commands.js';

export interface Entry {
  /** Its line in HELP. Without one it works, but isn't offered. */
  readonly help?: readonly [usage: string, effect: string] | undefined;
  /** Gives undefined to leave the game. */
  run(words: readonly string[]): Reply | undefined;
  /** What may follow it. */
  objects?(): readonly string[];
}

const USAGE_WIDTH = 15;
/** The most items that the Tab key offers after one command. */
const MOST_COMPLETED = 200;

function wordsFor(things: readonly Named[]): string[] {
  return things.slice(-MOST_COMPLETED).flatMap(({ name, aliases }) => [name, ...aliases]);
}

function helpFor(table: ReadonlyMap<string, Entry>): Reply {
  const rows = [...table.values()].flatMap(({ help }) => (help === undefined ? [] : [help]));
  return tell(
    'To move, type a way out of the room, such as NORTH or N.',
    ...rows.map(([usage, effect]) => `  ${usage.padEnd(USAGE_WIDTH)} ${effect}`.trimEnd()),
    'At a puzzle, type your answer, HINT or QUIT.',
  );
}

function tradeEntries(scene: Scene): Record<string, Entry> {
  const help = (usage: string, effect: string): Entry['help'] => (scene.hasTrade ? [usage, effect] : undefined);
  return {
    MONEY: { help: help('MONEY', 'count your money'), run: () => money(scene) },
    BUY: {
      help: help('BUY [item]', 'buy, or see prices'),
      run: (words) => deal(scene, 'buy', words),
      objects: () => wordsFor(wares(scene)),
    },
    SELL: {
      help: help('SELL [item]', 'sell, or see offers'),
      run: (words) => deal(scene, 'sell', words),
      objects: () => wordsFor(scene.carried),
    },
    GATHER: { help: help('GATHER', 'in a forest or mine'), run: (words) => gather(scene, words) },
    CRAFT: {
      help: help('CRAFT [kind]', 'craft, or see recipes'),
      run: (words) => craft(scene, words),
      objects: () => Object.keys(scene.engine.rules.tables.recipes),
    },
  };
}

/** The commands by their upper-case names. One that a rules module adds replaces ours of the same name. */
export function commandTable(scene: Scene, journey: Journey): Map<string, Entry> {
  const entries: Record<string, Entry> = {
    BACK: { help: ['BACK', 'retrace your last step'], run: () => journey.back() },
    LOOK: { help: ['LOOK', 'describe the room'], run: (words) => look(scene, words) },
    EXPLORE: { help: ['EXPLORE', "list the room's items"], run: () => explore(scene) },
    TAKE: {
      help: ['TAKE item|ALL', 'also GET or PICKUP'],
      run: (words) => take(scene, words),
      objects: () => wordsFor(scene.lying),
    },
    DROP: {
      help: ['DROP item|ALL', 'leave it here'],
      run: (words) => drop(scene, words),
      objects: () => wordsFor(scene.carried),
    },
    INSPECT: {
      help: ['INSPECT item', 'look at it closely'],
      run: (words) => inspect(scene, words),
      objects: () => wordsFor(inSight(scene)),
    },
    INVENTORY: { help: ['INVENTORY, I', 'list what you carry'], run: () => inventory(scene) },
    ...tradeEntries(scene),
    WAIT: { help: ['WAIT', 'let a move pass'], run: () => did('Time passes.') },
    HINT: { run: () => tell('No puzzle is being asked.') },
    HELP: { help: ['HELP', 'show this list'], run: () => helpFor(table) },
    QUIT: { help: ['QUIT', 'leave the game'], run: () => undefined },
  };
  const table = new Map(Object.entries(entries));
  for (const [name, rule] of addedCommands(scene)) {
    const usage = usageOf(name.toUpperCase(), rule);
    table.set(name.toUpperCase(), { help: [usage, ''], run: (words) => runAdded(scene, name, rule, words) });
  }
  return table;
}

/** The whole lines that the Tab key offers. */
export function completionsOf(scene: Scene, table: ReadonlyMap<string, Entry>): string[] {
  const lines = scene.waysOut(scene.hunter.place).map((verb) => verb.toLowerCase());
  for (const [name, { help, objects }] of table) {
    if (help === undefined) continue;
    const word = name.toLowerCase();
    const whole = objects?.().map((object) => `${word} ${object}`) ?? [];
    lines.push(...(whole.length > 0 ? whole : [word]));
  }
  return [...new Set(lines)];
}
