// The scenario module of every exercise. The query of its URL names the exercise and the student's file.
import { buildScenario } from './build-scenario.js';
import type { AnyChecks } from './checks/checks.js';
import { CHECKS } from './checks/index.js';
import { makePollingYield } from './fair-retries.js';
import { loadAnswer } from './load-answer.js';

const query = new URL(import.meta.url).searchParams;
const checks = CHECKS[query.get('exercise') as string] as AnyChecks;

makePollingYield();

export default buildScenario(checks, await loadAnswer(checks, query.get('answer') as string));
