// The explorer, beside the bare hand-over of a turn between threads that bounds it, and beside fast-check.
import type { ExplorerSpeed } from '../explore/threads.js';
import type { Entrant, Suite } from '../harness/case.js';
import { perSecond, speedRatio } from '../harness/formulas.js';

const STRETCH = 3;

const oneLoop = (): Promise<typeof import('../explore/one-loop.js')> => import('../explore/one-loop.js');

/** One measurement in each round serves all the entrants. */
function reading(name: string, rate: (speed: ExplorerSpeed) => number): Entrant {
  return {
    name,
    async start({ durationMs, scope }) {
      const { measureExplorer } = await import('../explore/threads.js');
      return {
        async sample(round) {
          const speed = await scope.once(`round ${round}`, () => measureExplorer({ durationMs: durationMs * STRETCH }));
          return { count: rate(speed), ms: 1000 };
        },
      };
    },
  };
}

export const explore: Suite = {
  cases: () => [
    {
      name: 'schedules',
      title: 'three threads that increment a counter, under the default search',
      unit: 'runs',
      entrants: [
        reading('schedule', (speed) => speed.schedulesPerSecond),
        reading('hand-over', (speed) => speed.schedulesPerSecond * speed.handOversPerSchedule),
        reading('bare hand-over', (speed) => speed.bareHandOversPerSecond),
      ],
      formulas: [
        { name: 'schedules', unit: '/s', target: { atLeast: 10_000 }, entrants: ['schedule'], value: perSecond },
        speedRatio('hand-over', 'bare hand-over', { atLeast: 0.5 }),
      ],
    },
    {
      name: 'async',
      title: 'random orders of four async tasks on one event loop',
      unit: 'runs',
      entrants: [
        { name: 'chestlock', start: async ({ durationMs }) => (await oneLoop()).startExplorer(durationMs * STRETCH) },
        { name: 'fast-check', start: async ({ durationMs }) => (await oneLoop()).startFastCheck(durationMs * STRETCH) },
      ],
      formulas: [speedRatio('chestlock', 'fast-check')],
    },
  ],
};
