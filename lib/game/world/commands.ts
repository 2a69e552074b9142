// Turns the words of a command into a call of its entry in the rules table.
import type { Engine } from './engine.js';
import { NONE } from './memory/layout.js';
import { type Outcome, type Refusal, refuse } from './memory/refusal.js';
import { PersonSubject, PlaceSubject } from './rule-subjects.js';
import { checkSynchronous } from './rules/bad-rule.js';
import type { ArgumentList, Arguments, ArgumentTypes, CommandRule } from './rules/rules.js';
import type { Parties, Transaction } from './transaction.js';

/** What a command gives: the lines that it printed, or why it was refused. */
export type CommandOutcome = Outcome<{ readonly lines: readonly string[] }>;

/** A command whose words make sense. Pass it to `transact`, as both the parties and the work. */
export interface ParsedCommand extends Parties {
  readonly ok: true;
  readonly run: (transaction: Transaction) => CommandOutcome;
}

interface Parameter {
  readonly name: string;
  readonly type: keyof ArgumentTypes;
}

/** A rule's arguments, in the form that parsing needs. */
interface Grammar {
  readonly parameters: readonly Parameter[];
  /** How few words it takes, how many more can go to optional parameters, and how many it can take in all. */
  readonly fewest: number;
  readonly optional: number;
  readonly most: number;
}

const grammars = new WeakMap<CommandRule, Grammar>();

function grammarOf(rule: CommandRule): Grammar {
  let grammar = grammars.get(rule);
  if (grammar === undefined) {
    const parameters = Object.entries(rule.args ?? {}).map(([name, type]) => ({ name, type }));
    const optional = parameters.filter(({ type }) => type === 'word?').length;
    const most = parameters.some(({ type }) => type === 'words') ? Number.POSITIVE_INFINITY : parameters.length;
    grammar = { parameters, fewest: parameters.length - optional, optional, most };
    grammars.set(rule, grammar);
  }
  return grammar;
}

/** How a command is typed: `craft [KIND] NAME`. */
export function usageOf(name: string, rule: CommandRule): string {
  const words = grammarOf(rule).parameters.map((each) => (each.type === 'word?' ? `[${each.name}]` : each.name));
  return [name, ...words.map((word) => word.toUpperCase())].join(' ');
}

/** Shares the words out: one for each required parameter, then one for each optional, and the rest to `words`. */
function shareOut({ parameters, fewest, optional }: Grammar, words: readonly string[]): (string | undefined)[] {
  let forOptional = Math.min(words.length - fewest, optional);
  const rest = words.length - fewest - forOptional;
  let next = 0;
  return parameters.map(({ type }) => {
    if (type === 'word?' && forOptional-- <= 0) return undefined;
    if (type !== 'words' || rest === 0) return words[next++];
    next += 1 + rest;
    return words.slice(next - 1 - rest, next).join(' ');
  });
}

function resolve({ directory }: Engine, type: Parameter['type'], word: string): number | Refusal {
  if (type === 'number') {
    return /^-?\d{1,15}$/.test(word) ? Number(word) : refuse(`"${word}" is not a whole number of at most 15 digits`);
  }
  const holder = type === 'person' ? directory.person(word) : directory.place(word);
  return holder === NONE ? refuse(`there is no ${type} called "${word}"`) : holder;
}

function argumentOf(transaction: Transaction, type: Parameter['type'], value: unknown): unknown {
  if (type === 'place') return new PlaceSubject(transaction, value as number);
  if (type !== 'person') return value;
  // The very object, so that a rule can ask `other === actor`.
  return value === transaction.actor.address ? transaction.actor : new PersonSubject(transaction, value as number);
}

function call(rule: CommandRule, { parameters }: Grammar, transaction: Transaction, values: unknown[]): CommandOutcome {
  const args: Record<string, unknown> = {};
  for (let index = 0; index < parameters.length; index++) {
    const { name, type } = parameters[index] as Parameter;
    args[name] = argumentOf(transaction, type, values[index]);
  }
  const result: unknown = rule.run(transaction, args as Arguments<ArgumentList>);
  checkSynchronous("a command's run()", result);
  if ((result as Refusal | undefined)?.ok === false) return refuse(String((result as Refusal).reason));
  return { ok: true, lines: transaction.lines };
}

/** Looks a command up, in any letter case, and finds the places and people that its words name. It takes no lock. */
export function parseCommand(engine: Engine, name: string, words: readonly string[]): ParsedCommand | Refusal {
  const keyword = name.toLowerCase();
  const rule = engine.rules.commands[keyword];
  if (rule === undefined) return refuse(`unknown command "${name}"`);
  const grammar = grammarOf(rule);
  const { parameters, fewest, most } = grammar;
  if (words.length < fewest || words.length > most) {
    return refuse(`too ${words.length < fewest ? 'few' : 'many'} words: expected ${usageOf(keyword, rule)}`);
  }

  const values: unknown[] = shareOut(grammar, words);
  const others: number[] = [];
  for (let index = 0; index < parameters.length; index++) {
    const { type } = parameters[index] as Parameter;
    if (type !== 'number' && type !== 'person' && type !== 'place') continue;
    const value = resolve(engine, type, values[index] as string);
    if (typeof value !== 'number') return value;
    values[index] = value;
    if (type !== 'number') others.push(value);
  }
  return {
    ok: true,
    others,
    locksPlace: rule.locksPlace ?? true,
    run: (transaction) => call(rule, grammar, transaction, values),
  };
}
