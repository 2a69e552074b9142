// A thread that runs one drill, and no other.
import { type MessagePort, workerData } from 'node:worker_threads';
import { type Gate, timeFromGate } from '../harness/gate.js';
import { answerQuestions, type GroupWorkerData } from '../harness/worker-group.js';
import { DRILLS, type DrillName } from './drills.js';

export interface DrillSetup {
  readonly name: DrillName;
  readonly shared: unknown;
  readonly threads: number;
  readonly total: Int32Array;
}

export interface DrillOrder {
  readonly gate: Gate;
  readonly size: number;
}

const { setup, threadIndex, gift } = workerData as GroupWorkerData<DrillSetup> & { gift: MessagePort };
const { name, shared, threads, total } = setup;
const part = DRILLS[name].open(shared, { threadIndex, threads, total, port: gift });

answerQuestions(({ gate, size }: DrillOrder) =>
  timeFromGate(gate, threads, async () => {
    await part(size);
    return {};
  }),
);
