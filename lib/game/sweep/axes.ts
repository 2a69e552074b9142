// Checks the lists that a sweep's grid is made of.
import { posix } from 'node:path';
import { checkInteger, InputError, invalidOption } from '../../errors.js';
import { plainLine } from '../../text/index.js';
import { nameOrModule } from '../../threads/index.js';
import { checkPlayers } from '../scheduler/check-players.js';
import type { PlayerOptions, Settings } from '../scheduler/options.js';
import { checkDuration, LOCK_NAMES } from '../scheduler/settings.js';
import { worldOrBundled } from '../scheduler/simulate.js';
import type { WorldDefinition } from '../world/definition/definition.js';
import { LIMITS } from '../world/memory/limits.js';
import type { SweepOptions } from './options.js';

const LONGEST_LIST = 100;
const LONGEST_NAME = 100;

export type Entrant = Settings['players'][number];

export interface Axes {
  readonly strategies: readonly Entrant[];
  readonly playerCounts: readonly number[];
  readonly locks: readonly { readonly name: string; readonly lock: string }[];
  /** In these three, `undefined` stands for the default. */
  readonly holdMs: readonly (number | undefined)[];
  readonly thinkMs: readonly (number | undefined)[];
  readonly threads: readonly (number | undefined)[];
}

function checkList<T>(option: string, list: readonly T[]): T[] {
  if (!Array.isArray(list) || list.length === 0) throw invalidOption(option, 'a list of at least one', list);
  if (list.length <= LONGEST_LIST) return Array.from(list);
  throw new InputError('ERR_LIMIT', `a sweep has at most ${LONGEST_LIST} ${option}, not ${list.length}`);
}

/** A name must come back from a CSV file as it went in. */
function checkNames(what: string, names: readonly string[]): void {
  names.forEach((name, index) => {
    if (name.length > LONGEST_NAME || name !== plainLine(name).trim() || /^'|\p{Surrogate}/u.test(name)) {
      const rule = `one line of up to ${LONGEST_NAME} characters, with no blank at an end and no apostrophe first`;
      throw invalidOption(`the name of a ${what}`, rule, name);
    }
    if (names.indexOf(name) < index) throw new InputError('ERR_INVALID_OPTION', `the ${what} "${name}" is given twice`);
  });
}

/** A built-in name as it is; for a module, its file's name, which is the same on every machine. */
function nameOf(nameOrUrl: string): string {
  if (nameOrUrl.startsWith('data:')) return 'module';
  return nameOrUrl.startsWith('file:') ? posix.parse(decodeURIComponent(new URL(nameOrUrl).pathname)).name : nameOrUrl;
}

function checkStrategy(given: NonNullable<SweepOptions['strategies']>[number]): Entrant {
  const isBare = typeof given === 'string' || given instanceof URL;
  const player: PlayerOptions = isBare ? { name: 'unnamed', strategy: given } : given;
  const [entrant] = checkPlayers([player]) as [Entrant];
  if (entrant.strategy === 'human') throw new InputError('ERR_INVALID_OPTION', "a human can't play in a sweep");
  return { ...entrant, name: (isBare ? nameOf(entrant.strategy) : entrant.name).normalize() };
}

/** One number or several, in rising order. */
function checkNumbers(
  option: string,
  given: number | readonly number[] | undefined,
  check: (value: number) => number,
): (number | undefined)[] {
  if (given === undefined) return [undefined];
  const values = checkList(`values of ${option}`, Array.isArray(given) ? given : [given]).map(check);
  checkNames(`value of ${option}`, values.map(String));
  return values.sort((a, b) => a - b);
}

/** Checks the worlds, and puts the smallest first. */
export async function checkWorlds({ world }: SweepOptions): Promise<WorldDefinition[]> {
  const given: (WorldDefinition | undefined)[] = Array.isArray(world) ? checkList('worlds', world) : [world];
  const worlds = await Promise.all(given.map(worldOrBundled));
  checkNames(
    'count of places',
    worlds.map(({ places }) => String(places.length)),
  );
  return worlds.sort((a, b) => a.places.length - b.places.length);
}

export function checkAxes(options: SweepOptions): Axes {
  // Such a sweep asks how players contend, not who wins, and three strategies would triple its games.
  const isAboutCrowds = options.clock === 'virtual' && options.playerCounts !== undefined;
  const usual = isAboutCrowds ? ['random'] : ['random', 'greedy', 'trader'];
  const strategies = checkList('strategies', options.strategies ?? usual).map(checkStrategy);
  const playerCounts = checkList('playerCounts', options.playerCounts ?? [strategies.length])
    .map((count) => checkInteger('a count of players', count, 1, LIMITS.people))
    .sort((a, b) => a - b);
  const locks = checkList('locks', options.locks ?? ['adaptive'])
    .map((given) => nameOrModule('lock', given, LOCK_NAMES))
    .map((lock) => ({ name: nameOf(lock).normalize(), lock }));
  const namesOf = (list: readonly { name: string }[]): string[] => list.map(({ name }) => name);
  checkNames('strategy', namesOf(strategies));
  checkNames('lock', namesOf(locks));
  checkNames('count of players', playerCounts.map(String));
  return {
    strategies,
    playerCounts,
    locks,
    holdMs: checkNumbers('holdMs', options.holdMs, (ms) => checkDuration('holdMs', ms)),
    thinkMs: checkNumbers('thinkMs', options.thinkMs, (ms) => checkDuration('thinkMs', ms)),
    threads: checkNumbers('threads', options.threads, (count) => checkInteger('threads', count, 1, LIMITS.threads)),
  };
}
