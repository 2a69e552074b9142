import { ChestlockError, checkChoice, checkInteger, checkKeys, InputError, invalidOption } from '../../../errors.js';
import type { Backend } from '../../../sync/index.js';
import { type Audit, audit } from '../../world/audit.js';
import { buildWorld } from '../../world/build.js';
import type { Room } from '../../world/capacity.js';
import type { CommandOutcome } from '../../world/commands.js';
import { checkDefinition } from '../../world/definition/check-definition.js';
import type { WorldDefinition } from '../../world/definition/definition.js';
import { connect, type Engine, type WorldMemory } from '../../world/engine.js';
import { atRest } from '../../world/memory/at-rest.js';
import { registryLock } from '../../world/memory/layout.js';
import { LIMITS } from '../../world/memory/limits.js';
import { createLocks, LOCK_MODES, type LockMode, type LocksHandle, openLocks } from '../../world/memory/locks.js';
import { BUILT_IN_BOOK, RuleBook } from '../../world/rules/rule-book.js';
import type { Rules } from '../../world/rules/rules.js';
import { snapshot, type WorldSnapshot } from '../../world/snapshot.js';
import { executeWords, wordsOf } from './trading.js';

/** Options of `World.create`. Capacities are fixed: creating beyond one is refused like any illegal command. */
export interface WorldOptions {
  /** Your own rules. Every thread must give the same to `World.from`. */
  readonly rules?: Rules;
  /** Default: `adaptive`. */
  readonly lock?: LockMode;
  /** Default: `wasm`. */
  readonly backend?: Backend;
  /** Deals the items that have no place. Default: 1. */
  readonly seed?: number;
  /** Default: 1,000 more than the definition has. */
  readonly maxPlaces?: number;
  /** Default: 1,000 more than the definition has. */
  readonly maxPeople?: number;
  /** Default: 100,000 more than the definition has. */
  readonly maxItems?: number;
}

/** What another thread needs to open a world. It is cloneable, and what is inside is private. */
export interface WorldHandle {
  readonly kind: 'World';
  /** @internal */
  readonly memory: WorldMemory;
  /** @internal */
  readonly locks: LocksHandle;
}

const USUAL_ROOM = { places: 1000, people: 1000, items: 100_000 };
const NOWHERE: WorldDefinition = { places: [] };

function bookOf(rules: Rules | undefined): RuleBook {
  return rules === undefined ? BUILT_IN_BOOK : new RuleBook(rules);
}

function roomFor(definition: WorldDefinition, options: WorldOptions): Room {
  const room = (what: keyof typeof USUAL_ROOM, option: 'maxPlaces' | 'maxPeople' | 'maxItems'): number => {
    const count = definition[what]?.length ?? 0;
    const most = options[option] ?? Math.min(count + USUAL_ROOM[what], LIMITS[what]);
    return checkInteger(option, most, count, LIMITS[what]) - count;
  };
  return { places: room('places', 'maxPlaces'), people: room('people', 'maxPeople'), items: room('items', 'maxItems') };
}

let isBusy = false;

/** A thread has one undo record in a world, however often it opens it, and locks have no order between worlds. */
function alone<Result>(work: () => Result): Result {
  if (isBusy) throw new ChestlockError('ERR_BAD_RULE', "a rule can't use a World: commands don't nest");
  isBusy = true;
  try {
    return work();
  } finally {
    isBusy = false;
  }
}

/**
 * The engine alone, driven by the trading language from any of your own threads.
 *
 * @example
 * const world = World.create();
 * world.execute('create location town Port');
 * world.execute('create traveller Ada Port');
 * // On any thread that was sent `world.handle`:
 * World.from(world.handle).execute('Ada money'); // { ok: true, lines: ['100'] }
 */
export class World {
  /** Send this to a thread, and open it there with `World.from`. */
  readonly handle: WorldHandle;
  readonly #engine: Engine;

  private constructor(handle: WorldHandle, rules: RuleBook) {
    this.handle = handle;
    this.#engine = connect(handle.memory, openLocks(handle.locks), rules);
  }

  /** Lays a world out in shared memory. Without a definition it is empty, for `create` commands to fill. */
  static create(definition?: WorldDefinition, options: WorldOptions = {}): World {
    checkKeys('the options of World.create()', options, [
      'rules',
      'lock',
      'backend',
      'seed',
      'maxPlaces',
      'maxPeople',
      'maxItems',
    ]);
    const checked = definition === undefined ? NOWHERE : checkDefinition(definition);
    const rules = bookOf(options.rules);
    const lock = checkChoice('lock', options.lock ?? 'adaptive', LOCK_MODES);
    const seed = checkInteger('seed', options.seed ?? 1, 0);
    const memory = buildWorld(checked, { rules, seed, room: roomFor(checked, options) });
    const locks = createLocks(lock, registryLock(memory.layout) + 1, options.backend).handle;
    return new World({ kind: 'World', memory, locks }, rules);
  }

  /** Opens a world that another thread made. */
  static from(handle: WorldHandle, options: Pick<WorldOptions, 'rules'> = {}): World {
    if (handle?.kind !== 'World') throw invalidOption('the handle', "a World's handle", handle);
    if (!(handle.memory?.buffer instanceof SharedArrayBuffer)) {
      const cause = 'has lost its shared memory: send it by workerData or postMessage, not as JSON';
      throw new InputError('ERR_INVALID_HANDLE', `the handle of a World ${cause}`);
    }
    checkKeys('the options of World.from()', options, ['rules']);
    return new World(handle, bookOf(options.rules));
  }

  /**
   * Runs one line of the trading language, whole or not at all. A worker waits for the locks that it needs; the main
   * thread never sleeps, so there a busy lock is a refusal.
   */
  execute(line: string): CommandOutcome {
    if (typeof line !== 'string') throw invalidOption('a command', 'a string', line);
    return alone(() => executeWords(this.#engine, wordsOf(line)));
  }

  /** Copies the world as it is between commands. On the main thread, a lock that stays busy throws `ERR_WORLD_BUSY`. */
  snapshot(): WorldSnapshot {
    return alone(() => atRest(this.#engine.store, () => snapshot(this.#engine)));
  }

  /** Recounts every item and all money, as they are between commands. It locks as `snapshot` does. */
  audit(): Audit {
    return alone(() => atRest(this.#engine.store, () => audit(this.#engine)));
  }
}
