// Turns the words of a command into a call of its entry in the rules table.
import { ChestlockError } from '../errors.js';
import type { Engine } from './engine.js';
import { NONE } from './layout.js';
import { type Outcome, type Refusal, refuse } from './refusal.js';
import { PersonSubject, PlaceSubject } from './rule-subjects.js';
import type { ArgumentList, Arguments, ArgumentTypes, CommandRule } from './rules.js';
import type { Parties, Transaction } from './transaction.js';

/** What a command gives: the lines that it printed, or why it was refused. */
export type CommandOutcome = Outcome<{ readonly lines: readonly string[] }>;

/** A command whose words make sense. Pass it to `transact`, as both the parties and the work. */
export interface ParsedCommand extends Parties {
  readonly ok: true;
  readonly run: (transaction: Transaction) => CommandOutcome;
}

type Parameter = readonly [name: string, type: keyof ArgumentTypes];

const parameterLists = new WeakMap<CommandRule, readonly Parameter[]>();

function parametersOf(rule: CommandRule): readonly Parameter[] {
  let parameters = parameterLists.get(rule);
  if (parameters === undefined) {
    parameters = Object.entries(rule.args ?? {});
    parameterLists.set(rule, parameters);
  }
  return parameters;
}

/** How a command is typed: `craft [KIND] NAME`. */
export function usageOf(name: string, rule: CommandRule): string {
  const words = parametersOf(rule).map(([word, type]) => (type === 'word?' ? `[${word}]` : word).toUpperCase());
  return [name, ...words].join(' ');
}

/** Shares the words out: one for each required parameter, then one for each optional, and the rest to `words`. */
function shareOut(parameters: readonly Parameter[], words: readonly string[]): (string | undefined)[] | 'few' | 'many' {
  let optional = 0;
  for (const [, type] of parameters) if (type === 'word?') optional++;
  const spare = words.length - (parameters.length - optional);
  if (spare < 0) return 'few';
  let forOptional = Math.min(spare, optional);
  const rest = spare - forOptional;
  let next = 0;
  const shares = parameters.map(([, type]) => {
    if (type === 'word?' && forOptional-- <= 0) return undefined;
    if (type !== 'words' || rest === 0) return words[next++];
    next += 1 + rest;
    return words.slice(next - 1 - rest, next).join(' ');
  });
  return next < words.length ? 'many' : shares;
}

function resolve({ directory }: Engine, type: Parameter[1], word: string): number | Refusal {
  if (type === 'number') {
    return /^-?\d{1,15}$/.test(word) ? Number(word) : refuse(`"${word}" is not a whole number`);
  }
  const holder = type === 'person' ? directory.person(word) : directory.place(word);
  return holder === NONE ? refuse(`there is no ${type} called "${word}"`) : holder;
}

function call(rule: CommandRule, transaction: Transaction, values: readonly unknown[]): CommandOutcome {
  const args: Record<string, unknown> = {};
  parametersOf(rule).forEach(([name, type], index) => {
    const value = values[index];
    if (type === 'person') args[name] = new PersonSubject(transaction, value as number);
    else args[name] = type === 'place' ? new PlaceSubject(transaction, value as number) : value;
  });
  const result: unknown = rule.run(transaction, args as Arguments<ArgumentList>);
  if (result instanceof Promise) {
    result.catch(() => {});
    throw new ChestlockError('ERR_ASYNC_CALLBACK', "a command's run() holds locks, so it can't be async");
  }
  return (result as Refusal | undefined)?.ok === false ? (result as Refusal) : { ok: true, lines: transaction.lines };
}

/** Looks a command up, in any letter case, and finds the places and people that its words name. It takes no lock. */
export function parseCommand(engine: Engine, name: string, words: readonly string[]): ParsedCommand | Refusal {
  const keyword = name.toLowerCase();
  const rule = engine.rules.commands[keyword];
  if (rule === undefined) return refuse(`unknown command "${name}"`);
  const parameters = parametersOf(rule);
  const shares = shareOut(parameters, words);
  if (typeof shares === 'string') return refuse(`too ${shares} words: expected ${usageOf(keyword, rule)}`);

  const values: unknown[] = shares;
  const others: number[] = [];
  for (let index = 0; index < parameters.length; index++) {
    const [, type] = parameters[index] as Parameter;
    if (type !== 'number' && type !== 'person' && type !== 'place') continue;
    const value = resolve(engine, type, shares[index] as string);
    if (typeof value !== 'number') return value;
    values[index] = value;
    if (type !== 'number') others.push(value);
  }
  return {
    ok: true,
    others,
    locksPlace: rule.locksPlace ?? true,
    run: (transaction) => call(rule, transaction, values),
  };
}
