import { checkChoice, checkFlag, checkInteger, checkKeys, InputError } from '../../errors.js';
import { type ModuleLocation, moduleUrl } from '../../threads/index.js';
import { loadRules } from '../players/user-modules.js';
import { checkDefinition } from '../world/definition/check-definition.js';
import type { WorldDefinition } from '../world/definition/definition.js';
import { LIMITS } from '../world/memory/limits.js';
import { LOCK_MODES, type LockMode } from '../world/memory/locks.js';
import { RuleBook } from '../world/rules/rule-book.js';
import type { Rules } from '../world/rules/rules.js';
import type { Pool } from './pool/pool.js';

/** Options of `runScript`. */
export interface ScriptOptions {
  /** The world that the script starts in. Default: an empty one. */
  readonly world?: WorldDefinition;
  /** A rules module's URL or path. Unless the script is concurrent, the rules themselves will do. */
  readonly rules?: ModuleLocation | Rules;
  /** Runs the `create` lines first, then each person's lines in order, people in parallel on threads. */
  readonly concurrent?: boolean;
  /** The most threads of a concurrent script. Default: one for each person, up to 16. */
  readonly threads?: number;
  /** Default: `adaptive`. */
  readonly lock?: LockMode;
  /** Threads and memory to reuse. Default: a pool that lasts as long as the script. */
  readonly pool?: Pool;
}

/** The options, checked, with their defaults filled in and the rules loaded. */
export interface ScriptSettings {
  readonly world: WorldDefinition;
  readonly rules: RuleBook;
  readonly rulesHref: string | undefined;
  readonly concurrent: boolean;
  readonly threads: number;
  readonly lock: LockMode;
}

const USUAL_THREADS = 16;

export function checkScriptKeys(options: ScriptOptions): void {
  checkKeys('the options of runScript()', options, ['world', 'rules', 'concurrent', 'threads', 'lock', 'pool']);
}

function threadsFor({ threads, concurrent }: ScriptOptions, capacity: number): number {
  if (threads === undefined) return Math.min(USUAL_THREADS, capacity);
  checkInteger('threads', threads, 1, LIMITS.threads);
  if (!concurrent) throw new InputError('ERR_INVALID_OPTION', 'threads applies only to a concurrent script');
  if (threads <= capacity) return threads;
  throw new InputError('ERR_LIMIT', `this script asks for ${threads} threads, but its pool has only ${capacity}`);
}

/** `capacity` is the pool's. */
export async function scriptSettings(options: ScriptOptions, capacity: number): Promise<ScriptSettings> {
  const { world, rules, concurrent = false } = options;
  checkFlag('concurrent', concurrent);
  const isInline = typeof rules === 'object' && !(rules instanceof URL);
  if (isInline && concurrent) {
    const cause = "the rules of a concurrent script must be a module's URL or path, since every thread loads them";
    throw new InputError('ERR_INVALID_OPTION', cause);
  }
  const rulesHref = isInline || rules === undefined ? undefined : moduleUrl('rules', rules);
  return {
    concurrent,
    threads: threadsFor(options, capacity),
    lock: checkChoice('lock', options.lock ?? 'adaptive', LOCK_MODES),
    world: world === undefined ? { places: [] } : checkDefinition(world),
    rulesHref,
    rules: isInline ? new RuleBook(rules) : await loadRules(rulesHref),
  };
}
