// Enters a drill in a case: on worker threads, or as its POSIX twin in C.
import { MessageChannel } from 'node:worker_threads';
import { packageFile } from '../../lib/package-files.js';
import { openCProgram } from '../harness/c-program.js';
import type { Entrant, Sample } from '../harness/case.js';
import { elapsedMs, newGate, type Span, startCpuClock } from '../harness/gate.js';
import { paced } from '../harness/paced.js';
import { WorkerGroup } from '../harness/worker-group.js';
import { DRILLS, type DrillName } from './drills.js';
import type { DrillOrder, DrillSetup } from './thread.js';

/** The rows of the drills that pthread-primitives.c also has. */
export const TWINS = {
  'RwLock reads': 'pthread_rwlock reads',
  'RwLock writes': 'pthread_rwlock writes',
  Semaphore: 'sem_t',
  'lockAll of 2': '2 pthread mutexes',
  Channel: 'C queue',
  'Channel, 2 to 2': 'C queue',
} satisfies Partial<Record<DrillName, string>>;
export type TwinnedDrill = keyof typeof TWINS;

/** Leaves the total alone on its cache line. */
const TOTAL_BYTES = 128;

interface Run {
  readonly ms: number;
  readonly cpuMs: number;
  readonly total: number;
}

function toCheckedSample(name: DrillName, threads: number, size: number, { ms, cpuMs, total }: Run): Sample {
  const expected = DRILLS[name].expect?.(size, threads) ?? { count: size * threads, total: size * threads };
  if ((total | 0) !== (expected.total | 0)) throw new Error(`the total is ${total}, not ${expected.total}`);
  return { count: expected.count, ms, cpuMs };
}

export function enter(name: DrillName, threads: number): Entrant {
  return {
    name,
    async start({ durationMs, scope }) {
      const total = new Int32Array(new SharedArrayBuffer(2 * TOTAL_BYTES), TOTAL_BYTES, 1);
      const setup: DrillSetup = { name, shared: DRILLS[name].create(), threads, total };
      const workers = new WorkerGroup<DrillOrder, Span>(packageFile('dist/bench/primitives/thread.js'), setup);
      scope.defer(() => workers.close());
      const { port1, port2 } = new MessageChannel();
      await workers.grow(threads, [port1, port2]);
      return paced(durationMs, async (size) => {
        total[0] = 0;
        const cpuMs = startCpuClock();
        const ms = elapsedMs(await workers.ask(threads, { gate: newGate(), size }));
        return toCheckedSample(name, threads, size, { ms, cpuMs: cpuMs(), total: total[0] });
      });
    },
  };
}

export function enterTwin(name: TwinnedDrill, threads: number): Entrant {
  return {
    name: TWINS[name],
    async start(context) {
      const program = await openCProgram<Run>('pthread-primitives', [name, threads, 1], context);
      return paced(context.durationMs, async (size) =>
        toCheckedSample(name, threads, size, await program([name, threads, size])),
      );
    },
  };
}
