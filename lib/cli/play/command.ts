import { type Command, InvalidArgumentError } from 'commander';
import type { PlayerOptions } from '../../game/index.js';
import { LIMITS } from '../../game/internal.js';
import { BUNDLED_LOCKS } from '../../threads/index.js';
import { duration, portOption, wholeNumber } from '../flags.js';
import { addWorldFlags } from '../world-flags.js';
import type { PlayFlags } from './run.js';

const EXAMPLES = `
With no player flags, it asks who plays.

Examples:
  chestlock play --robots 4
  chestlock play --human Me --player Bo=greedy --player Cy=./my-robot.js
  chestlock play --places 2 --robots 8 --moves 300000 --lock none
  chestlock play --robots 4 --moves 100000 --profile --report game.html
  chestlock play --clock virtual --robots 64 --places 1 --hold-ms 10 --think-ms 500 --profile`;

/** Splits `NAME=STRATEGY`. The first character always belongs to the name, so even `=1+1` can be one. */
export function parsePlayer(text: string): PlayerOptions {
  const at = text.indexOf('=', 1);
  if (at < 0 || at === text.length - 1) throw new InvalidArgumentError('It must be NAME=STRATEGY, such as Bo=greedy.');
  return { name: text.slice(0, at), strategy: text.slice(at + 1) };
}

export function addPlayCommand(program: Command): void {
  // One list for both flags, so that players keep the order in which they were given.
  const named: PlayerOptions[] = [];
  const command = program
    .command('play')
    .description('play the treasure hunt on worker threads')
    .option('--robots <n>', 'add this many robots', wholeNumber(0, LIMITS.people))
    .option('--strategy <strategy>', 'how those robots play: random (default), greedy, trader or a module')
    .option('--human <name...>', 'add a human at this terminal; repeatable', (name) =>
      named.push({ name, strategy: 'human' }),
    )
    .option('--player <name=strategy...>', 'add a player; repeatable', (text) => named.push(parsePlayer(text)))
    .option('--world <path>', 'a folder, a rooms file or a JSON file (default: the bundled world)');
  addWorldFlags(command)
    .option('--moves <n>', 'moves for each player (default: 10)', wholeNumber(1))
    .option('--slots <n>', 'the size of a backpack (default: 5)', wholeNumber(1))
    .option('--max-items <n>', 'how many items the world can come to hold', wholeNumber(0, LIMITS.items))
    .option('--seed <n>', 'the seed of every random choice (default: a fresh one)', wholeNumber(0))
    .option('--schedule <schedule>', 'free (default), turns or seeded')
    .option('--lock <lock>', `adaptive (default), fair, spin, global, none, ${BUNDLED_LOCKS.join(', ')} or a module`)
    .option('--backend <backend>', "wasm (default), or atomics to turn the locks' fast path off")
    .option(
      '--threads <n>',
      'share this many threads among the robots (default: one each)',
      wholeNumber(1, LIMITS.threads),
    )
    .option('--hold-ms <ms>', 'keep each opened chest locked this long', duration)
    .option('--think-ms <ms>', "a robot's pause between moves", duration)
    .option('--timing <timing>', 'fixed (default), or exponential to make those two the means of seeded draws')
    .option('--clock <clock>', 'real (default), or virtual: nothing sleeps, and each thread has a core')
    .option('--narrate', 'have robots tell their moves (default: when a human plays at a terminal)')
    .option('--no-narrate', 'keep them quiet')
    .option('--move-timeout-ms <ms>', 'end a player whose move runs longer; 0 is no limit (default: 10000)', duration)
    .option('--watch', 'show the game live on a local page')
    .addOption(portOption())
    .option('--profile', 'show which locks players waited for, and who made them wait')
    .option('--trace <file>', 'profile, and write a trace for Perfetto')
    .option('--report <file>', 'profile, and write an HTML page')
    .option('--events', "profile, and keep every wait and hold in --json's profile")
    .option('--json', "print the result as JSON; players' lines go to stderr")
    .addHelpText('after', EXAMPLES)
    .action(async (flags: PlayFlags) => (await import('./run.js')).play(named, flags));
}
