import { checkKeys, InputError, invalidOption, toErrorData } from '../../errors.js';
import { figure } from '../../text/index.js';
import { nameOrModule } from '../../threads/index.js';
import { STRATEGY_NAMES } from '../players/strategies/built-in.js';
import { LIMITS } from '../world/memory/limits.js';
import type { PlayerOptions, Settings } from './options.js';

const LONGEST_NAME = 200;

/** Throws `ERR_LIMIT` if a game can't have that many players. */
function checkPlayerCount(count: number): void {
  if (count <= LIMITS.people) return;
  throw new InputError('ERR_LIMIT', `a game has at most ${figure(LIMITS.people)} players, not ${count}`);
}

/** Throws unless `name` can be given to a player, besides those who have the `taken` ones. */
export function checkPlayerName(name: unknown, taken: ReadonlySet<string>): void {
  if (typeof name !== 'string' || name.trim() === '' || name.length > LONGEST_NAME) {
    throw invalidOption("a player's name", `1 to ${LONGEST_NAME} characters`, name);
  }
  if (taken.has(name)) throw new InputError('ERR_INVALID_OPTION', `two players are called "${name}"`);
}

function checkData({ name, data }: PlayerOptions): void {
  try {
    structuredClone(data);
  } catch (error) {
    throw new InputError(
      'ERR_INVALID_OPTION',
      `${name}'s data can't be sent to a thread: ${toErrorData(error).message}`,
    );
  }
}

/** Checks the players, and turns each strategy into a built-in name or a module's URL. */
export function checkPlayers(players: readonly PlayerOptions[]): Settings['players'] {
  if (!Array.isArray(players) || players.length === 0)
    throw invalidOption('players', 'a list of at least one', players);
  checkPlayerCount(players.length);
  const names = new Set<string>();
  return Array.from(players, (player: PlayerOptions) => {
    checkKeys('a player', player, ['name', 'strategy', 'data']);
    const { name, data } = player;
    checkPlayerName(name, names);
    names.add(name);
    const strategy = nameOrModule('strategy', player.strategy ?? 'random', STRATEGY_NAMES);
    if (data === undefined) return { name, strategy };
    checkData(player);
    return { name, strategy, data };
  });
}
