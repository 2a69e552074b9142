// A whole search, from the first plan to the verdict. It only asks for schedules, so a driver can run them as it likes.
import { NOBODY, PortWord } from '../../runtime/internal.js';
import { findRaces } from '../analysis/races.js';
import { encodeReplay, hasRepeated, type Replay, replayOf } from '../analysis/replay.js';
import { finishedScheduleOf, planOf, scheduleOf } from '../analysis/schedule.js';
import { shrink } from '../analysis/shrink.js';
import { ALL_MEMORY } from '../execution/byte-ranges.js';
import { type Execution, Run, Verdict } from '../execution/execution.js';
import { STEP_FIELDS } from '../execution/trace.js';
import { parseStep } from '../execution/written-steps.js';
import type { Settings } from '../options.js';
import { impossibleStep, notDeterministic, replayMismatch } from '../scenario/refusals.js';
import { LEAST_UNROLL, type Search } from '../searches/search.js';
import { SEARCHES } from '../searches/searches.js';
import { continuation } from '../stepping/continuations.js';
import type { Finding, ReportPlan } from './executor.js';

/** The first schedules, and one in this many after them, are run twice to see that the scenario is deterministic. */
const FIRST_RERUNS = 16;
const RERUN_EVERY = 64;
const ALL_FIELDS = Array.from({ length: STEP_FIELDS }, (_, field) => field);

/** The executor's part of an outcome. After a failure the execution holds its steps, and the threads their notes. */
export interface SearchResult {
  readonly schedules: number;
  readonly complete: boolean;
  readonly failure?: { readonly finding: Finding; readonly replay: string };
}

/** It yields the plan of each schedule, and is told how that failed, if it did. */
export type Runs<Result> = Generator<ReportPlan, Result, Finding | undefined>;

export function* runSearch(execution: Execution, settings: Settings): Runs<SearchResult> {
  yield* learnPortUsers(execution);
  if (settings.replay) return yield* runReplay(execution, settings.replay);
  if (settings.steps) return yield* runWrittenSteps(execution, settings.steps, settings);
  const { threads, random } = execution;
  random.seed(settings.seed);
  const createSearch = (): Search => SEARCHES[settings.search]({ ...settings, threads, random });
  let search = createSearch();
  let rerunFirst: (() => Runs<void>) | undefined;
  let schedules = 0;
  for (let plan = search.plan(); plan && schedules < settings.maxSchedules; plan = search.plan()) {
    const finding = yield plan;
    execution.run[Run.searched] = ++schedules;
    if (finding) {
      const rerun = prepareRerun(execution, finding);
      // If what once passed now fails, the fault came with the repetition and no other process would see it.
      if (rerunFirst) yield* rerunFirst();
      yield* rerun();
      return { schedules, complete: false, failure: yield* present(execution, finding) };
    }
    if (settings.allowRaces && learnRacyBytes(execution)) {
      // Those accesses are steps from now on, so nothing that was learnt about the steps still holds.
      search = createSearch();
      rerunFirst = undefined;
      continue;
    }
    search.learn(finishedScheduleOf(execution));
    rerunFirst ??= prepareRerun(execution, undefined);
    if (schedules <= FIRST_RERUNS || schedules % RERUN_EVERY === 0) yield* prepareRerun(execution, undefined)();
  }
  if (rerunFirst) yield* rerunFirst();
  return { schedules, complete: search.complete };
}

/**
 * A thread may end or be killed before it has touched its port, which must close all the same. So trial schedules, each
 * begun by another thread, find out whose the state's ports are. They are the same for a search and for its replay.
 */
function* learnPortUsers({ ports, threads }: Execution): Runs<void> {
  const initial = ports.all();
  const isUnknown = (port: number): boolean => ports.get(port, PortWord.firstUser) === NOBODY;
  for (let first = 0; first < threads && initial.some(isUnknown); first++) {
    yield { script: [first], unroll: LEAST_UNROLL, isTrial: true };
  }
}

/** Makes steps of the plain accesses that raced in the last schedule, and tells whether there were any. */
function learnRacyBytes({ trace, log, threads, racy }: Execution): boolean {
  const races = [...findRaces(trace, log, threads)].filter(
    ({ earlier, later }) => (earlier.entry ?? later.entry) !== undefined,
  );
  if (races.length > 0) racy.add(races.map(({ bytes }) => bytes));
  return races.length > 0;
}

/** Returns a function that runs the last schedule again, and throws unless all goes the same way. */
function prepareRerun(execution: Execution, finding: Finding | undefined): () => Runs<void> {
  const plan = planOf(scheduleOf(execution));
  const digest = execution.trace.digest(ALL_FIELDS);
  return function* () {
    const isSame = (yield plan)?.kind === finding?.kind && execution.trace.digest(ALL_FIELDS) === digest;
    if (!isSame) throw notDeterministic();
  };
}

/** Shrinks the last schedule, which failed. */
function* present(execution: Execution, { kind }: Finding): Runs<NonNullable<SearchResult['failure']>> {
  const finding = yield* annotated(planOf(yield* shrink(execution, kind)));
  if (finding?.kind !== kind) throw notDeterministic();
  return { finding, replay: encodeReplay(replayOf(execution)) };
}

/** Runs a schedule with the threads taking notes. Notes on plain accesses are limited, so a race's are asked for. */
function* annotated(plan: ReportPlan): Runs<Finding | undefined> {
  const finding = yield { ...plan, annotate: {} };
  return finding?.race ? yield { ...plan, annotate: { focus: finding.race.bytes[0] } } : finding;
}

function* runReplay(execution: Execution, replay: Replay): Runs<SearchResult> {
  if (replay.threads !== execution.threads) {
    throw replayMismatch(`it is for ${replay.threads} threads, and the scenario has ${execution.threads}`);
  }
  execution.racy.add(replay.racy);
  const finding = yield* annotated(planOf(replay));
  if (!hasRepeated(execution, replay)) {
    throw replayMismatch(
      'the threads did other operations than when it was made; if the code has changed, search again',
    );
  }
  return { schedules: 1, complete: false, ...(finding && { failure: { finding, replay: encodeReplay(replay) } }) };
}

/** To a person every access is a step, and so is every turn of a loop. */
function* runWrittenSteps(execution: Execution, steps: readonly string[], settings: Settings): Runs<SearchResult> {
  const { names } = execution;
  const unknown = steps.findIndex((entry) => parseStep(entry, names) === undefined);
  if (unknown >= 0) throw impossibleStep(unknown, steps[unknown] as string, `the threads are ${names.join(', ')}`);
  execution.racy.add([ALL_MEMORY]);
  const plain = { script: [], unroll: LEAST_UNROLL + steps.length };
  const finding = yield* annotated(
    settings.seeksFailure ? yield* continuation(execution, plain, settings.seed) : plain,
  );
  const unused = execution.read(Run.stepsAt);
  if (!finding && execution.read(Run.verdict) === Verdict.finished && unused < steps.length) {
    throw impossibleStep(unused, steps[unused] as string, 'every thread has finished');
  }
  const failure = finding && { finding, replay: encodeReplay(replayOf(execution)) };
  return { schedules: 1, complete: false, ...(failure && { failure }) };
}
