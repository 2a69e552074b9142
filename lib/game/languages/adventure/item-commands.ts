// Looking at items, and moving them between the room and the player.
import type { Outcome } from '../../world/memory/refusal.js';
import { ItemSubject } from '../../world/rule-subjects.js';
import type { RulePerson } from '../../world/rules/rules.js';
import { transact } from '../../world/transaction.js';
import { choose } from './choose.js';
import { did, listOf, MOST_MENTIONED, type Reply, refused, tell } from './reply.js';
import { describeRoom, labelOf } from './rooms.js';
import type { Named, Scene, Thing } from './scene.js';
import { wares } from './trade-commands.js';
import { fold, without } from './vocabulary.js';

/** One direction in which items go. */
interface Transfer {
  readonly question: string;
  readonly missing: string;
  readonly nothing: string;
  readonly done: string;
  source(scene: Scene): number;
  move(item: ItemSubject, actor: RulePerson): void;
}

const TAKING: Transfer = {
  question: 'Take what?',
  missing: 'there is no % here',
  nothing: 'There is nothing here to take.',
  done: 'Taken',
  source: ({ hunter }) => hunter.place,
  move: (item, actor) => item.moveTo(actor),
};

const DROPPING: Transfer = {
  question: 'Drop what?',
  missing: 'you carry no %',
  nothing: 'You carry nothing.',
  done: 'Dropped',
  source: ({ hunter }) => hunter.person,
  move: (item, actor) => actor.drop(item),
};

function chooseThings(scene: Scene, way: Transfer, words: readonly string[]): Outcome<{ things: Thing[] }> {
  const things = scene.thingsOfLocked(way.source(scene));
  const isAll = fold(words.join(' ')) === 'ALL' && !things.some(({ name }) => fold(name) === 'ALL');
  if (isAll) return { ok: true, things };
  const outcome = choose(scene, things, words, way.missing);
  return outcome.ok ? { ok: true, things: [outcome.chosen] } : outcome;
}

function transfer(scene: Scene, way: Transfer, words: readonly string[]): Reply {
  if (words.length === 0) return tell(way.question);
  const outcome = transact(scene.engine, scene.hunter.person, { others: [], locksPlace: true }, (transaction) => {
    const chosen = chooseThings(scene, way, words);
    for (const { address } of chosen.ok ? chosen.things : []) {
      way.move(new ItemSubject(transaction, address), transaction.actor);
    }
    return chosen;
  });
  if (!outcome.ok) return refused(outcome);
  const names = outcome.things.map(({ name }) => name);
  return names.length === 0 ? tell(way.nothing) : did(`${way.done}: ${listOf(names, 'and', MOST_MENTIONED)}.`);
}

export function take(scene: Scene, words: readonly string[]): Reply {
  return transfer(scene, TAKING, without('UP', words));
}

export function drop(scene: Scene, words: readonly string[]): Reply {
  return transfer(scene, DROPPING, words);
}

function listThings(heading: string, things: readonly Thing[], nothing: string): Reply {
  if (things.length === 0) return tell(nothing);
  return { lines: [heading, ...things.map((thing) => `  ${labelOf(thing)}`)], isMove: false };
}

export function explore(scene: Scene): Reply {
  return listThings('You see:', scene.lying, 'There are no items here.');
}

export function inventory(scene: Scene): Reply {
  return listThings('You carry:', scene.carried, DROPPING.nothing);
}

/** All that can be inspected. What is carried comes last, so that it wins among namesakes. */
export function inSight(scene: Scene): (Named | Thing)[] {
  return [...scene.company, ...wares(scene), ...scene.lying, ...scene.carried];
}

export function inspect(scene: Scene, words: readonly string[]): Reply {
  if (words.length === 0) return tell('Inspect what?');
  const outcome = choose(scene, inSight(scene), words, 'you see no % here');
  if (!outcome.ok) return refused(outcome);
  const { chosen } = outcome;
  const text = `${chosen.name}: ${chosen.description || 'You notice nothing special.'}`;
  if (!('item' in chosen)) {
    const names = scene.thingsOf(chosen.address).map(({ name }) => name);
    return tell(text, `${chosen.name} has ${listOf(names, 'and', MOST_MENTIONED) || 'nothing'}.`);
  }
  const { value, kind } = chosen.item;
  return scene.hasTrade ? tell(text, `It is worth ${value}${kind ? `, and counts as ${kind}` : ''}.`) : tell(text);
}

export function read(scene: Scene, words: readonly string[]): Reply {
  return words.length === 0 ? tell('Read what?') : inspect(scene, words);
}

/** `question` is the puzzle that is being asked, which a look at the room repeats. */
export function look(scene: Scene, words: readonly string[], question: readonly string[]): Reply {
  const isAtRoom = words.length === 0 || fold(words.join(' ')) === 'AROUND';
  return isAtRoom ? tell(...describeRoom(scene), ...question) : inspect(scene, without('AT', words));
}
