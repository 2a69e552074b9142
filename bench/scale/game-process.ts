// A fresh process for one large piece of work, so that its peak memory is that work's alone.
import { readFileSync } from 'node:fs';
import { createPool, generateWorld, loadWorld } from '../../lib/index.js';
import { playChecked, robots } from '../game/play.js';
import type { Sample } from '../harness/case.js';
import { answerParent } from '../harness/child.js';
import { timeMs } from '../harness/latency.js';
import { measureScripts } from '../scripts.js';

export interface GameSize {
  readonly places: number;
  readonly robots: number;
  readonly threads: number;
  /** For each robot. */
  readonly moves: number;
}

export type Chore =
  | ({ readonly type: 'game' } & GameSize)
  | { readonly type: 'scripts'; readonly lines: number }
  | { readonly type: 'load'; readonly folder: string; readonly places: number };

/** By workload. A chore with only one calls it `only`. */
export type ChoreSamples = Readonly<Record<string, Sample>>;

const WARM_UP_LINES = 20_000;

function peakMb(): number {
  // On Linux maxRSS starts at the size of the parent that forked this process.
  const status = process.platform === 'linux' ? readFileSync('/proc/self/status', 'utf8') : '';
  return (Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS) * 1024) / 1e6;
}

/** Memory is that of the first run. Time is that of the second, as a fixed cost of starting would hide growth. */
async function twice(work: () => Promise<unknown>): Promise<ChoreSamples> {
  await work();
  return { only: { count: 1, peakMb: peakMb(), ms: await timeMs(work) } };
}

async function perform(chore: Chore): Promise<ChoreSamples> {
  switch (chore.type) {
    case 'game': {
      const { places, threads, moves } = chore;
      const game = {
        world: generateWorld({ places }),
        players: robots(chore.robots),
        threads,
        moves,
        pool: createPool(),
      };
      return twice(() => playChecked(game));
    }
    case 'load':
      return twice(async () => {
        const { length } = (await loadWorld(chore.folder)).places;
        if (length !== chore.places) throw new Error(`${length} of ${chore.places} places were loaded`);
      });
    case 'scripts': {
      await measureScripts({ lines: Math.min(chore.lines, WARM_UP_LINES) });
      const results = await measureScripts(chore);
      return Object.fromEntries(results.map(({ workload, ms }) => [workload, { count: 1, ms }]));
    }
  }
}

answerParent(perform);
