import { describeValue } from '../errors.js';
import { invalidModule, loadDefaultExport } from '../threads/load-module.js';

/** A set of threads is one 32-bit mask. */
export const MAX_THREADS = 30;

/** What `check` is told about the schedule that just ended. */
export interface ScheduleEnd {
  /** The names of the threads that were killed. It is empty unless `maxKills` is set. */
  readonly killed: readonly string[];
}

/** A small concurrent program, whose schedules `explore` searches. It fails by throwing, from a thread or `check`. */
export interface Scenario<State = unknown, Data = unknown> {
  /**
   * Makes the state, once, from the `data` option. It must be cloneable, so a lock goes in as its `handle`. Every
   * schedule starts from the bytes that it left in shared memory, and each thread has its own copy of the rest.
   */
  setup(data: Data): State;
  /** Synchronous functions, by name. Each runs on a thread of its own. */
  readonly threads: Readonly<Record<string, (state: State) => void>>;
  /** Runs after all threads have ended. */
  check?(state: State, end: ScheduleEnd): void;
}

/** Gives a scenario its types. It returns its argument, so a plain object works too. */
export function defineScenario<State, Data = unknown>(scenario: Scenario<State, Data>): Scenario<State, Data> {
  return scenario;
}

/** The module to explore: a scenario, or a user's lock to put in the standard one. */
export interface Source {
  readonly role: 'scenario' | 'lock';
  readonly href: string;
}

/** Imports a scenario module and checks its shape. */
export async function loadScenario(href: string): Promise<Scenario> {
  const scenario = await loadDefaultExport('scenario', href);
  const fault = findFault(scenario);
  if (fault !== undefined) throw invalidModule('scenario', href, fault);
  return scenario as Scenario;
}

const KEYS = ['setup', 'threads', 'check'];

function findFault(scenario: unknown): string | undefined {
  if (!isRecord(scenario)) return `it must export { setup, threads }, not ${describeValue(scenario)}`;
  const unknown = Object.keys(scenario).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) return `unknown key "${unknown}"; known are ${KEYS.join(', ')}`;
  const { setup, threads, check } = scenario;
  if (!isRecord(threads)) return `threads must be an object of named functions, not ${describeValue(threads)}`;
  const count = Object.keys(threads).length;
  if (count < 1 || count > MAX_THREADS) return `it must have from 1 to ${MAX_THREADS} threads, not ${count}`;
  const functions: [string, unknown][] = [
    ['setup', setup],
    ...Object.entries(threads).map(([name, body]): [string, unknown] => [`thread "${name}"`, body]),
  ];
  if (check !== undefined) functions.push(['check', check]);
  for (const [what, body] of functions) {
    if (typeof body !== 'function') return `${what} must be a function, not ${describeValue(body)}`;
    const kind = (body as { [Symbol.toStringTag]?: string })[Symbol.toStringTag];
    if (kind === undefined) continue;
    return `${what} is ${kind.startsWith('Async') ? 'async' : 'a generator'}; only synchronous code can be explored`;
  }
  return undefined;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
