import { chooseExit, forcedRoute, movePerson, usableExits } from '../../world/exits.js';
import { ExitWord, NONE, OUTSIDE } from '../../world/memory/layout.js';
import { type Outcome, refuse } from '../../world/memory/refusal.js';
import { type Reply, refused } from './reply.js';
import { describeRoom, recallRoom, textOf, titleOf } from './rooms.js';
import type { Scene } from './scene.js';

type Destination = Outcome<{ readonly to: number }>;

/** A journey in a saved game. Rooms are given by id. */
export interface SavedJourney {
  /** In the order of their first visits. */
  readonly visited: readonly string[];
  /** Where BACK leads. */
  readonly previous?: string;
  readonly isCircling: boolean;
}

/** Where one player has been, and how they get about. */
export class Journey {
  /** Whether they have reached EXIT. They are then left in the last room that they passed. */
  isOver = false;
  readonly #scene: Scene;
  #visited = new Set<number>();
  /** The last two different rooms in which they came to rest. */
  #resting = NONE;
  #previous = NONE;
  #hasArrived = false;
  /** Whether they were stopped in a cycle of forced exits, which is not to be followed again. */
  #isCircling = false;

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** Leaves by a verb. */
  go(verb: string): Reply {
    const { engine, hunter } = this.#scene;
    return this.#travel(() => {
      const outcome = chooseExit(engine, hunter.person, hunter.place, verb);
      return outcome.ok ? { ok: true, to: engine.store.read(outcome.exit + ExitWord.to) } : outcome;
    });
  }

  /** Leaves by an exit that leads to the previous room: straight there if one does, and else through forced exits. */
  back(): Reply {
    const { engine, hunter } = this.#scene;
    const previous = this.#previous;
    return this.#travel(() => {
      if (previous === NONE) return refuse("you haven't been anywhere else yet");
      const ends = this.#openDestinations();
      const to = ends.includes(previous)
        ? previous
        : ends.find((end) => forcedRoute(engine, hunter.person, end).at(-1) === previous);
      return to === undefined ? refuse(`no way leads back to ${titleOf(this.#scene, previous)}`) : { ok: true, to };
    });
  }

  /** Catches up with what happened other than by walking: the start, a rule that moved them, a forced exit that opened. */
  settle(): readonly string[] {
    const { place } = this.#scene.hunter;
    const isCarriedOn = (): boolean => !this.#isCircling && this.#isForcedOn(place);
    if (this.isOver || (place === this.#resting && !isCarriedOn())) return [];
    return this.#travel(() => ({ ok: true, to: place })).lines;
  }

  /** The room, once after each arrival, and else undefined. */
  takeArrival(): string[] | undefined {
    if (!this.#hasArrived) return undefined;
    this.#hasArrived = false;
    if (this.#visited.has(this.#resting)) return recallRoom(this.#scene);
    this.#visited.add(this.#resting);
    return describeRoom(this.#scene);
  }

  /** The rooms in which they have come to rest, in the order of their first visits. */
  get visited(): ReadonlySet<number> {
    return this.#visited;
  }

  /** Where a verb would take them from a place, with what they carry now, or else why it wouldn't. */
  endOf(place: number, verb: string): number | string {
    const { engine, hunter } = this.#scene;
    const outcome = this.#command<{ end: number }>(() => {
      const chosen = chooseExit(engine, hunter.person, place, verb);
      if (!chosen.ok) return chosen;
      const route = forcedRoute(engine, hunter.person, engine.store.read(chosen.exit + ExitWord.to));
      return { ok: true, end: route.at(-1) as number };
    });
    return outcome.ok ? outcome.end : outcome.reason.replace(`the way ${verb} is `, '');
  }

  save(): SavedJourney {
    const idOf = (place: number): string => this.#scene.engine.views.place(place).id;
    const previous = this.#previous === NONE ? {} : { previous: idOf(this.#previous) };
    return { visited: [...this.#visited].map(idOf), ...previous, isCircling: this.#isCircling };
  }

  /** Call it once the player is back in their room. */
  restore({ visited, previous, isCircling }: SavedJourney): void {
    const { directory } = this.#scene.engine;
    this.#visited = new Set(visited.map((id) => directory.place(id)));
    this.#resting = this.#scene.hunter.place;
    this.#previous = previous === undefined ? NONE : directory.place(previous);
    this.#isCircling = isCircling;
  }

  /** Whether no exit of the room can be used. */
  get isShutIn(): boolean {
    return this.#holdingPerson(() => this.#openDestinations().length === 0);
  }

  #openDestinations(): number[] {
    const { engine, hunter } = this.#scene;
    const exits = usableExits(engine, hunter.person, hunter.place);
    return exits.map((exit) => engine.store.read(engine.views.exitAddress(exit) + ExitWord.to));
  }

  #isForcedOn(place: number): boolean {
    const { engine, hunter } = this.#scene;
    return this.#holdingPerson(() => forcedRoute(engine, hunter.person, place).length > 1);
  }

  #holdingPerson(test: () => boolean): boolean {
    const outcome = this.#command<{ isTrue: boolean }>(() => ({ ok: true, isTrue: test() }));
    return outcome.ok && outcome.isTrue;
  }

  #command<Details>(work: () => Outcome<Details>): Outcome<Details> {
    const { engine, hunter } = this.#scene;
    return engine.store.atomically(() => {
      engine.store.lockHolder(hunter.person);
      return work();
    });
  }

  /** Chooses a destination, follows its forced exits and moves the player, as one command. */
  #travel(chooseDestination: () => Destination): Reply {
    const { engine, hunter } = this.#scene;
    const outcome = this.#command<{ route: number[] }>(() => {
      const destination = chooseDestination();
      if (!destination.ok) return destination;
      const route = forcedRoute(engine, hunter.person, destination.to);
      movePerson(engine, hunter.person, route.findLast((place) => place !== OUTSIDE) ?? hunter.place);
      return { ok: true, route };
    });
    if (!outcome.ok) return refused(outcome);

    const { route } = outcome;
    this.isOver = route.at(-1) === OUTSIDE;
    if (hunter.place !== this.#resting) this.#previous = this.#resting;
    this.#resting = hunter.place;
    this.#hasArrived = true;
    this.#isCircling = this.#isForcedOn(hunter.place);
    return { lines: route.slice(0, -1).flatMap((place) => textOf(this.#scene, place)), isMove: true };
  }
}
