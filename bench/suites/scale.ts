// How time and memory grow. It takes minutes and up to a gigabyte, so it runs only when asked for.
import type { Suite } from '../harness/case.js';
import { gameGrowth, loadGrowth, scriptGrowth } from '../scale/growth.js';
import { crowd, secondThread } from '../scale/threads.js';

const FEW_THREADS = 4;

export const scale: Suite = {
  cases: () => [
    secondThread(10_000),
    crowd(64),
    gameGrowth(
      'moves',
      { places: 1000, robots: 2, threads: 2, moves: 500_000 },
      { name: 'peak memory, larger / smaller', unit: 'x', value: (large, small) => large / small },
    ),
    gameGrowth('places', { places: 10_000, robots: 2, threads: 2, moves: 100_000 }),
    gameGrowth(
      'robots',
      { places: 1000, robots: 1000, threads: 2, moves: 100 },
      { name: 'peak memory of the larger', unit: 'MB', target: { atMost: 500 }, value: (large) => large },
    ),
    gameGrowth(
      'threads',
      { places: 1000, robots: FEW_THREADS, threads: FEW_THREADS, moves: 100_000 },
      {
        name: 'memory for each added thread',
        unit: 'MB',
        target: { atMost: 15 },
        value: (large, small) => (large - small) / (9 * FEW_THREADS),
      },
    ),
    scriptGrowth(100_000),
    loadGrowth(10_000),
  ],
};
