// How rooms, and what is in them, are put into words.
import { ANY_VERB, FORCED } from '../../world/definition/definition.js';
import { holdersOf } from '../../world/memory/holders.js';
import { listOf, MOST_MENTIONED } from './reply.js';
import type { Named, Scene } from './scene.js';

/** A description such as "a set of spanners" says what a thing is, where a sentence says more about it. */
const NOUN_PHRASE = /^(an?|the|some) [^\n]{0,60}[^.!?\n]$/;

/** An item in a list. */
export function labelOf({ name, description }: Named): string {
  return NOUN_PHRASE.test(description) ? `${name} (${description})` : name;
}

/** A room's name. Some files give none, or only a dash. */
export function titleOf({ engine }: Scene, place: number): string {
  const { id, name } = engine.views.place(place);
  return name === '-' || (name === id && /^\d+$/.test(id)) ? `Room ${id}` : name;
}

/** A room's description, if it has one. */
export function textOf({ engine }: Scene, place: number): string[] {
  const { description } = engine.views.place(place);
  return description === '' ? [] : [description];
}

export function exitsLine(scene: Scene, place: number): string {
  const verbs = scene.engine.views.exits(place).map(({ verb }) => verb);
  const ways = [...scene.waysOut(place), ...(verbs.includes(ANY_VERB) ? ['anywhere'] : [])];
  if (ways.length > 0) return `You can go ${listOf(ways, 'or')}`;
  return verbs.includes(FORCED) ? 'You have no choice of way here' : 'There is no way out';
}

/** Every room, each as a few lines and a blank one. */
export function listRooms(scene: Scene): string[] {
  return holdersOf(scene.engine.store).places.flatMap((place) => {
    const { id, name } = scene.engine.views.place(place);
    return [`ID = ${id}, name = ${name}`, ...textOf(scene, place), exitsLine(scene, place), ''];
  });
}

function itemLines(scene: Scene): string[] {
  const labels = scene.lying.map(labelOf);
  return labels.length === 0 ? [] : [`You see ${listOf(labels, 'and', MOST_MENTIONED)}.`];
}

function companyLines(scene: Scene): string[] {
  const names = scene.company.map(({ address, name }) =>
    scene.isShop(address) ? `${name} the ${scene.kindOf(address)}` : name,
  );
  return names.length === 0 ? [] : [`${listOf(names, 'and', MOST_MENTIONED)} ${names.length > 1 ? 'are' : 'is'} here.`];
}

/** The player's room in full. */
export function describeRoom(scene: Scene): string[] {
  const { place } = scene.hunter;
  const yields = scene.yieldOf(place);
  return [
    // A maze's rooms may have their description as their name.
    ...new Set([titleOf(scene, place), ...textOf(scene, place)]),
    ...itemLines(scene),
    ...companyLines(scene),
    ...(scene.shops.length > 0 ? ['You can BUY and SELL here.'] : []),
    ...(yields === undefined ? [] : [`You can GATHER ${yields} here.`]),
    exitsLine(scene, place),
  ];
}

/** The player's room, on a return to it. */
export function recallRoom(scene: Scene): string[] {
  const { place } = scene.hunter;
  return [`${titleOf(scene, place)} (visited)`, ...itemLines(scene), ...companyLines(scene), exitsLine(scene, place)];
}
