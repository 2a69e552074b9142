// Cases that do one thing at some size and at ten times that size, each sample in a process of its own.

import { writeWorld } from '../../lib/game/internal.js';
import { generateWorld } from '../../lib/index.js';
import { packageFile } from '../../lib/package-files.js';
import { counted, figure } from '../../lib/text/index.js';
import type { Case, Context, Entrant, Formula, Sample } from '../harness/case.js';
import { Child } from '../harness/child.js';
import { timeRatio } from '../harness/formulas.js';
import { Scope } from '../harness/scope.js';
import type { Chore, ChoreSamples, GameSize } from './game-process.js';

const FACTOR = 10;
const TARGET = { atMost: 12 };

/** A figure of memory, from the peaks of the larger run and the smaller. */
export interface MemoryFormula extends Pick<Formula, 'name' | 'unit' | 'target'> {
  value(largeMb: number, smallMb: number): number;
}

function enter(name: string, prepare: (context: Context) => Chore | Promise<Chore>, workload = 'only'): Entrant {
  return {
    name,
    async start(context) {
      const chore = await prepare(context);
      const perform = (scope: Scope): Promise<ChoreSamples> =>
        new Child<Chore, ChoreSamples>(packageFile('dist/bench/scale/game-process.js'), scope, context.signal).ask(
          chore,
        );
      return {
        // One process serves all the workloads of a chore.
        async sample(round) {
          const samples = await context.scope.once(JSON.stringify([round, chore]), () => Scope.around(perform));
          return samples[workload] as Sample;
        },
      };
    },
  };
}

function tenfold(
  small: number,
  at: (size: number) => Entrant,
  memory?: MemoryFormula,
): Pick<Case, 'entrants' | 'formulas'> {
  const [smaller, larger] = [at(small), at(small * FACTOR)];
  const time = timeRatio(larger.name, smaller.name, TARGET);
  if (!memory) return { entrants: [smaller, larger], formulas: [time] };
  const value = (large: Sample, little: Sample): number =>
    memory.value(large.peakMb as number, little.peakMb as number);
  return { entrants: [smaller, larger], formulas: [time, { ...memory, entrants: [larger.name, smaller.name], value }] };
}

/** Times the whole of `simulate()`, with ten times the `grown` of `base`. More threads bring a robot each. */
export function gameGrowth(grown: keyof GameSize, base: GameSize, memory?: MemoryFormula): Case {
  const sized = (size: number): Chore => ({
    type: 'game',
    ...base,
    [grown]: size,
    ...(grown === 'threads' && { robots: size }),
  });
  const { robots, threads, moves, places } = base;
  const game = `${counted(robots, 'robot')} on ${counted(threads, 'thread')}, ${figure(moves)} moves each, ${figure(places)} places`;
  return {
    name: grown,
    title: `${game}, and ten times the ${grown === 'threads' ? 'robots and threads' : grown}`,
    unit: 'games',
    ...tenfold(base[grown], (size) => enter(`${figure(size)} ${grown}`, () => sized(size)), memory),
  };
}

export function scriptGrowth(lines: number): Case {
  const parts = ['mixed', 'hoarding'].map((workload) =>
    tenfold(lines, (size) =>
      enter(`${figure(size)} ${workload} lines`, () => ({ type: 'scripts', lines: size }), workload),
    ),
  );
  return {
    name: 'scripts',
    title: 'runScript(), with fifty traders at every command, and with one who hoards',
    unit: 'scripts',
    entrants: parts.flatMap(({ entrants }) => entrants),
    formulas: parts.flatMap(({ formulas }) => formulas),
  };
}

export function loadGrowth(smallest: number): Case {
  async function write(places: number, { scope }: Context): Promise<Chore> {
    const folder = await scope.temporaryFolder();
    await writeWorld(generateWorld({ places }), folder);
    return { type: 'load', folder, places };
  }
  return {
    name: 'world-files',
    title: 'loadWorld() of native files, with three exits and three items for each room',
    unit: 'loads',
    ...tenfold(smallest, (places) => enter(`${figure(places)} rooms`, (context) => write(places, context))),
  };
}
