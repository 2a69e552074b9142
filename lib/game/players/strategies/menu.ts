import type { Terminal } from '../strategy.js';

/** One line of a menu. */
export interface Choice<Value> {
  readonly label: string;
  readonly value: Value;
}

/** Asks a numbered menu until the answer is one of its numbers. Undefined means that the player quits. */
export async function chooseFrom<Value>(
  terminal: Terminal,
  name: string,
  title: string,
  choices: readonly Choice<Value>[],
): Promise<Choice<Value> | undefined> {
  terminal.say(title, ...choices.map(({ label }, index) => `  ${index + 1}. ${label}`));
  for (;;) {
    const answer = (await terminal.ask(`${name}, choose 1-${choices.length}: `))?.trim().toLowerCase();
    if (answer === undefined || answer === 'q' || answer === 'quit') return undefined;
    const choice = /^\d+\.?$/.test(answer) ? choices[Number.parseInt(answer, 10) - 1] : undefined;
    if (choice !== undefined) return choice;
    terminal.say(`Please answer with a number from 1 to ${choices.length}, or q to quit.`);
  }
}
