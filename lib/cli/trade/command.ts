import { type Command, InvalidArgumentError } from 'commander';
import { LIMITS } from '../../game/internal.js';
import { wholeNumber } from '../flags.js';
import type { TradeFlags } from './run.js';

const HELP = `
One command a line, until "end" or the end of input. An illegal line is skipped.
  create location KIND NAME      town, forest or mine
  create item KIND NAME PLACE    armor, weapon, iron or wood
  create KIND NAME PLACE         traveller, shopkeeper or merchant
  PERSON inventory | money | pickup | drop | travel PLACE
  PERSON buy ITEM SHOP | sell ITEM SHOP | gather NAME | craft [KIND] NAME

Examples:
  echo "create location town Port
        create traveller Ada Port
        Ada money" | chestlock trade
  chestlock trade --explain market.txt
  chestlock trade --concurrent --rules ./my-rules.js < market.txt`;

/** A game's move monitor ends a stall under a faulty lock. A script has none, and would hang. */
function builtInLock(text: string): string {
  if (!/[./\\]/.test(text)) return text;
  throw new InvalidArgumentError('A script runs only on the built-in locks. Try a module with play, bench or explore.');
}

export function addTradeCommand(program: Command): void {
  program
    .command('trade')
    .description('run a trading script')
    .argument('[file]', 'the script (default: stdin)')
    .option('--explain', "give each skipped line's number and reason on stderr")
    .option('--rules <file>', 'a module that adds kinds, recipes, prices and commands')
    .option('--world <path>', 'start in this world (default: an empty one)')
    .option('--concurrent', "run the create lines first, then each person's lines, people in parallel on threads")
    .option(
      '--threads <n>',
      'with --concurrent, the most threads (default: one for each person, up to 16)',
      wholeNumber(1, LIMITS.threads),
    )
    .option('--lock <lock>', 'adaptive (default), fair, spin, global or none', builtInLock)
    .addHelpText('after', HELP)
    .action(async (path: string | undefined, flags: TradeFlags) => (await import('./run.js')).trade(path, flags));
}
