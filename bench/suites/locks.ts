// One lock, some threads, and work inside and outside it.
import { counted } from '../../lib/text/index.js';
import type { Case, Choices, Formula, Suite, Work } from '../harness/case.js';
import { speedRatio, timeRatio } from '../harness/formulas.js';
import { geometricMean } from '../harness/statistics.js';
import { percentileNs } from '../harness/waits.js';
import { enter } from '../locks/entrant.js';
import * as kinds from '../locks/kinds.js';
import type { CaseResult } from '../result.js';

const WORKLOADS: Readonly<Record<string, Work>> = {
  empty: { insideNs: 0, outsideNs: 0 },
  short: { insideNs: 40, outsideNs: 200 },
  long: { insideNs: 400, outsideNs: 400 },
};
/** With the three workloads, these make the nine cases that have a target. */
const TARGET_THREADS = [2, 4, 16];
const TARGET_CASES = Object.keys(WORKLOADS).flatMap((name) => TARGET_THREADS.map((threads) => `${name}/${threads}`));
/** Past this, a run of the usual length has only the first three locks and the added ones. */
const FEW_THREADS = 4;

const ours = kinds.ADAPTIVE.name;
const pthread = kinds.PTHREAD.name;
const textbook = kinds.TEXTBOOK.name;

function describeWork({ insideNs, outsideNs }: Work): string {
  return insideNs + outsideNs === 0 ? 'no work' : `${insideNs} ns inside the lock and ${outsideNs} ns outside`;
}

function formulasFor(name: string): Formula[] {
  if (name !== 'uncontended') {
    return [speedRatio(ours, pthread, TARGET_CASES.includes(name) ? { atLeast: 0.95 } : undefined)];
  }
  return [timeRatio(ours, pthread, { atMost: 1.25 }), speedRatio(ours, textbook, { atLeast: 2.5 })];
}

function contention(workload: string, work: Work, threads: number, choices: Choices): Case {
  const name = workload === 'empty' && threads === 1 ? 'uncontended' : `${workload}/${threads}`;
  const others = [kinds.FAIR, kinds.SPIN, kinds.ON_ATOMICS, kinds.MULTITHREADING, kinds.WEB_LOCKS];
  const hasOthers = choices.full || choices.threads || threads <= FEW_THREADS;
  const entered = kinds.withAdded(choices, [
    kinds.ADAPTIVE,
    kinds.PTHREAD,
    kinds.TEXTBOOK,
    ...(hasOthers ? others : []),
  ]);
  const compared = choices.addedLocks?.filter((added) => added.name !== ours) ?? [];
  return {
    name,
    title: `${counted(threads, 'thread')}, ${describeWork(work)}`,
    unit: 'locks',
    curve: { title: `One lock, ${describeWork(work)}`, threads },
    entrants: entered.map((kind) => enter(kind, { ...work, threads, timesWaits: threads > 1 })),
    formulas: [
      ...formulasFor(name),
      ...compared.flatMap((added) => [ours, pthread].map((to) => speedRatio(added.name, to))),
    ],
  };
}

/** Go's test of its mutex's fairness. */
function starvation(choices: Choices): Case {
  const workload = { threads: 2, insideNs: 100_000, outsideNs: 0, politePauseMs: 0.1, stretch: 3 };
  const entered = kinds.withAdded(choices, [kinds.ADAPTIVE, kinds.PTHREAD, kinds.TEXTBOOK, kinds.FAIR]);
  return {
    name: 'starvation',
    title: 'one thread holds for 100 µs and retakes at once; the waits are of another, which asks every 100 µs',
    unit: 'locks',
    entrants: entered.map((kind) => enter(kind, workload)),
    formulas: [
      {
        name: `p99 wait of the polite thread, ${ours}`,
        unit: 'ms',
        target: { atMost: 5 },
        entrants: [ours],
        isPooled: true,
        value: ({ waits = [] }) => percentileNs(waits, 0.99) / 1e6,
      },
    ],
  };
}

/** Shows whether the comparison with C is fair: the same work with no lock should take the same time. */
function calibration(workload: string, work: Work): Case {
  const { JavaScript, C } = kinds.UNLOCKED;
  return {
    name: `calibration/${workload}`,
    title: `the work alone, meant to take ${work.insideNs + work.outsideNs} ns in both languages`,
    unit: 'passes',
    entrants: [JavaScript, C].map((kind) => enter(kind, { ...work, threads: 1 })),
    formulas: [timeRatio(JavaScript.name, C.name)],
  };
}

function conclude(results: readonly CaseResult[]): CaseResult | undefined {
  const { name } = speedRatio(ours, pthread);
  const ratios = results
    .filter(({ id }) => TARGET_CASES.some((each) => id === `locks/${each}`))
    .flatMap(({ figures }) => figures.filter((figure) => figure.name === name).map(({ value }) => value));
  if (ratios.length < TARGET_CASES.length) return undefined;
  return {
    id: 'locks/overall',
    title: 'the three workloads at 2, 4 and 16 threads',
    unit: 'locks',
    rows: [],
    skipped: [],
    figures: [
      { name: `least ${name}`, unit: 'x', value: Math.min(...ratios), target: { atLeast: 0.95 } },
      { name: `geometric mean ${name}`, unit: 'x', value: geometricMean(ratios), target: { atLeast: 1.5 } },
    ],
  };
}

export const locks: Suite = {
  cases(choices) {
    const { works, threads = choices.full ? [1, 2, 4, 8, 16] : [1, ...TARGET_THREADS] } = choices;
    const asked = works && Object.fromEntries(works.map((work) => [`${work.insideNs}-${work.outsideNs}`, work]));
    const workloads = Object.entries(asked ?? WORKLOADS);
    return [
      ...workloads.flatMap(([name, each]) => threads.map((count) => contention(name, each, count, choices))),
      starvation(choices),
      ...workloads.filter(([, each]) => each.insideNs + each.outsideNs > 0).map((entry) => calibration(...entry)),
    ];
  },
  conclude,
};
