import { type Command, InvalidArgumentError } from 'commander';
import type { Work } from '../../../bench/internal.js';
import { LIMITS } from '../../game/internal.js';
import { BUNDLED_LOCKS } from '../../threads/index.js';
import { adding, wholeNumber } from '../flags.js';
import type { BenchFlags } from './run.js';

const DEFAULT_DURATION_MS = 20;
const DEFAULT_ROUNDS = 5;
const MOST_WORK_NS = 1_000_000;

/** A comma within a number, as in `1,000 places`, doesn't separate words. */
function words(text: string): string[] {
  return text.split(/(?<!\d),|,(?!\d{3}[ ,])/).map((word) => word.trim());
}

function threadCounts(text: string): number[] {
  return text.split(',').map((word) => wholeNumber(1, LIMITS.threads)(word.trim()));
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
    .option('--only <cases>', 'only these cases, such as uncontended or short/4,long', adding(words))
    .option('--rows <names>', 'only these rows, such as adaptive,pthread', adding(words))
    .option('--full', 'add the scale suite, and every lock at every number of threads')
    .option('--list', 'name the cases and their rows, and run nothing')
    .option(
      '--lock <file>',
      `add a defineLock module, or ${BUNDLED_LOCKS.join(', ')}; repeatable`,
      adding((text) => [text]),
    )
    .option('--threads <list>', 'the numbers of threads on the curves, such as 1,2,8', adding(threadCounts))
    .option(
      '--work <inside,outside>',
      'your own workload for the locks, in nanoseconds; repeatable',
      adding((text) => [work(text)]),
    )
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
        '  chestlock bench locks --lock ttas,ticket,mcs --work 40,200 --work 400,400 --threads 1,2',
        '  chestlock bench --compare old.json --save new.json',
      ].join('\n'),
    )
    .action(async (suites: string[], flags: BenchFlags) => (await import('./run.js')).runBench(suites, flags));
}
