import { listOf, MOST_MENTIONED } from './reply.js';
import type { Named, Scene } from './scene.js';

interface Observation {
  readonly company: readonly Named[];
  readonly lying: readonly Named[];
}

type Sentence = (names: string, isOne: boolean) => string;

/** A sentence about those in `these` who aren't in `those`, if there are any. */
function difference(these: readonly Named[], those: readonly Named[], sentence: Sentence): string[] {
  const known = new Set(those.map(({ address }) => address));
  const names = these.filter(({ address }) => !known.has(address)).map(({ name }) => name);
  return names.length === 0 ? [] : [sentence(listOf(names, 'and', MOST_MENTIONED), names.length === 1)];
}

/** Notes how the player's room stands before the robots move, and gives a function that tells what they changed. */
export function watchRoom(scene: Scene): () => string[] {
  const observe = (): Observation => ({ company: scene.company, lying: scene.lying });
  const before = observe();
  return () => {
    const now = observe();
    return [
      ...difference(before.lying, now.lying, (names) => `A robot takes ${names}.`),
      ...difference(now.lying, before.lying, (names) => `A robot puts down ${names}.`),
      ...difference(before.company, now.company, (names, isOne) => `${names} ${isOne ? 'leaves' : 'leave'}.`),
      ...difference(now.company, before.company, (names, isOne) => `${names} ${isOne ? 'arrives' : 'arrive'}.`),
    ];
  };
}
