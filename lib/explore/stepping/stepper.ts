import type { CallSite } from '../agents/call-site.js';
import { WorkerGroup } from '../drivers/worker-group.js';
import { Run, Verdict } from '../execution/execution.js';
import { Field } from '../execution/trace.js';
import { parseStep } from '../execution/written-steps.js';
import { type ExploreOptions, resolveOptions } from '../options.js';
import type { Failure, Outcome } from '../outcome.js';
import { continues } from '../report/calls.js';
import { type Evidence, nameOfThread, siteOf } from '../report/evidence.js';
import { describeFailure, refuseStep } from '../report/failure.js';
import { rowsOf } from '../report/rows.js';
import { stepsOf } from '../report/steps.js';
import type { Source } from '../scenario/scenario.js';
import { memoryViewsOf, primitiveViewsOf } from './shared-state.js';
import type { Snapshot } from './snapshot.js';
import { type Beginning, lineOf, threadViewsOf } from './thread-views.js';

/** `advance` leaves a call to a primitive unfinished after so many operations, since it may be spinning. */
const LONGEST_CALL_STEPS = 40;

/**
 * Lets a person be a scenario's scheduler. It keeps no position: each call runs the given steps from the start, on
 * workers that stay loaded, so going back is asking for fewer. Calls are served in turn. After a stall or a crash
 * every call rejects, and only a new stepper helps.
 */
export class Stepper {
  readonly #workers: WorkerGroup;
  readonly #options: ExploreOptions;
  #beginnings: Beginning[] | undefined;
  #lastCall: Promise<unknown> = Promise.resolve();

  /** `options` apply to every run: `data`, `allowRaces`, `stallTimeoutMs`, `signal` and so on. */
  constructor(href: string, options: ExploreOptions = {}, role: Source['role'] = 'scenario') {
    this.#workers = new WorkerGroup({ role, href }, options);
    this.#options = options;
  }

  /** The state after some entries of the `steps` option. An impossible one rejects with `ERR_INVALID_STEPS`. */
  at(steps: readonly string[]): Promise<Snapshot> {
    return this.#inTurn(async () => {
      const beginnings = await this.#findBeginnings();
      return snapshotOf(await this.#run(steps), steps, beginnings);
    });
  }

  /** As `at` with one more entry. If that leads into a call such as `lock()`, it goes on until the call returns or waits. */
  advance(before: readonly string[], entry: string): Promise<Snapshot> {
    return this.#inTurn(async () => {
      const beginnings = await this.#findBeginnings();
      for (const steps = [...before, entry]; ; ) {
        const evidence = await this.#run(steps);
        const snapshot = snapshotOf(evidence, steps, beginnings);
        const thread = parseStep(entry, evidence.execution.names)?.thread as number;
        const view = snapshot.threads[thread];
        const canGoOn = view?.state === 'ready' && view.next.length > 0;
        if (!canGoOn || !isInCall(evidence, thread) || steps.length - before.length === LONGEST_CALL_STEPS)
          return snapshot;
        steps.push(view.name);
      }
    });
  }

  /** A failure that some steps can still lead to, with few switches. It samples, so there may be one that it misses. */
  failureAfter(steps: readonly string[]): Promise<Failure | undefined> {
    return this.#inTurn(async () => {
      const outcome = await this.#workers.search({
        ...resolveOptions({ ...this.#options, steps }),
        seeksFailure: true,
      });
      return outcome.status === 'failed' && outcome.failure.kind !== 'unreached' ? outcome.failure : undefined;
    });
  }

  /** Searches the scenario, as `explore` does. */
  search(options: ExploreOptions = {}): Promise<Outcome> {
    return this.#inTurn(() => this.#workers.search(resolveOptions({ ...this.#options, ...options })));
  }

  /** Ends the workers, also in the middle of a call. */
  close(): Promise<void> {
    return this.#workers.close();
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const call = this.#lastCall.then(work);
    this.#lastCall = call.catch(() => {});
    return call;
  }

  #run(steps: readonly string[]): Promise<Evidence> {
    return this.#workers.run({ ...resolveOptions({ ...this.#options, steps }), pauses: true });
  }

  /** A thread's first operation is where it is whatever the others do, so one step of each alone finds it. */
  async #findBeginnings(): Promise<Beginning[]> {
    if (this.#beginnings) return this.#beginnings;
    const beginnings: Beginning[] = [];
    for (const [thread, name] of (await this.#run([])).execution.names.entries()) {
      const evidence = await this.#run([name]);
      const { file, line, operation } = stepsOf(evidence, undefined)[0] ?? {};
      const firstTask = { at: lineOf(evidence.notes[thread]?.tasks[0]?.site), operation: undefined };
      beginnings.push(file && line ? { at: { file, line }, operation } : firstTask);
    }
    this.#beginnings = beginnings;
    return beginnings;
  }
}

function snapshotOf(evidence: Evidence, steps: readonly string[], beginnings: readonly Beginning[]): Snapshot {
  const { execution, result } = evidence;
  const verdict = execution.read(Run.verdict);
  if (verdict === Verdict.badStep) throw refuseStep(evidence);
  const failure = result.failure && describeFailure(evidence, result.failure.finding, result.failure.replay);
  return {
    steps: [...steps],
    status: failure ? 'failed' : verdict === Verdict.paused ? 'paused' : 'passed',
    failure,
    threads: threadViewsOf(evidence, beginnings),
    memory: memoryViewsOf(evidence),
    primitives: primitiveViewsOf(evidence),
    rows: rowsOf(evidence, result.failure?.finding.race).map(({ thread, text, site }) => ({
      thread: thread === undefined ? undefined : nameOfThread(evidence, thread),
      text,
      at: lineOf(site),
    })),
    nowMs: execution.clock.nowMs,
  };
}

/** Whether a thread's next operation belongs to a call to a primitive that it has begun. */
function isInCall(evidence: Evidence, thread: number): boolean {
  const { trace } = evidence.execution;
  let first: CallSite | undefined;
  for (let step = 0; step < trace.length; step++) {
    if (trace.get(step, Field.thread) !== thread) continue;
    const site = siteOf(evidence, step);
    if (!first || !site || !continues(first, site)) first = site?.call && site;
  }
  const next = evidence.notes[thread]?.next;
  return first !== undefined && next !== undefined && continues(first, next);
}
