// Every command but the exits' verbs. Running, HELP and the Tab key all read this one table.
import { usageOf } from '../../world/commands.js';
import { addedCommands, runAdded } from './added-commands.js';
import { talk, use } from './advice-commands.js';
import { drop, explore, inSight, inspect, inventory, look, read, take } from './item-commands.js';
import type { Journey } from './journey.js';
import { exits, map, score } from './progress-commands.js';
import type { Quiz } from './quiz.js';
import { did, type Reply, tell } from './reply.js';
import type { PlayerRecords, Saving } from './saving.js';
import type { Named, Scene } from './scene.js';
import { craft, deal, gather, money, wares } from './trade-commands.js';

export interface Entry {
  /** Its line in HELP. Without one it works, but isn't offered. */
  readonly help?: readonly [usage: string, effect: string] | undefined;
  /** Whether words may follow it. This tells a command from an answer: `TAKE TIME` from `I AM TIME`. */
  readonly takesWords?: true;
  /** Whether a room's verb of the same name comes first even with words after it, as in `READ SIGN`. */
  readonly yieldsToVerb?: true;
  /** Gives undefined to leave the game. */
  run(words: readonly string[]): Reply | undefined;
  /** What may follow it. */
  objects?(): readonly string[];
}

/** What the commands act on. */
export interface Game {
  readonly scene: Scene;
  readonly journey: Journey;
  readonly quiz: Quiz;
  readonly players: PlayerRecords;
  /** Undefined where the game may not touch files. */
  readonly saving: Saving | undefined;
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
    'At a puzzle, type your answer. Commands cost no attempt: ask for a HINT, LEAVE the puzzle, or walk away.',
  );
}

function tradeEntries(scene: Scene): Record<string, Entry> {
  const help = (usage: string, effect: string): Entry['help'] => (scene.hasTrade ? [usage, effect] : undefined);
  return {
    MONEY: { help: help('MONEY', 'count your money'), run: () => money(scene) },
    BUY: {
      help: help('BUY [item]', 'buy, or see prices'),
      takesWords: true,
      run: (words) => deal(scene, 'buy', words),
      objects: () => wordsFor(wares(scene)),
    },
    SELL: {
      help: help('SELL [item]', 'sell, or see offers'),
      takesWords: true,
      run: (words) => deal(scene, 'sell', words),
      objects: () => wordsFor(scene.carried),
    },
    GATHER: { help: help('GATHER', 'in a forest or mine'), takesWords: true, run: (words) => gather(scene, words) },
    CRAFT: {
      help: help('CRAFT [kind]', 'craft, or see recipes'),
      takesWords: true,
      run: (words) => craft(scene, words),
      objects: () => Object.keys(scene.engine.rules.tables.recipes),
    },
  };
}

function savingEntries(saving: Saving | undefined): Record<string, Entry> {
  const entry = (usage: string, effect: string, method: 'save' | 'restore'): Entry => ({
    help: saving && [usage, effect],
    takesWords: true,
    yieldsToVerb: true,
    run: (words) => saving?.[method](words) ?? tell('This game has no saving.'),
  });
  return {
    SAVE: entry('SAVE [file]', 'save the game', 'save'),
    RESTORE: entry('RESTORE [file]', 'go back to a saved game', 'restore'),
  };
}

/** The commands by their upper-case names. One that a rules module adds replaces ours of the same name. */
export function commandTable({ scene, journey, quiz, players, saving }: Game): Map<string, Entry> {
  const entries: Record<string, Entry> = {
    BACK: { help: ['BACK', 'retrace your last step'], run: () => journey.back() },
    LOOK: { help: ['LOOK', 'describe the room'], takesWords: true, run: (words) => look(scene, words, quiz.repeat()) },
    EXITS: { help: ['EXITS', 'list the ways out'], yieldsToVerb: true, run: () => exits(scene, journey) },
    MAP: { help: ['MAP', 'list the rooms that you have visited'], yieldsToVerb: true, run: () => map(scene, journey) },
    EXPLORE: { help: ['EXPLORE', "list the room's items"], run: () => explore(scene) },
    TAKE: {
      help: ['TAKE item|ALL', 'also GET or PICKUP'],
      takesWords: true,
      run: (words) => take(scene, words),
      objects: () => wordsFor(scene.lying),
    },
    DROP: {
      help: ['DROP item|ALL', 'leave it here'],
      takesWords: true,
      run: (words) => drop(scene, words),
      objects: () => wordsFor(scene.carried),
    },
    INSPECT: {
      help: ['INSPECT item', 'look at it closely'],
      takesWords: true,
      run: (words) => inspect(scene, words),
      objects: () => wordsFor(inSight(scene)),
    },
    READ: {
      help: ['READ item', 'the same'],
      takesWords: true,
      yieldsToVerb: true,
      run: (words) => read(scene, words),
      objects: () => wordsFor([...scene.lying, ...scene.carried]),
    },
    USE: {
      help: ['USE item', 'find out what it does here'],
      takesWords: true,
      yieldsToVerb: true,
      run: (words) => use(scene, words),
      objects: () => wordsFor(scene.carried),
    },
    TALK: {
      help: ['TALK [TO name]', 'speak to somebody'],
      takesWords: true,
      yieldsToVerb: true,
      run: (words) => talk(scene, words),
    },
    INVENTORY: { help: ['INVENTORY, I', 'list what you carry'], run: () => inventory(scene) },
    ...tradeEntries(scene),
    WAIT: { help: ['WAIT', 'let a move pass'], run: () => did('Time passes.') },
    SCORE: {
      help: ['SCORE', 'see how far you have come'],
      yieldsToVerb: true,
      run: () => score(scene, journey, players.read(0).moves),
    },
    ...savingEntries(saving),
    HINT: { run: () => quiz.hint() },
    HELP: { help: ['HELP', 'show this list'], run: () => helpFor(table) },
    QUIT: { help: ['QUIT', 'leave the game'], run: () => undefined },
  };
  const table = new Map(Object.entries(entries));
  for (const [name, rule] of addedCommands(scene)) {
    const usage = usageOf(name.toUpperCase(), rule);
    table.set(name.toUpperCase(), {
      help: [usage, ''],
      takesWords: true,
      run: (words) => runAdded(scene, name, rule, words),
    });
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
