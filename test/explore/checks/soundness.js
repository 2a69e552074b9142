// Does the exhaustive search, with its reductions, reach every outcome that it says it has covered?
import assert from 'node:assert/strict';
import { createReport, takeOutcomes } from '../fixtures/outcomes.js';
import { ALL_KINDS, ATOMIC_KINDS, randomProgram } from '../fixtures/programs.js';
import { modelOutcomes } from './model.js';

export const PROGRAMS = new URL('../fixtures/programs.js', import.meta.url);

export const UNBOUNDED = { maxPreemptions: Number.POSITIVE_INFINITY, maxSchedules: Number.POSITIVE_INFINITY };

const report = createReport();

/** The outcomes of a search, which are `undefined` if it found a failure. */
export async function search(explore, program, options) {
  const outcome = await explore({ search: 'exhaustive', maxSpins: 6, ...options, data: { program, report } });
  const outcomes = takeOutcomes(report);
  const failed = outcome.status === 'failed';
  return {
    schedules: outcome.schedules,
    isDecided: failed || outcome.complete,
    outcomes: failed ? undefined : outcomes,
  };
}

/** Compares reduced and unreduced search of one program. It gives nothing if the unreduced search is too long. */
export function compareWithUnreduced(explore, seed, { longest, kinds = ALL_KINDS, ...options }) {
  return compareProgram(explore, randomProgram(seed, kinds, longest), options);
}

/** `compareWithUnreduced` for a given program. */
export async function compareProgram(explore, program, options) {
  const unreduced = await search(explore, program, { ...options, search: 'unreduced' });
  if (!unreduced.isDecided) return undefined;
  const reduced = await search(explore, program, { ...options, maxSchedules: Number.POSITIVE_INFINITY });
  const about = JSON.stringify({ ...options, program });
  assert.ok(reduced.isDecided, `the reduced search is incomplete: ${about}`);
  assert.deepEqual(reduced.outcomes, unreduced.outcomes, about);
  return {
    reduced: reduced.schedules,
    unreduced: unreduced.schedules,
    outcomes: reduced.outcomes?.length ?? 0,
    failing: Number(!reduced.outcomes),
  };
}

/** Compares the search with no bound and the independent model, and gives the number of outcomes. */
export async function compareWithModel(explore, seed, { longest, kinds = ATOMIC_KINDS, allowRaces = false }) {
  const program = randomProgram(seed, kinds, longest);
  // Polls of one word that follow each other make one longer loop.
  const { isDecided, outcomes } = await search(explore, program, { ...UNBOUNDED, allowRaces, maxSpins: 6 * longest });
  assert.ok(isDecided, `the search is incomplete: seed ${seed}`);
  assert.deepEqual(outcomes, modelOutcomes(program, allowRaces), `seed ${seed}`);
  return outcomes?.length ?? 0;
}
