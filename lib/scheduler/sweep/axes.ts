// Checks the lists that a sweep's grid is made of.
import { posix } from 'node:path';
import { checkInteger, InputError, invalidOption } from '../../errors.js';
import { plainLine } from '../../text/plain-text.js';
import { nameOrModule } from '../../threads/load-module.js';
import { LIMITS } from '../../world/limits.js';
import { LOCK_MODES } from '../../world/locks.js';
import { checkPlayers } from '../check-players.js';
import type { PlayerOptions, Settings } from '../options.js';
import type { SweepOptions } from './options.js';

const LONGEST_LIST = 100;
const LONGEST_NAME = 100;

export type Entrant = Settings['players'][number];

export interface Axes {
  readonly strategies: readonly Entrant[];
  readonly playerCounts: readonly number[];
  readonly locks: readonly { readonly name: string; readonly lock: string }[];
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

export function checkAxes(options: SweepOptions): Axes {
  const strategies = checkList('strategies', options.strategies ?? ['random', 'greedy', 'trader']).map(checkStrategy);
  const playerCounts = checkList('playerCounts', options.playerCounts ?? [strategies.length])
    .map((count) => checkInteger('a count of players', count, 1, LIMITS.people))
    .sort((a, b) => a - b);
  const locks = checkList('locks', options.locks ?? ['adaptive'])
    .map((given) => nameOrModule('lock', given, LOCK_MODES))
    .map((lock) => ({ name: nameOf(lock).normalize(), lock }));
  const namesOf = (list: readonly { name: string }[]): string[] => list.map(({ name }) => name);
  checkNames('strategy', namesOf(strategies));
  checkNames('lock', namesOf(locks));
  checkNames('count of players', playerCounts.map(String));
  return { strategies, playerCounts, locks };
}
