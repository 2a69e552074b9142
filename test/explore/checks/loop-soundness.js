// Do the explorer's event loops allow every order that Node does, and no other?
import assert from 'node:assert/strict';
import { explore as exploreFunction } from 'chestlock/explore';
import {
  ALL_LOOP_KINDS,
  ONE_LOOP_KINDS,
  randomLoopProgram,
  runActions,
  TWO_LOOP_KINDS,
  virtualIo,
} from '../fixtures/loop-programs.js';
import { loopModelOutcomes } from './loop-model.js';
import { compareProgram, search, UNBOUNDED } from './soundness.js';

export const LOOP_PROGRAMS = new URL('../fixtures/loop-programs.js', import.meta.url);

/** Compares one loop, as a function scenario, with the independent model. It gives the number of outcomes. */
export async function compareOneLoop(seed, size) {
  const program = randomLoopProgram(seed, ONE_LOOP_KINDS, size, 1);
  const logs = [];
  const scenario = () => {
    const log = [];
    logs.push(log);
    runActions(program[0], { io: virtualIo, log: (entry) => log.push(entry) });
  };
  assert.ok((await exploreFunction(scenario, { search: 'exhaustive', ...UNBOUNDED })).complete);
  const outcomes = [...new Set(logs.map((log) => `${log}|`))].sort();
  assert.deepEqual(outcomes, loopModelOutcomes(program), JSON.stringify(program));
  return outcomes.length;
}

/** The same for two threads that send each other messages. */
export async function compareTwoLoops(explore, seed, size) {
  const program = randomLoopProgram(seed, TWO_LOOP_KINDS, size, 2);
  const { outcomes } = await search(explore, program, UNBOUNDED);
  assert.deepEqual(outcomes, loopModelOutcomes(program), JSON.stringify(program));
  return outcomes.length;
}

export function compareLoopsWithUnreduced(explore, seed, { size, ...options }) {
  return compareProgram(explore, randomLoopProgram(seed, ALL_LOOP_KINDS, size, 2), options);
}

/** A real run ends when all its actions have happened, so none may be of a kind that loses a message. */
const REAL_KINDS = [
  ...ALL_LOOP_KINDS.filter((kind) => kind !== 'poll' && kind !== 'close'),
  'timer',
  'tick',
  'promise',
];

/** Checks that the search reaches each outcome of some real runs, and gives how many of its outcomes those were. */
export async function compareWithRealNode(explore, outcomesOnNode, seed, { size, threads, runs }) {
  const program = randomLoopProgram(seed, threads === 1 ? ONE_LOOP_KINDS : REAL_KINDS, size, threads);
  const { outcomes } = await search(explore, program, UNBOUNDED);
  const real = await outcomesOnNode(program, runs);
  assert.deepEqual(
    real.filter((outcome) => !outcomes.includes(outcome)),
    [],
    JSON.stringify(program),
  );
  return { real: real.length, searched: outcomes.length };
}
