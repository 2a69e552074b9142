import { members } from '../choice.js';
import type { Chooser } from './search.js';

/** A random walk: at each step, every thread that can run is as likely to. */
export const randomWalk: Chooser = {
  choose: (stage, ready) => stage.random.pick(members(ready)) as number,
};
