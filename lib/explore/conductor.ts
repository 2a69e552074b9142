import { MemoryMap } from '../baton/memory-map.js';
import { NOBODY } from '../baton/sleepers.js';
import { type ErrorData, toErrorData } from '../errors.js';
import { lowest, members } from './choice.js';
import type { FailureKind } from './outcome.js';
import { findRace, type Race } from './races.js';
import { Referee } from './referee.js';
import type { Scenario } from './scenario.js';
import { CHOOSERS } from './searches/sampling.js';
import type { Plan } from './searches/search.js';
import { SoloHost } from './solo-host.js';
import { Actor, Run, type Stage, Status, Verdict } from './stage.js';
import { copyState, type PackedState } from './state.js';
import { NOWHERE, Op } from './trace.js';

/**
 * Most searches are unfair, and could let a thread that retries in a loop starve the one that it waits for. So after
 * this share of `maxSteps` every schedule goes on in lockstep.
 */
const UNFAIR_SHARE = 0.25;

/** Why a schedule failed. */
export interface Finding {
  readonly kind: FailureKind;
  readonly race?: Race;
  /** What `check` threw. */
  readonly checkError?: ErrorData;
}

/** Thrown when a thread has found the scenario unfit. The thread has the error. */
export class ThreadRefused extends Error {}

/** Runs one schedule at a time, from a thread of its own. */
export class Conductor {
  readonly stage: Stage;
  readonly #scenario: Scenario;
  readonly #packed: PackedState;
  readonly #referee: Referee;
  readonly #memories: readonly { readonly bytes: Uint8Array; readonly initial: Uint8Array }[];

  /** The shared memory of `packed` must be as `setup` left it. */
  constructor(stage: Stage, scenario: Scenario, packed: PackedState) {
    this.stage = stage;
    this.#scenario = scenario;
    this.#packed = packed;
    this.#referee = new Referee(stage, new MemoryMap(packed.buffers));
    this.#memories = packed.buffers.map((buffer) => {
      const bytes = new Uint8Array(buffer);
      return { bytes, initial: bytes.slice() };
    });
  }

  /** Runs a schedule, whose steps then stay on the stage until the next. */
  run(plan: Plan, annotate = false): Finding | undefined {
    const { stage } = this;
    this.#reset(plan, annotate);
    this.#lendBaton(this.#referee.next());
    try {
      return this.#judge();
    } finally {
      // Killed threads too unwind only now, so that nobody sees what their `finally` blocks write.
      while (stage.read(Run.entered) !== 0) this.#lendBaton(lowest(stage.read(Run.entered)));
    }
  }

  #lendBaton(seat: number): void {
    this.stage.baton.pass(seat);
    this.stage.baton.awaitTurn(this.stage.conductor);
  }

  #reset(plan: Plan, annotate: boolean): void {
    const { stage } = this;
    const { run, limits } = stage;
    for (const { bytes, initial } of this.#memories) bytes.set(initial);
    stage.sleepers.reset();
    stage.trace.truncate(0);
    for (let thread = 0; thread < stage.threads; thread++) {
      stage.set(thread, Actor.status, Status.active);
      stage.intend(thread, Op.start, NOWHERE, 0);
    }
    const script = plan.script.length > limits.maxSteps ? plan.script.slice(0, limits.maxSteps) : plan.script;
    stage.script.set(script);
    run[Run.verdict] = Verdict.open;
    run[Run.begun] = stage.read(Run.begun) + 1;
    run[Run.current] = NOBODY;
    run[Run.killed] = run[Run.scriptAt] = run[Run.unrollNeeded] = run[Run.idleRechecks] = 0;
    run[Run.scriptLength] = script.length;
    run[Run.chooser] = plan.chooser ? CHOOSERS.indexOf(plan.chooser) : CHOOSERS.length;
    run[Run.lockstepFrom] = plan.lockstepFrom ?? Math.ceil(limits.maxSteps * UNFAIR_SHARE);
    run[Run.lockstepBegan] = -1;
    run[Run.unroll] = plan.unroll;
    run[Run.killEvery] = plan.killEvery ?? 0;
    run[Run.expireEvery] = plan.expireEvery ?? 0;
    run[Run.annotate] = Number(annotate);
    plan.chooser?.begin?.(stage, plan.steps ?? 1);
  }

  #judge(): Finding | undefined {
    const { stage } = this;
    const verdict = stage.read(Run.verdict);
    if (verdict === Verdict.unfit) throw new ThreadRefused();
    const race = findRace(stage.trace, stage.threads);
    if (race) {
      stage.trace.truncate(race.later + 1);
      return { kind: 'race', race };
    }
    if (verdict === Verdict.finished) return this.#check();
    if (verdict === Verdict.threw) return { kind: 'assertion' };
    return { kind: verdict === Verdict.deadlock ? 'deadlock' : 'step-limit' };
  }

  #check(): Finding | undefined {
    const scenario = this.#scenario;
    if (!scenario.check) return undefined;
    const mask = this.stage.read(Run.killed);
    const killed = members(mask).map((thread) => Object.keys(scenario.threads)[thread] as string);
    const state = copyState(this.#packed);
    const host = new SoloHost('check', this.stage.sleepers.clockMs, mask);
    const end = host.run(() => scenario.check?.(state, { killed }));
    return 'thrown' in end ? { kind: 'assertion', checkError: toErrorData(end.thrown) } : undefined;
  }
}
