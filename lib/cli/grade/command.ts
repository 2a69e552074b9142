import type { Command } from 'commander';
import { MARK_LIMITS } from '../../lab/internal.js';
import { wholeNumber } from '../flags.js';
import type { GradeFlags } from './run.js';

/** Node's timers can count no further. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export function addGradeCommand(program: Command): void {
  program
    .command('grade')
    .description('mark answers to the exercises; it runs their code, and is no sandbox')
    .argument('<path...>', 'files, or folders to look through')
    .option('--json', 'print the marks as JSON')
    .option('--csv <file>', 'also write the marks as CSV')
    .option('--timeout-ms <n>', 'the time for each file', wholeNumber(1, LONGEST_TIMEOUT_MS), MARK_LIMITS.timeoutMs)
    .option('--max-memory-mb <n>', 'the memory for each file', wholeNumber(1), MARK_LIMITS.maxMemoryMb)
    .option('--jobs <n>', 'how many files to mark at once (default: half the cores)', wholeNumber(1))
    .addHelpText('after', '\nExamples:\n  chestlock grade mine/barrier.mjs\n  chestlock grade class --csv marks.csv')
    .action(async (paths: string[], flags: GradeFlags) => (await import('./run.js')).grade(paths, flags));
}
