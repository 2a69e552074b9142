// The commands that a rules module adds.

import { parseCommand } from '../../world/commands.js';
import { holdersOf } from '../../world/memory/holders.js';
import { PlaceWord } from '../../world/memory/layout.js';
import { BUILT_IN_RULES } from '../../world/rules/built-in-rules.js';
import type { CommandRule } from '../../world/rules/rules.js';
import { transact } from '../../world/transaction.js';
import { inSight } from './item-commands.js';
import { type Reply, refused } from './reply.js';
import type { Scene } from './scene.js';
import { fold } from './vocabulary.js';

/** The most words of a name that is recognized in a command's arguments. */
const LONGEST_NAME = 8;

/** By their lower-case names. The built-in ones are left out: `travel` would pass every locked door. */
export function addedCommands({ engine }: Scene): Map<string, CommandRule> {
  const builtIn = BUILT_IN_RULES.commands ?? {};
  return new Map(Object.entries(engine.rules.commands).filter(([name]) => !Object.hasOwn(builtIn, name)));
}

/** The names that a command's arguments could be, by their folded forms. */
function namesFor(scene: Scene, rule: CommandRule): Map<string, string> {
  const { store, texts, directory } = scene.engine;
  const types = Object.values(rule.args ?? {});
  const { places, people } = holdersOf(store);
  const names = [
    ...(types.includes('place') ? places.flatMap((at) => [directory.nameOf(at), texts.field(at + PlaceWord.id)]) : []),
    ...(types.includes('person') ? people.map((person) => directory.nameOf(person)) : []),
    ...inSight(scene).map(({ name }) => name),
  ];
  return new Map(names.map((name) => [fold(name), name]));
}

/** Rules compare names exactly, so each run of words that spells a name becomes that name, as one word. */
function spellNames(scene: Scene, rule: CommandRule, words: readonly string[]): string[] {
  const names = namesFor(scene, rule);
  const nameOf = (run: readonly string[]): string | undefined =>
    names.get(fold(run.join(' '))) ?? names.get(scene.vocabulary.translate(run).join(' '));
  const spelled: string[] = [];
  for (let start = 0; start < words.length; ) {
    let end = Math.min(words.length, start + LONGEST_NAME);
    while (end > start + 1 && nameOf(words.slice(start, end)) === undefined) end--;
    spelled.push(nameOf(words.slice(start, end)) ?? (words[start] as string));
    start = end;
  }
  return spelled;
}

/** Runs one. Unless it is refused it is a move, since only its author knows whether it changes anything. */
export function runAdded(scene: Scene, name: string, rule: CommandRule, words: readonly string[]): Reply {
  const parsed = parseCommand(scene.engine, name, spellNames(scene, rule, words));
  const outcome = parsed.ok ? transact(scene.engine, scene.hunter.person, parsed, parsed.run) : parsed;
  return outcome.ok ? { lines: outcome.lines.length > 0 ? outcome.lines : ['Done.'], isMove: true } : refused(outcome);
}
