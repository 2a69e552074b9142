// The random robot, making one comlink call a move.
import { workerData } from 'node:worker_threads';
import { type Endpoint, wrap } from 'comlink';
import { createRandom } from '../../lib/random.js';
import { type Gate, timeFromGate } from '../harness/gate.js';
import { answerQuestions } from '../harness/worker-group.js';
import type { ServedHunt, Sight } from './served-hunt.js';

export interface ServedOrder {
  readonly gate: Gate;
  readonly threads: number;
  readonly moves: number;
}

const { threadIndex, gift } = workerData as { threadIndex: number; gift: Endpoint };
const move = wrap<ServedHunt['move']>(gift);
const random = createRandom(1, threadIndex + 1);
let sight: Sight = { items: 0, exits: 1 };

answerQuestions(({ gate, threads, moves }: ServedOrder) =>
  timeFromGate(gate, threads, async () => {
    for (let made = 0; made < moves; made++) {
      const sell = random.next() < 0.5 && sight.items > 0 ? random.int(sight.items) : undefined;
      sight = await move(threadIndex, { sell, take: random.next() < 0.5, exit: random.int(sight.exits) });
    }
    return {};
  }),
);
