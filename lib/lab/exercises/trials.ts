// How a student's file goes to the explorer.
import type { ExploreOptions } from '../../explore/index.js';
import { packageFile } from '../../package-files.js';
import { moduleUrl } from '../../threads/index.js';
import type { Exercise } from './catalogue.js';
import type { AnyChecks } from './checks/checks.js';
import { CHECKS } from './checks/index.js';

export const SCENARIO_MODULE = packageFile('dist/lib/lab/exercises/scenario-module.js');

/** A right answer takes a few hundred steps, so a livelock shows well before the explorer's own limit. */
const MAX_STEPS = 2_000;
/** Far more than a right answer needs. */
const MAX_SCHEDULES = 200_000;
/** These are drawn at random, with no bound on preemptions. */
const SAMPLES = 150;

/** One search that an answer must pass. */
export interface Trial {
  readonly title: string;
  /** Whether it only looks for bugs beyond the others' bounds. Any other trial's search must be complete. */
  readonly isSampled: boolean;
  /** For `explore`. To run one schedule, add `steps` or `replay`. */
  readonly options: ExploreOptions;
}

export interface ExerciseScenario {
  /** A scenario module, for `explore`. In its steps, the only lines are those of the student's own files. */
  readonly href: string;
  /** They share the module's threads. The first uses them all, and is what the module runs when it has no `data`. */
  readonly trials: readonly Trial[];
}

export function trialsOf(name: string): Trial[] {
  return (CHECKS[name] as AnyChecks).trials.map(({ title, maxPreemptions, maxKills, mustReach }, data) => ({
    title,
    isSampled: maxPreemptions === undefined,
    options: {
      search: maxPreemptions === undefined ? 'pos' : 'exhaustive',
      maxSchedules: maxPreemptions === undefined ? SAMPLES : MAX_SCHEDULES,
      maxSteps: MAX_STEPS,
      maxPreemptions,
      maxKills,
      mustReach,
      data,
    },
  }));
}

/** A student's file, or the stub itself, with the exercise's checks around it. It runs none of the file's code. */
export function scenarioOf({ name }: Exercise, file: string): ExerciseScenario {
  const query = new URLSearchParams({ exercise: name, answer: moduleUrl('exercise', file) });
  return { href: `${SCENARIO_MODULE.href}?${query}`, trials: trialsOf(name) };
}
