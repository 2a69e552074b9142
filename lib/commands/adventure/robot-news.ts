import { ItemWord, isPerson, personAt } from '../../world/layout.js';
import { listOf, MOST_MENTIONED } from './reply.js';
import { titleOf } from './rooms.js';
import type { Scene } from './scene.js';

/** Names by address. */
type Sighting = ReadonlyMap<number, string>;

interface Observation {
  readonly company: Sighting;
  readonly lying: Sighting;
  /** Each key that a robot carries, by its address. */
  readonly keys: ReadonlyMap<number, { readonly name: string; readonly robot: string }>;
}

/** `sentence` about those in `these` who aren't in `those`, if there are any. */
function difference(these: Sighting, those: Sighting, sentence: (names: string, isOne: boolean) => string): string[] {
  const names = [...these].filter(([address]) => !those.has(address)).map(([, name]) => name);
  return names.length === 0 ? [] : [sentence(listOf(names, 'and', MOST_MENTIONED), names.length === 1)];
}

/** Tells the little of the robots' moves that concerns the player: what changed in the room, and where keys went. */
export class RobotNews {
  readonly #scene: Scene;
  readonly #robots: readonly number[];
  #before: Observation | undefined;

  /** The robots are the `count` people after the first. */
  constructor(scene: Scene, count: number) {
    this.#scene = scene;
    this.#robots = Array.from({ length: count }, (_, index) => personAt(scene.engine.store.layout, 1 + index));
  }

  /** Notes how things stand before the robots move. */
  watch(): void {
    if (this.#robots.length > 0) this.#before = this.#observe();
  }

  /** What has changed since. A room that the player has only just entered has no news. */
  tell(hasArrived: boolean): string[] {
    const before = this.#before;
    if (before === undefined) return [];
    const now = this.#observe();
    const keyNews = this.#keyNews(before, now).slice(0, MOST_MENTIONED);
    if (hasArrived) return keyNews;
    return [
      ...difference(before.lying, now.lying, (names) => `A robot takes ${names}.`),
      ...difference(now.lying, before.lying, (names) => `A robot puts down ${names}.`),
      ...difference(before.company, now.company, (names, isOne) => `${names} ${isOne ? 'leaves' : 'leave'}.`),
      ...difference(now.company, before.company, (names, isOne) => `${names} ${isOne ? 'arrives' : 'arrive'}.`),
      ...keyNews,
    ];
  }

  #keyNews(before: Observation, now: Observation): string[] {
    const { store } = this.#scene.engine;
    const lines: string[] = [];
    for (const [key, { name, robot }] of before.keys) {
      const holder = store.read(key + ItemWord.holder);
      if (!isPerson(store.layout, holder)) lines.push(`${robot} has left ${name} at: ${titleOf(this.#scene, holder)}`);
    }
    for (const [key, { name, robot }] of now.keys) {
      if (before.keys.get(key)?.robot !== robot) lines.push(`${robot} has carried off ${name}.`);
    }
    return lines;
  }

  #observe(): Observation {
    const scene = this.#scene;
    const keys = this.#robots.flatMap((robot) =>
      scene
        .thingsOf(robot)
        .filter(({ name }) => scene.keys.has(name))
        .map(({ address, name }) => [address, { name, robot: scene.engine.directory.nameOf(robot) }] as const),
    );
    return {
      company: new Map(scene.company.map(({ address, name }) => [address, name])),
      lying: new Map(scene.lying.map(({ address, name }) => [address, name])),
      keys: new Map(keys),
    };
  }
}
