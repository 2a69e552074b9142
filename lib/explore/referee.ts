import type { MemoryMap } from '../baton/memory-map.js';
import { NOBODY } from '../baton/sleepers.js';
import { choicesOf, includes, lowest, Move, members, moveOf, threadOfChoice } from './choice.js';
import { CHOOSERS } from './searches/sampling.js';
import { isWatchChanged } from './spin-watch.js';
import { Actor, Run, type Stage, Status, Verdict } from './stage.js';
import { Field, Flag, NOWHERE, Op } from './trace.js';

/** After this many rechecks for each thread with nothing else to run, sleepers are taken to sleep for ever. */
const IDLE_RECHECKS_PER_THREAD = 16;

/**
 * Decides, at a scheduling point, who runs next. Each thread has a referee, and the baton's holder asks its own.
 *
 * Going on with the current thread is free, and so is any choice once that can't go on. Time passes by itself only
 * when nothing can run, and then up to the nearest deadline. Any other choice, of a thread, a timeout or a late
 * wake-up, is a preemption.
 */
export class Referee {
  readonly #stage: Stage;
  readonly #memory: MemoryMap;
  // Masks of threads, as `#survey` last found them.
  #alive = 0;
  #ready = 0;
  #spinning = 0;
  #timed = 0;
  #due = 0;
  #late = 0;

  constructor(stage: Stage, memory: MemoryMap) {
    this.#stage = stage;
    this.#memory = memory;
  }

