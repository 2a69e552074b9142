import { type Command, InvalidArgumentError } from 'commander';
import type { Work } from '../../bench/harness/case.js';
import { LIMITS } from '../world/limits.js';
import type { BenchFlags } from './bench-run.js';
import { wholeNumber } from './flags.js';

const DEFAULT_DURATION_MS = 20;
const DEFAULT_ROUNDS = 5;
const MOST_WORK_NS = 1_000_000;

/** Adds to the words of earlier uses of the flag. A comma within a number, as in `1,000 places`, is no break. */
function words(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(/(?<!\d),|,(?!\d{3}[ ,])/).map((word) => word.trim())];
}

function threadCounts(text: string): number[] {
  const counts = text.split(',').map((word) => wholeNumber(1, LIMITS.threads)(word.trim()));
  return [...new Set(counts)].sort((a, b) => a - b);
}

function work(text: string): Work {
  const parts = text.split(',');
  if (parts.length !== 2) throw new InvalidArgumentError('It must be two numbers of nanoseconds, such as 40,200.');
  const [insideNs = 0, outsideNs = 0] = parts.map((word) => wholeNumber(0, MOST_WORK_NS)(word.trim()));
  return { insideNs, outsideNs };
}

export function addBenchCommand(program: Command): void {
  program
    .command('bench')
    .description('measure the locks, the game and the explorer beside their peers')
    .argument('[suites...]', 'locks, primitives, game, explore or scale (default: all but scale)')
    .option('--only <cases>', 'only these cases, such as uncontended or short/4,long', words)
    .option('--rows <names>', 'only these rows, such as adaptive,pthread', words)
    .option('--full', 'add the scale suite, and every lock at every number of threads')
    .option('--list', 'name the cases and their rows, and run nothing')
    .option('--lock <file>', 'add your own defineLock module')
    .option('--threads <list>', 'the numbers of threads on the curves, such as 1,2,8', threadCounts)
    .option('--work <inside,outside>', 'your own workload for the locks, in nanoseconds', work)
    .option('--duration-ms <n>', 'the length of a sample', wholeNumber(1, 10_000), DEFAULT_DURATION_MS)
    .option('--rounds <n>', 'how many samples of each row', wholeNumber(2, 1000), DEFAULT_ROUNDS)
    .option('--json', 'print the result as JSON')
    .option('--save <file>', 'write the result as JSON')
    .option('--csv <file>', 'write the result as CSV')
    .option('--html <file>', 'write a page of scaling curves')
    .option('--compare <file>', 'tell real changes since a saved result from noise')
    .addHelpText(
      'after',
      [
        '\nExamples:',
        '  chestlock bench locks --only uncontended',
        '  chestlock bench locks --lock my-lock.mjs --html curves.html',
        '  chestlock bench --compare old.json --save new.json',
      ].join('\n'),
    )
    .action(async (suites: string[], flags: BenchFlags) => (await import('./bench-run.js')).runBench(suites, flags));
}
