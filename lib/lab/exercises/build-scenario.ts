// Puts a student's answer and an exercise's checks together as a scenario.
import { types } from 'node:util';
import { describeValue, invalidOption } from '../../errors.js';
import type { Scenario } from '../../explore/index.js';
import { type AnyChecks, type Context, type Fail, words } from './checks/checks.js';
import { watchForPolling } from './fair-retries.js';
import { isPlainObject, type Packed, pack, unpack } from './shared-state.js';

/** The name of the error by which a check fails, which tells it from a crash. */
export const CHECK_FAILED = 'CheckFailed';

const LONGEST_FAULT_BYTES = 256;
/** Traces name memory by its path in the state. So the student's lies at the top, and the checks' under this key. */
const WORLD = 'world';
/** The key of what only this file reads. No student's key is likely to be the same. */
export const MARKING = '(marking)';
/** The key, in the checks' memory, of the word that a polling thread sleeps on. */
export const PAUSE = 'pauseInPolling';

export type Answer = Readonly<Record<string, unknown>>;

type Exported = (...given: unknown[]) => unknown;

export interface Marking extends Omit<Packed, 'state'> {
  readonly trial: number;
  /** `WORLD`, unless the student has used that. */
  readonly worldKey: string;
  /** The message of the first check that failed, as UTF-8 and then zeros. */
  readonly fault: Uint8Array;
}

type State = Record<string, unknown> & { readonly [MARKING]: Marking };

/** What keeps a module from being an answer at all, if anything. */
export function findFault({ exports }: AnyChecks, answer: Answer): string | undefined {
  const missing = exports.find((name) => typeof answer[name] !== 'function');
  if (missing !== undefined) return `it must export a function named ${missing}`;
  return types.isAsyncFunction(answer.setup) ? 'setup must not be async' : undefined;
}

/** The scenario's `data` is the index of a trial. */
export function buildScenario(checks: AnyChecks, answer: Answer): Scenario<State, number | undefined> {
  function setup(trial = 0): State {
    const plan = checks.trials[trial];
    if (!plan) throw invalidOption('data', `the index of a trial, from 0 to ${checks.trials.length - 1}`, trial);
    const makeShared = checks.exports.includes('setup') ? (answer.setup as Exported) : undefined;
    const original = makeShared?.(...(checks.setupArguments?.(plan.size) ?? [])) ?? {};
    const { state, ...primitives } = pack(original);
    if (!isPlainObject(original) || !isPlainObject(state)) {
      const given = original.constructor?.name ?? describeValue(original);
      throw new TypeError(`it must return a plain object, such as { lock: new Mutex() }, and not this ${given}`);
    }
    let worldKey = WORLD;
    while (worldKey in state) worldKey += '_';
    const fault = new Uint8Array(new SharedArrayBuffer(LONGEST_FAULT_BYTES));
    const world = { ...(checks.world(plan.size) as object), [PAUSE]: words(1) };
    return { ...state, [worldKey]: world, [MARKING]: { ...primitives, trial, worldKey, fault } };
  }

  function open(state: State): Context<unknown, unknown, unknown> {
    const { trial, worldKey, fault, opened, kinds } = state[MARKING];
    const { [MARKING]: _, [worldKey]: world, ...own } = state;
    const fail: Fail = (message) => {
      // Byte by byte, since the explorer sees the methods of typed arrays and would put this in the trace.
      if (fault[0] === 0) for (const [at, byte] of Buffer.from(message).entries()) fault[at] = byte;
      throw checkFailed(message);
    };
    const ruledOut = checks.ruledOut?.find((kind) => kinds.includes(kind));
    if (ruledOut) fail(`this exercise is to do without a ready-made ${ruledOut}`);
    const shared = unpack(own, opened) as Record<string, unknown>;
    const pause = (world as Record<typeof PAUSE, Int32Array>)[PAUSE];
    const enter =
      (name: string): Exported =>
      (...given) => {
        watchForPolling(pause);
        const result = (answer[name] as Exported)(...given);
        if (types.isPromise(result)) fail(`${name}() must not be async or return a promise`);
        return result;
      };
    watchForPolling(undefined);
    const functions = Object.fromEntries(checks.exports.map((name) => [name, enter(name)]));
    return { answer: functions, shared, world, size: checks.trials[trial]?.size, fail };
  }

  return {
    setup,
    threads: Object.fromEntries(
      checks.threads.map((name, me) => [name, (state: State) => checks.play(open(state), me)]),
    ),
    // The student's code may have caught a check's error.
    check({ [MARKING]: { fault } }) {
      if (fault[0] !== 0) throw checkFailed(Buffer.from(fault).toString().replace(/\0+$/, ''));
    },
  };
}

function checkFailed(message: string): Error {
  return Object.assign(new Error(message), { name: CHECK_FAILED });
}
