// What a trace or a page is made from. It may have been through a JSON file, so its shape is checked.
import { describeValue, InputError } from '../errors.js';
import type { GameResult } from '../scheduler/result.js';
import type { Profile } from '../sync/profile.js';
import { findMisfit, isObject, number, type Shape, text } from '../text/json-shape.js';

/** A profile, or the result of a game that was profiled. */
export type ReportSource = Profile | GameResult;

const SPREAD = { medianMs: number, p99Ms: number, longestMs: number };
const USAGE = {
  acquisitions: number,
  contended: number,
  gaveUp: number,
  waitMs: number,
  holdMs: number,
  wait: SPREAD,
  hold: SPREAD,
};
const PROFILE: Shape = {
  elapsedMs: number,
  locks: [{ id: number, name: text, fairness: number, ...USAGE }],
  threads: [{ threadId: number, name: text, causedWaitMs: number, ...USAGE }],
  blame: [{ lock: number, holder: number, waiter: number, waits: number, waitMs: number }],
  waits: [{ belowMs: number, count: number }],
  events: [
    {
      kind: (kind) => kind === 'wait' || kind === 'hold',
      lock: number,
      threadId: number,
      startMs: number,
      endMs: number,
    },
  ],
  droppedEvents: number,
  droppedDetails: number,
  untrackedAcquisitions: number,
  droppedThreads: number,
};
const GAME: Shape = {
  settings: { seed: number, schedule: text, lock: text },
  totalMoves: number,
  audit: {},
  standings: [{ rank: number, name: text, threadId: number, moves: number, money: number, items: [{ name: text }] }],
  world: { places: [{ id: text, name: text, exits: [{ verb: text, to: text }] }] },
};

function refuse(message: string): never {
  throw new InputError('ERR_INVALID_PROFILE', message);
}

function check(name: string, value: unknown, shape: Shape): void {
  const format = isObject(value) ? value.format : undefined;
  if (format !== 1) refuse(`${name}.format is ${describeValue(format)}, and this version of chestlock reads format 1`);
  const path = findMisfit(value, shape);
  if (path !== undefined) refuse(`${name}${path} is missing or has the wrong type`);
}

/** Checks a source, and takes it apart. Throws `ERR_INVALID_PROFILE`. */
export function readSource(source: unknown): { profile: Profile; game?: GameResult } {
  if (!isObject(source) || !('standings' in source || 'events' in source)) {
    const found = source instanceof Promise ? 'a promise: await it' : describeValue(source);
    refuse(`expected a profile or the result of a game, not ${found}`);
  }
  if (!('standings' in source)) {
    check('profile', source, PROFILE);
    return { profile: source as unknown as Profile };
  }
  if (source.profile === undefined) refuse('this game has no profile: play it with the option profile: true');
  check('result', source, GAME);
  check('result.profile', source.profile, PROFILE);
  return { profile: source.profile as Profile, game: source as unknown as GameResult };
}
