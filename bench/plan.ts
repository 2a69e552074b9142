// Chooses the cases and entrants of a run.
import { checkChoice, InputError } from '../lib/errors.js';
import type { Case, Choices, Entrant, Suite } from './harness/case.js';
import { explore } from './suites/explore.js';
import { game } from './suites/game.js';
import { locks } from './suites/locks.js';
import { primitives } from './suites/primitives.js';
import { scale } from './suites/scale.js';

const SUITES: Readonly<Record<string, Suite>> = { locks, primitives, game, explore, scale };

export interface Selection extends Choices {
  /** None means all but `scale`, or with `full` or `only`, all. */
  readonly suites: readonly string[];
  /** Keeps the cases whose id has one of these as a whole part, or as several parts in a row. */
  readonly only?: readonly string[] | undefined;
  /** Keeps the entrants of these names, and the added locks. */
  readonly rows?: readonly string[] | undefined;
}

export interface PlannedSuite {
  readonly suite: Suite;
  readonly cases: readonly (Case & { readonly id: string })[];
}

/** The row of a user's lock. The suffix keeps it apart from a built-in row of the same name. */
export function userRowName(lockName: string): string {
  return `${lockName} (yours)`;
}

function matches(id: string, pattern: string): boolean {
  return `/${id}/`.includes(`/${pattern}/`);
}

function checkAllUsed(what: string, asked: readonly string[] | undefined, isUsed: (word: string) => boolean): void {
  const unused = asked?.find((word) => !isUsed(word));
  if (unused === undefined) return;
  throw new InputError('ERR_INVALID_OPTION', `no ${what} of this run is called "${unused}"; --list shows them`);
}

/** An added lock sits out the cases that have too many threads for it. That mustn't leave it no point on any curve. */
function checkCanRun(name: string, cases: readonly Case[]): void {
  const entriesIn = (some: readonly Case[]): Entrant[] =>
    some.flatMap(({ entrants }) => entrants.filter((entrant) => entrant.name === name));
  if (entriesIn(cases).length === 0) {
    throw new InputError('ERR_INVALID_OPTION', 'no case of this run takes --lock: those of locks and game/robots do');
  }
  const points = entriesIn(cases.filter(({ curve }) => curve));
  if (points[0] === undefined || points.some(({ barred }) => barred === undefined)) return;
  throw new InputError('ERR_LIMIT', `the lock "${name}" can't run with so many threads: ${points[0].barred}`);
}

export function planRun(selection: Selection): PlannedSuite[] {
  const { suites, only, rows, full, addedLocks = [] } = selection;
  const known = Object.keys(SUITES);
  const usual = known.filter((name) => full || only || SUITES[name] !== scale);
  const names = suites.length > 0 ? suites.map((name) => checkChoice('a suite', name, known)) : usual;
  const isAdded = (name: string): boolean => addedLocks.some((added) => added.name === name);
  const isKept = (name: string): boolean => !rows || rows.includes(name) || isAdded(name);

  const plan = [...new Set(names)].map((name) => {
    const suite = SUITES[name] as Suite;
    const cases = suite
      .cases(selection)
      .map((each) => ({ ...each, id: `${name}/${each.name}`, entrants: each.entrants.filter((it) => isKept(it.name)) }))
      .filter(({ id }) => only?.some((pattern) => matches(id, pattern)) ?? true);
    return { suite, cases };
  });
  const cases = plan.flatMap((each) => each.cases);
  const isEntered = (name: string): boolean => cases.some(({ entrants }) => entrants.some((it) => it.name === name));
  checkAllUsed('case', only, (pattern) => cases.some(({ id }) => matches(id, pattern)));
  checkAllUsed('row', rows, (name) => isEntered(name) || isAdded(userRowName(name)));
  for (const { name } of addedLocks) checkCanRun(name, cases);
  return plan.map(({ suite, cases }) => ({ suite, cases: cases.filter(({ entrants }) => entrants.length > 0) }));
}
