import type { Conductor, Finding } from './conductor.js';
import type { Settings } from './options.js';
import { encodeReplay, hasRepeated, planOf, type Replay, replayOf, scheduleOf } from './replay.js';
import { Exhaustive } from './searches/exhaustive.js';
import { pct } from './searches/pct.js';
import { Portfolio } from './searches/portfolio.js';
import { pos } from './searches/pos.js';
import { randomWalk } from './searches/random.js';
import { Sampling } from './searches/sampling.js';
import type { Search } from './searches/search.js';
import { shrink } from './shrink.js';
import { Run, type Stage } from './stage.js';
import { STEP_FIELDS } from './trace.js';
import { notDeterministic, replayMismatch } from './unfit.js';

/** The first schedules, and one in this many after them, are run twice to see that the scenario is deterministic. */
const FIRST_RERUNS = 16;
const RERUN_EVERY = 64;
const ALL_FIELDS = Array.from({ length: STEP_FIELDS }, (_, field) => field);

/** The conductor's part of an outcome. After a failure the stage holds its steps, and the threads their notes. */
export interface SearchResult {
  readonly schedules: number;
  readonly complete: boolean;
  readonly failure?: { readonly finding: Finding; readonly replay: string };
}

export function runSearch(conductor: Conductor, settings: Settings): SearchResult {
  if (settings.replay) return runReplay(conductor, settings.replay);
  const { stage } = conductor;
  stage.random.seed(settings.seed);
  const search = createSearch(stage, settings);
  let rerunFirst: (() => void) | undefined;
  let schedules = 0;
  for (let plan = search.plan(); plan && schedules < settings.maxSchedules; plan = search.plan()) {
    const finding = conductor.run(plan);
    stage.run[Run.searched] = ++schedules;
    if (finding) {
      const rerun = prepareRerun(conductor, finding);
      // If what once passed now fails, the fault came with the repetition and no other process would see it.
      rerunFirst?.();
      rerun();
      return { schedules, complete: false, failure: present(conductor, finding) };
    }
    search.learn();
    rerunFirst ??= prepareRerun(conductor, undefined);
    if (schedules <= FIRST_RERUNS || schedules % RERUN_EVERY === 0) prepareRerun(conductor, undefined)();
  }
  rerunFirst?.();
  return { schedules, complete: search.complete };
}

function createSearch(stage: Stage, { search, maxPreemptions }: Settings): Search {
  if (search === 'portfolio') return new Portfolio(stage, maxPreemptions);
  if (search === 'exhaustive') return new Exhaustive(stage, maxPreemptions);
  if (search === 'unreduced') return new Exhaustive(stage, maxPreemptions, false);
  return new Sampling(stage, [{ pct, pos, random: randomWalk }[search]]);
}

/** Returns a function that runs the schedule now on the stage again, and throws unless all goes the same way. */
function prepareRerun(conductor: Conductor, finding: Finding | undefined): () => void {
  const { stage } = conductor;
  const plan = planOf(scheduleOf(stage));
  const digest = stage.trace.digest(ALL_FIELDS);
  return () => {
    const isSame = conductor.run(plan)?.kind === finding?.kind && stage.trace.digest(ALL_FIELDS) === digest;
    if (!isSame) throw notDeterministic();
  };
}

/** Shrinks the failure on the stage, and runs it once more with the threads taking notes. */
function present(conductor: Conductor, { kind }: Finding): SearchResult['failure'] {
  const finding = conductor.run(planOf(shrink(conductor, kind)), true);
  if (finding?.kind !== kind) throw notDeterministic();
  return { finding, replay: encodeReplay(replayOf(conductor.stage)) };
}

function runReplay(conductor: Conductor, replay: Replay): SearchResult {
  const { stage } = conductor;
  if (replay.threads !== stage.threads) {
    throw replayMismatch(`it is for ${replay.threads} threads, and the scenario has ${stage.threads}`);
  }
  const finding = conductor.run(planOf(replay), true);
  if (!hasRepeated(stage, replay)) {
    throw replayMismatch(
      'the threads did other operations than when it was made; if the code has changed, search again',
    );
  }
  return { schedules: 1, complete: false, ...(finding && { failure: { finding, replay: encodeReplay(replay) } }) };
}
