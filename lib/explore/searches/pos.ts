// Partial order sampling (Yuan, Yang and Gu, 2018). Each pending operation has a random priority and the highest runs.
// Its thread then draws again, as does each thread whose pending operation conflicts with it. Orders of operations that
// commute so take no larger a share of the schedules than any other.
import { Actor, type Stage } from '../stage.js';
import { NOWHERE, Op } from '../trace.js';
import { type Chooser, drawAllPriorities, drawPriority, highestPriority } from './search.js';

export const pos: Chooser = {
  begin: drawAllPriorities,

  choose(stage, ready) {
    const chosen = highestPriority(stage, ready);
    for (let thread = 0; thread < stage.threads; thread++) {
      if (thread === chosen || conflict(stage, chosen, thread)) drawPriority(stage, thread);
    }
    return chosen;
  },
};

function conflict(stage: Stage, one: number, other: number): boolean {
  const start = stage.get(one, Actor.address);
  const otherStart = stage.get(other, Actor.address);
  if (start === NOWHERE || otherStart === NOWHERE || (onlyReads(stage, one) && onlyReads(stage, other))) return false;
  return start < otherStart + stage.get(other, Actor.size) && otherStart < start + stage.get(one, Actor.size);
}

function onlyReads(stage: Stage, thread: number): boolean {
  const op = stage.get(thread, Actor.op);
  return op === Op.load || op === Op.read;
}
