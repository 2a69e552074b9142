// USE and TALK. The engine has no such actions, so these tell the player what to type instead.
import { exitsOf } from '../../world/exits.js';
import { ExitWord, PlaceWord } from '../../world/memory/layout.js';
import { choose } from './choose.js';
import { listOf, MOST_MENTIONED, type Reply, refused, tell } from './reply.js';
import type { Scene, Thing } from './scene.js';
import { fold, without } from './vocabulary.js';

function adviceOn(scene: Scene, { name, item }: Thing): string {
  const { store, texts, rules } = scene.engine;
  const { place } = scene.hunter;
  const keyed = exitsOf(store, place).filter((exit) => texts.field(exit + ExitWord.keyName) === name);
  const verbs = scene.waysOut(place).filter((verb) => keyed.some((exit) => texts.field(exit + ExitWord.verb) === verb));
  if (verbs.length > 0) return `Carrying ${name} is enough: type ${listOf(verbs, 'or')}.`;
  const tool = rules.places.at(store.read(place + PlaceWord.kind))?.gather?.needs?.toLowerCase();
  if (tool !== undefined && tool === item.kind) return `Carrying ${name} is enough: type GATHER.`;
  return `Nothing here needs ${name}. An item does its work while you carry it, as a key opens its door.`;
}

/** `USE KEY`, or `USE KEY ON DOOR`. */
export function use(scene: Scene, words: readonly string[]): Reply {
  if (words.length === 0) return tell('Use what?');
  const { carried, lying } = scene;
  const find = (phrase: readonly string[]) => choose(scene, [...lying, ...carried], phrase, 'you see no % here');
  const preposition = words.findIndex((word, at) => at > 0 && /^(?:ON|WITH|IN|TO)$/.test(fold(word)));
  const whole = find(words);
  const outcome = whole.ok || preposition < 0 ? whole : find(words.slice(0, preposition));
  if (!outcome.ok) return refused(outcome);
  const { chosen } = outcome;
  return tell(carried.includes(chosen) ? adviceOn(scene, chosen) : `TAKE ${chosen.name} first.`);
}

/** `TALK`, or `TALK TO NAME`. */
export function talk(scene: Scene, words: readonly string[]): Reply {
  const { company } = scene;
  const names = company.map(({ name }) => name);
  if (names.length === 0) return tell('There is nobody here to talk to.');
  if (words.length === 0 && names.length > 1) return tell(`Talk to whom: ${listOf(names, 'or', MOST_MENTIONED)}?`);
  const phrase = words.length === 0 ? names : without('WITH', without('TO', words));
  const outcome = choose(scene, company, phrase, 'you see no % here');
  if (!outcome.ok) return refused(outcome);
  const { address, name, description } = outcome.chosen;
  const advice = scene.isShop(address)
    ? `${name} talks only of trade. BUY and SELL list the prices.`
    : `${name} has nothing to say. INSPECT ${name} shows what they carry.`;
  return tell(...(description === '' ? [] : [`${name}: ${description}`]), advice);
}
