// What a trace or a page is made from. It may have been through a JSON file, so its shape is checked.
import { describeValue, InputError } from '../../errors.js';
import type { GameResult } from '../../game/index.js';
import type { Profile } from '../../sync/index.js';
import { isObject, type Misfit, shapeChecker } from '../../text/index.js';

/** A profile, or the result of a game that was profiled. */
export type ReportSource = Profile | GameResult;

const findProfileMisfit = shapeChecker((v) => {
  const [text, number] = [v.string(), v.pipe(v.number(), v.finite())];
  const spread = v.object({ medianMs: number, p99Ms: number, longestMs: number });
  const usage = {
    acquisitions: number,
    contended: number,
    gaveUp: number,
    waitMs: number,
    holdMs: number,
    wait: spread,
    hold: spread,
    eventLoopMs: v.optional(number),
    handOverMs: v.optional(number),
    isHoldEstimated: v.optional(v.boolean()),
  };
  const kind = v.picklist(['wait', 'hold']);
  const site = v.optional(number);
  const siteWaiting = v.optional(v.array(v.object({ lock: number, site, waitMs: number, isEstimate: v.boolean() })));
  const span = { threadId: number, startMs: number, endMs: number };
  const causes = {
    holders: v.optional(v.array(v.object({ threadId: number, ms: number, site }))),
    eventLoopMs: v.optional(number),
    handOverMs: v.optional(number),
  };
  return v.object({
    elapsedMs: number,
    locks: v.array(v.object({ id: number, name: text, fairness: number, ...usage })),
    threads: v.array(v.object({ threadId: number, name: text, causedWaitMs: number, ...usage })),
    blame: v.array(v.object({ lock: number, holder: number, waiter: number, waits: number, waitMs: number })),
    waits: v.array(v.object({ belowMs: number, count: number })),
    sites: v.optional(v.array(v.object({ file: text, line: number, functionName: v.optional(text) }))),
    holderSites: siteWaiting,
    waiterSites: siteWaiting,
    events: v.array(v.object({ kind, lock: number, ...span, site, ...causes })),
    unrecorded: v.optional(v.array(v.object(span))),
    droppedEvents: number,
    droppedWaits: v.optional(number),
    droppedDetails: number,
    untrackedAcquisitions: number,
    droppedThreads: number,
  });
});

const findGameMisfit = shapeChecker((v) => {
  const [text, number] = [v.string(), v.pipe(v.number(), v.finite())];
  const items = v.array(v.object({ name: text }));
  const exits = v.array(v.object({ verb: text, to: text }));
  return v.object({
    settings: v.object({ seed: number, schedule: text, lock: text }),
    totalMoves: number,
    audit: v.object({}),
    standings: v.array(v.object({ rank: number, name: text, threadId: number, moves: number, money: number, items })),
    world: v.object({ places: v.array(v.object({ id: text, name: text, exits })) }),
  });
});

function refuse(message: string): never {
  throw new InputError('ERR_INVALID_PROFILE', message);
}

function check(name: string, value: unknown, findMisfit: (value: unknown) => Misfit | undefined): void {
  const format = isObject(value) ? value.format : undefined;
  if (format !== 1) refuse(`${name}.format is ${describeValue(format)}, and this version of chestlock reads format 1`);
  const path = findMisfit(value)?.path;
  if (path !== undefined) refuse(`${name}${path} is missing or has the wrong type`);
}

/** Checks a source, and takes it apart. Throws `ERR_INVALID_PROFILE`. */
export function readSource(source: unknown): { profile: Profile; game?: GameResult } {
  if (!isObject(source) || !('standings' in source || 'events' in source)) {
    const found = source instanceof Promise ? 'a promise: await it' : describeValue(source);
    refuse(`expected a profile or the result of a game, not ${found}`);
  }
  if (!('standings' in source)) {
    check('profile', source, findProfileMisfit);
    return { profile: source as unknown as Profile };
  }
  if (source.profile === undefined) refuse('this game has no profile: play it with the option profile: true');
  check('result', source, findGameMisfit);
  check('result.profile', source.profile, findProfileMisfit);
  return { profile: source.profile as Profile, game: source as unknown as GameResult };
}
