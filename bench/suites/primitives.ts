// The rest of chestlock/sync, each beside the plainest way to do its job, and beside its POSIX twin.

import { packageFile } from '../../lib/package-files.js';
import { counted } from '../../lib/text/index.js';
import type { Case, Suite } from '../harness/case.js';
import { speedRatio, timeRatio } from '../harness/formulas.js';
import { workerStart } from '../harness/latency.js';
import type { DrillName } from '../primitives/drills.js';
import { enter, enterTwin, TWINS, type TwinnedDrill } from '../primitives/entrant.js';

const LOCK_LIKE: DrillName[] = [
  'withLock',
  'withLockAsync',
  'lockAll of 2',
  'RwLock reads',
  'RwLock writes',
  'RwLock 90% reads',
  'Semaphore',
];

/** The drills to run in C too, each with the multiple of C's time that it should stay within. */
type TwinTargets = Partial<Record<TwinnedDrill, number>>;
const GUARD_TARGETS: Record<1 | 2, TwinTargets> = {
  1: { 'lockAll of 2': 3, 'RwLock reads': 1.5, 'RwLock writes': 1.5, Semaphore: 1.5 },
  2: { 'RwLock reads': 0.5 },
};

function compare(
  drills: readonly DrillName[],
  threads: number,
  { peer, twins = {} }: { peer?: DrillName; twins?: TwinTargets },
): Pick<Case, 'entrants' | 'formulas'> {
  const targets = Object.entries(twins) as [TwinnedDrill, number][];
  return {
    entrants: [
      ...[...drills, ...(peer ? [peer] : [])].map((name) => enter(name, threads)),
      ...targets.map(([name]) => enterTwin(name, threads)),
    ],
    formulas: [
      ...(peer ? drills.map((name) => speedRatio(name, peer)) : []),
      ...targets.map(([name, atMost]) => timeRatio(name, TWINS[name], { atMost })),
    ],
  };
}

const importCost: Case = {
  name: 'import',
  title: "from new Worker to the worker's first message, with chestlock/sync imported and without",
  unit: 'starts',
  entrants: [
    workerStart('chestlock/sync', packageFile('dist/bench/primitives/importing-worker.js')),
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
      ...compare(LOCK_LIKE, threads, { peer: 'Mutex', twins: GUARD_TARGETS[threads] }),
    })),
    {
      name: 'turns',
      title: '2 threads take turns',
      unit: 'turns',
      ...compare(['Condition', 'Barrier'], 2, { peer: 'Atomics.wait' }),
    },
    {
      name: 'channel',
      title: 'one thread sends numbers to another',
      unit: 'messages',
      ...compare(['Channel'], 2, { peer: 'postMessage', twins: { Channel: 0.5 } }),
    },
    {
      name: 'channel/2-to-2',
      title: 'two threads send numbers to two others',
      unit: 'messages',
      ...compare(['Channel, 2 to 2'], 4, { twins: { 'Channel, 2 to 2': 0.5 } }),
    },
    importCost,
  ],
};
