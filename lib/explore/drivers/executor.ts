import { type ErrorData, toErrorData } from '../../errors.js';
import { MemoryMap, NOBODY } from '../../runtime/internal.js';
import type { SoloAgent } from '../agents/solo-agent.js';
import { findRaces, type Race } from '../analysis/races.js';
import { NOWHERE } from '../execution/addresses.js';
import { lowest, members } from '../execution/choice.js';
import { type Execution, Run, Status, ThreadWord, Verdict } from '../execution/execution.js';
import { Scheduler } from '../execution/scheduler.js';
import { Op } from '../execution/trace.js';
import type { FailureKind } from '../outcome.js';
import { CHOOSERS } from '../searches/choosers.js';
import type { Plan } from '../searches/search.js';

/**
 * Most searches are unfair, and could let a thread that retries in a loop starve the one that it waits for. So after
 * this share of `maxSteps` every schedule goes on in lockstep.
 */
const UNFAIR_SHARE = 0.25;

/** Why a schedule failed. */
export interface Finding {
  readonly kind: FailureKind;
  readonly race?: Race;
  /** Set if it was `check` that failed, with what that threw, if it did. */
  readonly inCheck?: { readonly error?: ErrorData };
}

/** A plan for a schedule that is to be reported, so that threads take notes. `focus` is the address of its race. */
export interface ReportPlan extends Plan {
  readonly annotate?: { readonly focus?: number | undefined };
  /** See `Run.isTrial`. */
  readonly isTrial?: boolean;
}

/** Thrown when a thread has refused the scenario. The thread has the error. */
export class ThreadRefused extends Error {}

export interface ExecutorSetup {
  /** The scenario's shared memory, as `setup` left it. */
  readonly buffers: readonly SharedArrayBuffer[];
  /** Gives a thread the turn, and returns when the schedule is over or that thread has unwound. */
  resume(thread: number): void;
  /** The scenario's `check`, given the names of the killed threads, and the agent to run it. */
  readonly check?: { readonly agent: SoloAgent; run(killed: string[]): unknown } | undefined;
}

/** Runs one schedule at a time: resets the shared state, lets the threads run, and judges what they did. */
export class Executor {
  readonly execution: Execution;
  readonly #setup: ExecutorSetup;
  readonly #scheduler: Scheduler;
  readonly #memories: readonly { readonly bytes: Uint8Array; readonly initial: Uint8Array }[];
  readonly #resetPorts: () => void;

  constructor(execution: Execution, setup: ExecutorSetup) {
    this.execution = execution;
    this.#setup = setup;
    this.#scheduler = new Scheduler(execution, new MemoryMap(setup.buffers));
    this.#memories = setup.buffers.map((buffer) => {
      const bytes = new Uint8Array(buffer);
      return { bytes, initial: bytes.slice() };
    });
    this.#resetPorts = execution.ports.checkpoint();
  }

  /** Runs a schedule, whose steps then stay in the execution until the next. */
  run(plan: ReportPlan): Finding | undefined {
    const { execution } = this;
    this.#reset(plan);
    const first = this.#scheduler.next();
    if (first !== execution.executor) this.#setup.resume(first);
    try {
      return this.#judge();
    } finally {
      // Killed threads too unwind only now, so that nobody sees what their `finally` blocks do.
      while (execution.read(Run.entered) !== 0) this.#setup.resume(lowest(execution.read(Run.entered)));
    }
  }

  #reset(plan: ReportPlan): void {
    const { execution } = this;
    const { run, settings } = execution;
    for (const { bytes, initial } of this.#memories) bytes.set(initial);
    execution.queues.reset();
    execution.clock.reset();
    execution.trace.truncate(0);
    execution.log.truncate(0);
    this.#resetPorts();
    for (let thread = 0; thread < execution.threads; thread++) {
      execution.set(thread, ThreadWord.status, Status.active);
      execution.intend(thread, Op.start, NOWHERE, 0);
    }
    const scriptLength = Math.min(plan.script.length, execution.script.length);
    for (let at = 0; at < scriptLength; at++) execution.script[at] = plan.script[at] as number;
    run[Run.verdict] = Verdict.open;
    run[Run.begun] = execution.read(Run.begun) + 1;
    run[Run.current] = NOBODY;
    run[Run.killed] = run[Run.scriptAt] = run[Run.stepsAt] = run[Run.stepsDone] = 0;
    run[Run.unrollNeeded] = run[Run.countingLoop] = run[Run.idleRechecks] = 0;
    run[Run.scriptLength] = scriptLength;
    if (plan.chooser && !CHOOSERS.includes(plan.chooser)) throw new Error('a chooser is missing from CHOOSERS');
    run[Run.chooser] = plan.chooser ? CHOOSERS.indexOf(plan.chooser) : CHOOSERS.length;
    run[Run.lockstepFrom] = plan.lockstepFrom ?? Math.ceil(settings.maxSteps * UNFAIR_SHARE);
    run[Run.lockstepBegan] = -1;
    run[Run.unroll] = plan.unroll;
    run[Run.spins] = plan.spins ?? settings.maxSpins;
    run[Run.killEvery] = plan.killEvery ?? 0;
    run[Run.expireEvery] = plan.expireEvery ?? 0;
    run[Run.annotate] = Number(plan.annotate !== undefined);
    run[Run.isTrial] = Number(plan.isTrial === true);
    run[Run.focus] = plan.annotate?.focus ?? NOWHERE;
    plan.chooser?.begin?.(this.#scheduler.point, plan.steps ?? 1);
  }

  #judge(): Finding | undefined {
    const { execution } = this;
    const { trace, log, threads, settings } = execution;
    const verdict = execution.read(Run.verdict);
    if (verdict === Verdict.refused) throw new ThreadRefused();
    if (verdict === Verdict.badStep) return undefined;
    const race = settings.allowRaces || threads === 1 ? undefined : findRaces(trace, log, threads).next().value;
    if (race) {
      trace.truncate(race.later.step + 1);
      return { kind: 'race', race };
    }
    if (verdict === Verdict.paused) return undefined;
    if (verdict === Verdict.finished) return this.#check();
    if (verdict === Verdict.threw) return { kind: 'assertion' };
    return { kind: verdict === Verdict.deadlock ? 'deadlock' : 'step-limit' };
  }

  #check(): Finding | undefined {
    const { execution } = this;
    const { check } = this.#setup;
    if (!check) return undefined;
    // What the threads were left listening for is no business of `check`'s.
    execution.queues.reset();
    const killed = members(execution.read(Run.killed)).map((thread) => execution.names[thread] as string);
    const end = check.agent.run(() => check.run(killed));
    if (end.how === 'returned') return undefined;
    if (end.how === 'threw') return { kind: 'assertion', inCheck: { error: toErrorData(end.thrown) } };
    return { kind: end.how === 'stuck' ? 'deadlock' : 'step-limit', inCheck: {} };
  }
}
