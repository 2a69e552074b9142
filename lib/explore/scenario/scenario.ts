import { types } from 'node:util';
import { describeValue } from '../../errors.js';
import { invalidModule, loadDefaultExport } from '../../threads/index.js';

/** A set of threads is one 32-bit mask. */
export const MAX_THREADS = 30;

/** What `check` is told about the schedule that just ended. */
export interface ScheduleEnd {
  /** The names of the threads that were killed. It is empty unless `maxKills` is set. */
  readonly killed: readonly string[];
}

/** A small concurrent program, whose schedules `explore` searches. It fails by an uncaught error, in a thread or `check`. */
export interface Scenario<State = unknown, Data = unknown> {
  /**
   * Makes the state, once, from the `data` option. It must be cloneable, so a lock goes in as its `handle`, but it
   * may hold `MessagePort`s. Every schedule starts from the bytes and messages that it left, and each thread has its own
   * copy of the rest.
   */
  setup(data: Data): State;
  /** Functions by name, which may be async. Each runs on a thread of its own, with its own event loop. */
  readonly threads: Readonly<Record<string, (state: State) => void>>;
  /** Runs once no thread has work left. It may be async. */
  check?(state: State, end: ScheduleEnd): void;
  /** Labels that some schedule must pass to `reach`. Otherwise the search fails as `unreached`. */
  readonly mustReach?: readonly string[];
}

/** A scenario of one event loop, which runs in the caller's thread. It is given the `data` option. */
export type ScenarioFunction<Data = unknown> = (data: Data) => unknown;

/**
 * Gives a scenario its types. It returns its argument, so a plain object works too.
 *
 * @example
 * const addCoin = ({ gold }: { gold: Int32Array }) => void Atomics.add(gold, 0, 1);
 * export default defineScenario({
 *   setup: () => ({ gold: new Int32Array(new SharedArrayBuffer(4)) }),
 *   threads: { ada: addCoin, bo: addCoin },
 * });
 */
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

const KEYS = ['setup', 'threads', 'check', 'mustReach'];

function findFault(scenario: unknown): string | undefined {
  if (!isRecord(scenario)) return `it must export { setup, threads }, not ${describeValue(scenario)}`;
  const unknown = Object.keys(scenario).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) return `unknown key "${unknown}"; known are ${KEYS.join(', ')}`;
  const { setup, threads, check, mustReach = [] } = scenario;
  if (!isListOfText(mustReach)) return `mustReach must be an array of labels, not ${describeValue(mustReach)}`;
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
    if (types.isGeneratorFunction(body)) return `${what} is a generator, which nothing would run`;
  }
  return undefined;
}

/** @internal */
export function isListOfText(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((each) => typeof each === 'string');
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
