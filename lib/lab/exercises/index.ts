// The exercises: their stubs, their checks as scenarios, and marking.
export { MARKING, PAUSE } from './build-scenario.js';
export { type Exercise, exerciseNamedIn, exerciseOfFile, findExercise, listExercises } from './catalogue.js';
export { describeFailedCheck, explainRefusal, judge, type Mark, type TrialResult, type Verdict } from './judge.js';
export { MARK_LIMITS } from './limits.js';
export { type MarkOptions, markFile } from './mark.js';
export { type ExerciseScenario, scenarioOf, type Trial } from './trials.js';