  /** Records the next step and returns the seat that must take it: the conductor's if the schedule is over. */
  next(): number {
    const stage = this.#stage;
    while (stage.read(Run.verdict) === Verdict.open) {
      this.#survey();
      const current = stage.read(Run.current);
      const goesOn = current !== NOBODY && includes(this.#ready, current);
      const free = goesOn ? 1 << current : this.#ready || this.#due || this.#spinning;
      if (free === 0) stage.run[Run.verdict] = this.#verdictAtRest();
      else if (stage.trace.length === stage.limits.maxSteps) stage.run[Run.verdict] = Verdict.stepLimit;
      else {
        const costly = (this.#ready | this.#timed) & ~free;
        const choice = this.#followScript(free | costly) ?? this.#choose(free);
        this.#record(choice, free, costly);
        if (moveOf(choice) !== Move.kill) return threadOfChoice(choice);
      }
    }
    return stage.conductor;
  }

  #survey(): void {
    const stage = this.#stage;
    let soonest = Number.POSITIVE_INFINITY;
    this.#alive = this.#ready = this.#spinning = this.#timed = this.#due = this.#late = 0;
    for (let thread = 0; thread < stage.threads; thread++) {
      const status = stage.get(thread, Actor.status);
      if (status === Status.ended) continue;
      const bit = 1 << thread;
      this.#alive |= bit;
      if (stage.sleepers.isAsleep(thread)) {
        const alarm = this.#alarmOf(thread);
        if (alarm === Number.POSITIVE_INFINITY) continue;
        this.#timed |= bit;
        if (alarm <= soonest) this.#due = alarm < soonest ? bit : this.#due | bit;
        soonest = Math.min(soonest, alarm);
      } else if (stage.get(thread, Actor.op) === Op.wake) {
        const deadline = stage.sleepers.deadlineOf(thread);
        this.#ready |= bit;
        if (Number.isFinite(deadline) && deadline > stage.sleepers.clockMs) this.#late |= bit;
      } else if (status === Status.active || isWatchChanged(stage, this.#memory, thread)) this.#ready |= bit;
      else if (status === Status.spinning) this.#spinning |= bit;
    }
  }

  /** When a sleeper wakes by itself. Rechecks count only after a kill, or they would cover up a lost wake-up. */
  #alarmOf(thread: number): number {
    const stage = this.#stage;
    const deadline = stage.sleepers.deadlineOf(thread);
    const rechecks =
      stage.read(Run.killed) !== 0 && stage.read(Run.idleRechecks) < IDLE_RECHECKS_PER_THREAD * stage.threads;
    return rechecks ? Math.min(deadline, stage.sleepers.recheckOf(thread)) : deadline;
  }

  #verdictAtRest(): number {
    if (this.#alive === 0) return Verdict.finished;
    const spins = members(this.#alive).some((thread) => !this.#stage.sleepers.isAsleep(thread));
    return spins ? Verdict.livelock : Verdict.deadlock;
  }

  #followScript(allowed: number): number | undefined {
    const stage = this.#stage;
    for (let at = stage.read(Run.scriptAt); at < stage.read(Run.scriptLength); at++) {
      const choice = stage.script[at] as number;
      stage.run[Run.scriptAt] = at + 1;
      const move = moveOf(choice);
      const able = move === Move.run ? allowed : move === Move.kill ? this.#alive : this.#late;
      if (includes(able, threadOfChoice(choice))) return choice;
    }
    return undefined;
  }

  #choose(free: number): number {
    const stage = this.#stage;
    if (stage.trace.length >= stage.read(Run.lockstepFrom)) return this.#nextInLockstep();
    const { random } = stage;
    const killEvery = stage.read(Run.killEvery);
    if (
      killEvery > 0 &&
      random.int(killEvery) === 0 &&
      members(stage.read(Run.killed)).length < stage.limits.maxKills
    ) {
      return random.pick(choicesOf(Move.kill, this.#alive)) as number;
    }
    const expireEvery = stage.read(Run.expireEvery);
    if ((this.#timed | this.#late) !== 0 && expireEvery > 0 && random.int(expireEvery) === 0) {
      return random.pick([...members(this.#timed), ...choicesOf(Move.wakeLate, this.#late)]) as number;
    }
    return CHOOSERS[stage.read(Run.chooser)]?.choose(stage, this.#ready || free) ?? lowest(free);
  }

  /** Lockstep is fair to every thread and to time, so a scenario that never ends in it has a real livelock. */
  #nextInLockstep(): number {
    const stage = this.#stage;
    if (stage.read(Run.lockstepBegan) < 0) stage.run[Run.lockstepBegan] = stage.trace.length;
    // A spinner's long last chance is worth its cost only once the schedule looks endless.
    const overdue = stage.trace.length > stage.limits.maxSteps / 2 ? this.#spinning : 0;
    const able = this.#ready | this.#due | overdue || this.#spinning;
    return lowest(able & (-1 << (stage.read(Run.current) + 1)) || able);
  }

  #record(choice: number, free: number, costly: number): void {
    const stage = this.#stage;
    const { trace, sleepers } = stage;
    const thread = threadOfChoice(choice);
    const move = moveOf(choice);
    const asleep = sleepers.isAsleep(thread);
    trace.append();
    trace.set(Field.thread, thread);
    trace.set(Field.move, move);
    trace.set(Field.free, free);
    trace.set(Field.costly, costly);
    trace.set(Field.alive, this.#alive);
    trace.set(Field.late, this.#late);
    trace.set(Field.size, stage.get(thread, Actor.size));
    if (move === Move.kill) {
      trace.set(Field.op, Op.kill);
      trace.set(Field.address, asleep ? sleepers.addressOf(thread) : NOWHERE);
      stage.set(thread, Actor.status, Status.ended);
      stage.run[Run.killed] = stage.read(Run.killed) | (1 << thread);
    } else {
      trace.set(Field.op, asleep ? this.#expire(thread) : stage.get(thread, Actor.op));
      trace.set(Field.address, asleep ? sleepers.addressOf(thread) : stage.get(thread, Actor.address));
      stage.run[Run.current] = thread;
    }
    if (asleep) sleepers.wake(thread);
    if (move !== Move.wakeLate) return;
    sleepers.advanceTo(sleepers.deadlineOf(thread));
    trace.mark(Flag.movesClock);
  }

  #expire(thread: number): number {
    const stage = this.#stage;
    const alarm = this.#alarmOf(thread);
    const isRecheck = alarm < stage.sleepers.deadlineOf(thread);
    stage.sleepers.advanceTo(alarm);
    stage.trace.mark(Flag.movesClock);
    if (!isRecheck) stage.run[Run.idleRechecks] = 0;
    else if (this.#ready === 0) stage.run[Run.idleRechecks] = stage.read(Run.idleRechecks) + 1;
    return isRecheck ? Op.recheck : Op.timeout;
  }
}
