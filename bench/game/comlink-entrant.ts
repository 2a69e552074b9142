import { MessageChannel } from 'node:worker_threads';
import { type Endpoint, expose } from 'comlink';
import type { WorldDefinition } from '../../lib/index.js';
import { packageFile } from '../../lib/package-files.js';
import type { Entrant } from '../harness/case.js';
import { elapsedMs, newGate, type Span } from '../harness/gate.js';
import { paced } from '../harness/paced.js';
import { WorkerGroup } from '../harness/worker-group.js';
import { ServedHunt } from './served-hunt.js';
import type { ServedOrder } from './served-robot.js';

/** Messaging is slow to reach its full speed, so its samples are this many times the usual length. */
const STRETCH = 3;

/** The hunt kept on the main thread, and played by robots in `threads` workers. */
export function comlinkEntrant(makeWorld: () => WorldDefinition, threads: number): Entrant {
  return {
    name: 'comlink',
    async start({ durationMs, scope }) {
      const world = makeWorld();
      const hunt = new ServedHunt(world, threads);
      const workers = new WorkerGroup<ServedOrder, Span>(packageFile('dist/bench/game/served-robot.js'), undefined);
      scope.defer(() => workers.close());
      const ports = Array.from({ length: threads }, () => {
        const { port1, port2 } = new MessageChannel();
        expose(hunt.move.bind(hunt), port1 as unknown as Endpoint);
        scope.defer(() => port1.close());
        return port2;
      });
      await workers.grow(threads, ports);
      return paced(durationMs * STRETCH, async (moves) => {
        hunt.moves = 0;
        const spans = await workers.ask(threads, { gate: newGate(), threads, moves });
        if (hunt.moves !== threads * moves || hunt.items !== world.items?.length)
          throw new Error('it lost a move or an item');
        return { count: hunt.moves, ms: elapsedMs(spans) };
      });
    },
  };
}
