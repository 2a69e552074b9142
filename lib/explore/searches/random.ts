import { members } from '../execution/choice.js';
import type { Chooser } from './search.js';

/** A random walk: at each step, every thread that can run is as likely to. */
export const randomWalk: Chooser = {
  chooseThread: ({ random }, ready) => random.pick(members(ready)) as number,
  chooseTask: ({ random }, ids) => random.int(ids.length),
};
