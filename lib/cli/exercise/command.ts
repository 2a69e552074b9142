import { type Command, Option } from 'commander';
import type { ExerciseFlags } from './run.js';

export function addExerciseCommand(program: Command): void {
  program
    .command('exercise')
    .description('list the exercises, show one, or copy them to solve')
    .argument('[name]', "an exercise's name or number")
    .addOption(new Option('--copy <dir>', 'copy the exercise, or all of them, to solve').conflicts('json'))
    .option('--json', 'describe the exercise, or all of them, as JSON')
    .addHelpText(
      'after',
      '\nExamples:\n  chestlock exercise\n  chestlock exercise barrier --copy mine\n  chestlock grade mine',
    )
    .action(async (name: string | undefined, flags: ExerciseFlags) =>
      (await import('./run.js')).runExercise(name, flags),
    );
}
