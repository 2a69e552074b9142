import { type Command, InvalidArgumentError, Option } from 'commander';
import type { PlayerOptions, SweepOptions } from '../../game/index.js';
import { LIMITS } from '../../game/internal.js';
import { adding, duration, wholeNumber } from '../flags.js';
import { parsePlayer } from '../play/command.js';
import { addWorldFlags } from '../world-flags.js';
import type { SweepFlags } from './run.js';

const EXAMPLES = `
Games go to stdout and the summary to stderr. With --out, --merge, --html,
--json or --summary-csv, stdout has the summary. What a strategy logs goes to
stderr.

Examples:
  chestlock sweep --strategy greedy trader --seeds 500 --out games.csv
  chestlock sweep --merge games.csv --summary-csv > summary.csv
  chestlock sweep --strategy greedy --player Mine=./mine.js
  chestlock sweep --robots 2,4,8 --lock adaptive,fair --schedule free --json
  chestlock sweep --seeds 10000 --shard 1/2 --out 1.jsonl
  chestlock sweep --clock virtual --places 1 --robots 1,4,16,64 --hold-ms 5,20 \\
    --think-ms 200 --moves 100 --seeds 5 --html curves.html`;

/** The flags that mean something beside `--merge`. */
const FOR_MERGING = ['out', 'format', 'json', 'summaryCsv', 'html'];

/** The comma of `1,000` parts no list. */
const NOT_OF_THOUSANDS = /,(?!0\d\d\b)/;

/** For a flag that takes several values, apart or with commas between them. */
function listOf<T>(parse: (text: string) => T, comma: string | RegExp = ','): (text: string, earlier?: T[]) => T[] {
  return adding((text) => text.split(comma).map((part) => parse(part.trim())));
}

function parseShard(text: string): SweepOptions['shard'] {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('It must be I/N with I from 1 to N, such as 2/8.');
}

export function addSweepCommand(program: Command): void {
  const command = program
    .command('sweep')
    .description('compare strategies, or measure contention, over a grid of players, locks and times')
    .option('--strategy <strategy...>', 'built-in names or modules (default: random,greedy,trader)', listOf(String))
    .option('--player <name=strategy...>', 'a strategy under a name of your own', (text, earlier?: PlayerOptions[]) => [
      ...(earlier ?? []),
      parsePlayer(text),
    ])
    .option(
      '--robots <n...>',
      'players in a game (default: one for each strategy)',
      listOf(wholeNumber(1, LIMITS.people)),
    )
    .option('--lock <lock...>', 'names or modules, as for play (default: adaptive)', listOf(String))
    .option('--seeds <n>', 'how many seeds; each is played with every line-up (default: 100)', wholeNumber(1))
    .option('--first-seed <n>', 'where the seeds start (default: 1)', wholeNumber(0))
    .option('--world <path>', 'a folder, a rooms file or a JSON file (default: the bundled world)');
  const places = new Option('--places <n...>', 'generate worlds of this many places');
  addWorldFlags(command, places.argParser(listOf(wholeNumber(1, LIMITS.places), NOT_OF_THOUSANDS)))
    .option('--world-seed <n>', 'the seed of a generated world or map (default: 1)', wholeNumber(0))
    .option('--schedule <schedule>', 'turns, seeded or free (default: turns; free with --clock virtual or --html)')
    .option('--moves <n>', 'moves for each player (default: 10)', wholeNumber(1))
    .option('--slots <n>', 'the size of a backpack (default: 5)', wholeNumber(1))
    .option(
      '--threads <n...>',
      'threads for one game (default: 1 under turns, else one each)',
      listOf(wholeNumber(1, LIMITS.threads)),
    )
    .option('--max-items <n>', 'how many items the world can come to hold', wholeNumber(0, LIMITS.items))
    .option('--hold-ms <ms...>', 'keep each opened chest locked this long', listOf(duration))
    .option('--think-ms <ms...>', "a robot's pause between moves", listOf(duration))
    .option('--timing <timing>', 'fixed (default), or exponential to make those two the means of seeded draws')
    .option('--clock <clock>', 'real (default), or virtual: nothing sleeps, and each thread has a core')
    .option('--profile', 'measure waits, and find the busiest lock (default: with --html)')
    .option('--no-profile', 'draw throughput alone, which a profile lowers on the real clock')
    .option('--move-timeout-ms <ms>', 'fail a player whose move runs longer; 0 is no limit (default: 10000)', duration)
    .option(
      '--jobs <n>',
      'games at once (default: one a core; 1 under free on the real clock)',
      wholeNumber(1, LIMITS.threads),
    )
    .option('--shard <i/n>', 'play only part i of n', parseShard)
    .option('--out <file>', 'write the games to this file, or resume it')
    .option('--format <format>', "jsonl or csv (default: by the file's name, else jsonl)")
    .option('--html <file>', 'draw throughput and waits on an HTML page')
    .option('--json', 'print the summary as JSON')
    .addOption(new Option('--summary-csv', 'print the summary as CSV').conflicts('json'));
  const forPlaying = command.options
    .map((option) => option.attributeName())
    .filter((name) => !FOR_MERGING.includes(name));
  command
    .addOption(new Option('--merge <file...>', 'play nothing: sum up these results files').conflicts(forPlaying))
    .addHelpText('after', EXAMPLES)
    .action(async (flags: SweepFlags) => (await import('./run.js')).runSweep(flags));
}
