// An independent reference for the explorer's event loops: Node's loop as its sources describe it, with a clock in whole
// milliseconds. Any time may pass before a callback, and the count may rise once more inside it. A round of timers may go by
// an earlier reading of the clock, or end early, since Node promises only that a timer is not early. It tries every way.
//
// The explorer reasons about which timers must come first. This keeps Node's own lists and expiry times instead.
import { allActionsOf } from '../fixtures/loop-programs.js';

const LONGEST_DELAY_MS = 5;

const newLoop = () => ({
  phase: 'start',
  now: 0,
  lists: [],
  serving: null,
  immediates: [],
  round: 0,
  requests: [],
  inbox: [],
  log: [],
});

/** Runs a callback and its microtasks. The clock ticks just before the timer numbered `tickAt` is set. */
function runTask(state, thread, first, tickAt) {
  const loop = state.loops[thread];
  const [ticks, promises] = [[], []];
  let timersSet = 0;
  function call({ id, actions }) {
    if (id !== undefined) loop.log.push(id);
    for (const action of actions) {
      const { kind, delayMs } = action;
      if (kind === 'timer') {
        if (timersSet++ === tickAt) state.time++;
        if (!loop.lists.some((list) => list.delayMs === delayMs))
          loop.lists.push({ delayMs, expiry: state.time + delayMs, timers: [] });
        loop.lists.find((list) => list.delayMs === delayMs).timers.push({ due: state.time + delayMs, action });
      } else {
        const { immediates, requests } = loop;
        ({ tick: ticks, promise: promises, immediate: immediates, io: requests, send: state.loops[1 - thread].inbox })[
          kind
        ].push(action);
      }
    }
  }
  // I/O is awaited, so its callback is a promise job.
  if (first.kind === 'io') promises.push(first);
  else call(first);
  if (first.kind === 'timer' && !isDue(servedList(loop), loop)) leaveList(loop);
  while (ticks.length + promises.length > 0) {
    while (ticks.length > 0) call(ticks.shift());
    while (promises.length > 0) call(promises.shift());
  }
  return timersSet;
}

/** Each way in which a loop can go on, as a function that changes a copy of it and may give a callback to run. */
function movesOf(loop, time, actions) {
  const enter =
    (phase, now = 0) =>
    (next) =>
      void Object.assign(next, { phase, now, round: phase === 'immediates' ? next.immediates.length : 0 });
  if (loop.phase === 'start') return [(next) => enter('round over')(next) ?? { actions }];
  if (loop.phase === 'round over') {
    const readings = loop.lists.flatMap(({ timers }) => timers.map(({ due }) => due)).filter((due) => due <= time);
    return [0, ...readings].map((now) => enter('timers', now));
  }
  if (loop.phase === 'immediates')
    return [loop.round === 0 ? enter('round over') : (next) => next.round-- && next.immediates.shift()];
  if (loop.phase === 'poll') {
    const requests = loop.requests.map((_, at) => (next) => next.requests.splice(at, 1)[0]);
    return [enter('immediates'), ...requests, ...(loop.inbox.length > 0 ? [(next) => next.inbox.shift()] : [])];
  }
  return [(next) => serveTimers(next) ?? enter('poll')(next), loop.serving === null ? enter('poll') : leaveList];
}

const servedList = ({ lists, serving }) => lists.find(({ delayMs }) => delayMs === serving);
const isDue = (list, { now }) => list?.timers[0]?.due <= now;

/** Gives the next timer that is due. Lists are kept in the order that settles a tie between their expiries. */
function serveTimers(loop) {
  const list = servedList(loop) ?? loop.lists.toSorted((a, b) => a.expiry - b.expiry)[0];
  if (!isDue(list, loop)) return undefined;
  loop.serving = list.delayMs;
  return list.timers.shift().action;
}

function leaveList(loop) {
  const list = servedList(loop);
  loop.serving = null;
  loop.lists = loop.lists.filter((each) => each !== list);
  if (list.timers.length > 0) loop.lists.push({ ...list, expiry: list.timers[0].due });
}

/** The sorted outcomes of a program of `ONE_LOOP_KINDS` or `TWO_LOOP_KINDS`. */
export function loopModelOutcomes(program) {
  const actions = allActionsOf(program);
  const busyLoops = actions.some(({ kind }) => kind === 'send') || program[1].length > 0 ? 2 : 1;
  const outcomes = new Set();
  const states = new Set([JSON.stringify({ time: 0, loops: program.map(newLoop) })]);
  for (const text of states) {
    const { time, loops } = JSON.parse(text);
    if (loops[0].log.length + loops[1].log.length === actions.length)
      outcomes.add(loops.map(({ log }) => log.join()).join('|'));
    // Time may pass, for as long as that can make a difference.
    const dues = loops.flatMap(({ lists }) => lists.flatMap(({ timers }) => timers.map(({ due }) => due)));
    if (dues.some((due) => due + LONGEST_DELAY_MS > time)) states.add(JSON.stringify({ time: time + 1, loops }));
    for (const [thread, loop] of loops.slice(0, busyLoops).entries()) {
      for (const move of movesOf(loop, time, program[thread])) {
        for (let tickAt = 0, timersSet = 1; tickAt < timersSet; tickAt++) {
          const next = JSON.parse(text);
          const callback = move(next.loops[thread]);
          timersSet = callback ? runTask(next, thread, callback, tickAt || -1) : 0;
          states.add(JSON.stringify(next));
        }
      }
    }
  }
  return [...outcomes].sort();
}
