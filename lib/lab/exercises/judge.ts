// From searches to a verdict.
import { fileURLToPath } from 'node:url';
import { InputError, toErrorData } from '../../errors.js';
import type { Failure, Outcome } from '../../explore/index.js';
import { resolveOptions, type WorkerGroup } from '../../explore/internal.js';
import { figure } from '../../text/index.js';
import { CHECK_FAILED } from './build-scenario.js';
import { SCENARIO_MODULE, type Trial } from './trials.js';

/**
 * - `passed`: nothing was found, and every trial that isn't sampled was searched completely.
 * - `failed`: a schedule breaks the task's rules, or none shows the concurrency that it asks for.
 * - `error`: the file could not be marked, as when it doesn't load, crashes, never ends or can't be searched completely.
 */
export type Verdict = 'passed' | 'failed' | 'error';

export interface TrialResult {
  /** Its place among the exercise's trials. */
  readonly index: number;
  readonly title: string;
  readonly outcome: Outcome;
}

export interface Mark {
  readonly file: string;
  readonly exercise: string;
  readonly verdict: Verdict;
  /** Why, for a person. It may have several lines. */
  readonly message: string;
  /** The trials that were searched, in order. If one has failed it is the last, and its outcome has the schedule. */
  readonly trials: readonly TrialResult[];
}

export type Judgement = Omit<Mark, 'file' | 'exercise'>;

type Reason = Pick<Mark, 'verdict' | 'message'>;

/** How the explorer reports an error that means a broken rule. Any other error is a crash. */
const BROKEN_RULE = new RegExp(`^[^\\n]*? threw( at [^\\n]+?)?: (${CHECK_FAILED}|LockError|AssertionError): `);
const FAILED_CHECK = new RegExp(`^(\\w+) threw( at [^\\n]+?)?: ${CHECK_FAILED}: `);
/** Marking takes none of the explorer's options, so its advice to change one would mislead. */
const OPTION_ADVICE = /; if the code is only slow.*| \(if it is only long, raise maxSpins\)|, or maxSteps is too low/;

/** So many of an endless schedule's last steps show what each thread keeps doing. */
const LAST_STEPS = 200;

const RETRY_ADVICE =
  'if a loop retries by writing, let it sleep instead, on a Condition, a Semaphore or Atomics.wait()';

/** A failure's message, in the words of the task if it is a check's. */
export function describeFailedCheck(message: string): string {
  return message.replace(FAILED_CHECK, (_, who, at = '') => (who === 'check' ? '' : `${who} broke a rule${at}: `));
}

function judgeFailure({ kind, message }: Failure): Reason {
  if (kind === 'assertion' && !BROKEN_RULE.test(message)) return { verdict: 'error', message };
  return { verdict: 'failed', message: describeFailedCheck(message).replace(OPTION_ADVICE, '') };
}

/** Why the explorer could not search an exercise's scenario, without the name of our own module. */
export function explainRefusal(error: unknown): string {
  const ours = `bad scenario module ${fileURLToPath(SCENARIO_MODULE)}: `;
  const { message } = toErrorData(error);
  return message.replace(`${ours}loading it threw InputError: `, '').replace(ours, '').replace(OPTION_ADVICE, '');
}

/**
 * Whether a schedule is endless only because some thread loses the contest for one lock every time, to threads that poll.
 * The explorer can keep up such timing for ever. But no task asks for a fair lock, so it is no fault of the answer's.
 */
function isStarvation({ kind, message, steps }: Failure): boolean {
  if (kind !== 'step-limit' || !message.startsWith('still running')) return false;
  const doings = new Map<string, Set<string>>();
  for (const { thread, operation, line } of steps.slice(-LAST_STEPS)) {
    doings.set(thread, (doings.get(thread) ?? new Set<string>()).add(`${operation} ${line}`));
  }
  return [...doings.values()].some(({ size }) => size === 1);
}

type Workers = Pick<WorkerGroup, 'search'>;

/** It gives nothing if all that it found is no fault of the answer's. */
async function runTrial(workers: Workers, { isSampled, options }: Trial): Promise<Outcome | undefined> {
  const settings = resolveOptions(options);
  const isExcused = (outcome: Outcome): boolean => outcome.status === 'failed' && isStarvation(outcome.failure);
  if (isSampled) {
    const sampled = await workers.search(settings);
    return isExcused(sampled) ? undefined : sampled;
  }
  // An answer that can't be searched completely mostly shows that without preemptions, at a tiny part of the cost.
  const first =
    settings.maxPreemptions > 0 && (await workers.search({ ...settings, maxPreemptions: 0, mustReach: [] }));
  const outcome = first && !isCompletePass(first) ? first : await workers.search(settings);
  if (!isCompletePass(outcome)) return outcome;
  // Threads that give way to each other for ever need endless preemptions, so no bound has that schedule.
  const inStep = await workers.search({ ...settings, search: 'lockstep', maxSchedules: 1, mustReach: [] });
  return inStep.status === 'failed' && !isExcused(inStep) ? inStep : outcome;
}

function isCompletePass(outcome: Outcome): boolean {
  return outcome.status === 'passed' && outcome.complete;
}

/** A search that was cut short proves nothing by what it did not reach. */
function isProof({ kind, message }: Failure): boolean {
  return kind !== 'unreached' || !message.endsWith('the search is incomplete');
}

async function runTrials(workers: Workers, all: readonly Trial[], trials: TrialResult[]): Promise<Reason> {
  let isComplete = true;
  for (const [index, trial] of all.entries()) {
    // It can't pass any more, but a bug would tell its author more than that.
    if (!isComplete && !trial.isSampled) continue;
    const outcome = await runTrial(workers, trial);
    if (!outcome) continue;
    if (!trial.isSampled && !isCompletePass(outcome)) isComplete = false;
    if (outcome.status === 'failed' && !isProof(outcome.failure)) continue;
    trials.push({ index, title: trial.title, outcome });
    if (outcome.status === 'failed') return judgeFailure(outcome.failure);
  }
  const found = `no bug in ${figure(trials.reduce((sum, { outcome }) => sum + outcome.schedules, 0))} schedules`;
  if (isComplete) return { verdict: 'passed', message: `${found}, and the search is complete within its bounds` };
  return { verdict: 'error', message: `${found}, but the search could not be completed; ${RETRY_ADVICE}` };
}

/** Runs the trials until one fails. */
export async function judge(workers: Workers, all: readonly Trial[]): Promise<Judgement> {
  const trials: TrialResult[] = [];
  try {
    return { ...(await runTrials(workers, all, trials)), trials };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { verdict: 'error', message: explainRefusal(error), trials };
  }
}
