// The rest of chestlock/sync, each beside the plainest way to do its job.
import { MessageChannel } from 'node:worker_threads';
import { counted } from '../../lib/text/counts.js';
import type { Case, Entrant, Suite } from '../harness/case.js';
import { Crew } from '../harness/crew.js';
import { speedRatio } from '../harness/formulas.js';
import { elapsedMs, newGate, type Span, startCpuClock } from '../harness/gate.js';
import { workerStart } from '../harness/latency.js';
import { paced } from '../harness/paced.js';
import { DRILLS, type DrillName } from '../primitives/drills.js';
import type { DrillOrder, DrillSetup } from '../primitives/thread.js';

const LOCK_LIKE: DrillName[] = [
  'withLock',
  'withLockAsync',
  'lockAll of 2',
  'RwLock writes',
  'RwLock 90% reads',
  'Semaphore',
];
/** Leaves the total alone on its cache line. */
const TOTAL_BYTES = 128;

function enter(name: DrillName, threads: 1 | 2): Entrant {
  const { create, expect = (size: number) => ({ count: size * threads, total: size * threads }) } = DRILLS[name];
  return {
    name,
    async start({ durationMs, scope }) {
      const total = new Int32Array(new SharedArrayBuffer(2 * TOTAL_BYTES), TOTAL_BYTES, 1);
      const setup: DrillSetup = { name, shared: create(), threads, total };
      const crew = new Crew<DrillOrder, Span>(new URL('../primitives/thread.js', import.meta.url), setup);
      scope.defer(() => crew.close());
      const { port1, port2 } = new MessageChannel();
      await crew.grow(threads, [port1, port2]);
      return paced(durationMs, async (size) => {
        total[0] = 0;
        const cpuMs = startCpuClock();
        const ms = elapsedMs(await crew.ask(threads, { gate: newGate(), size }));
        const expected = expect(size, threads);
        if (total[0] !== (expected.total | 0)) throw new Error(`the total is ${total[0]}, not ${expected.total}`);
        return { count: expected.count, ms, cpuMs: cpuMs() };
      });
    },
  };
}

function beside(peer: DrillName, drills: readonly DrillName[], threads: 1 | 2): Pick<Case, 'entrants' | 'formulas'> {
  return {
    entrants: [...drills, peer].map((name) => enter(name, threads)),
    formulas: drills.map((name) => speedRatio(name, peer)),
  };
}

const importCost: Case = {
  name: 'import',
  title: "from new Worker to the worker's first message, with chestlock/sync imported and without",
  unit: 'starts',
  entrants: [
    workerStart('chestlock/sync', new URL('../primitives/importing-worker.js', import.meta.url)),
    workerStart('nothing'),
  ],
  formulas: [
    {
      name: 'added by the import',
      unit: 'ms',
      target: { atMost: 15 },
      entrants: ['chestlock/sync', 'nothing'],
      value: (importing, bare) => importing.ms - bare.ms,
    },
  ],
};

export const primitives: Suite = {
  cases: () => [
    ...([1, 2] as const).map((threads) => ({
      name: `guards/${threads}`,
      title: `${counted(threads, 'thread')}, each way to guard a counter`,
      unit: 'locks',
      ...beside('Mutex', LOCK_LIKE, threads),
    })),
    {
      name: 'turns',
      title: '2 threads take turns',
      unit: 'turns',
      ...beside('Atomics.wait', ['Condition', 'Barrier'], 2),
    },
    {
      name: 'channel',
      title: 'one thread sends numbers to another',
      unit: 'messages',
      ...beside('postMessage', ['Channel'], 2),
    },
    importCost,
  ],
};
