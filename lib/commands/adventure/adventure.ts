// The adventure's language: a typed line in, lines of text out. It does no I/O, and holds no lock between calls.
import { describeValue } from '../../errors.js';
import { ANY_VERB } from '../../world/definition.js';
import type { Hunter } from '../../world/hunter.js';
import { wordsOf } from '../trading.js';
import { commandTable, completionsOf, type Entry } from './command-table.js';
import { Journey } from './journey.js';
import { Quiz } from './quiz.js';
import { type Reply, tell } from './reply.js';
import { watchRoom } from './room-news.js';
import { listRooms } from './rooms.js';
import { Scene } from './scene.js';
import { fold, isCommonWord, usualForm, Vocabulary } from './vocabulary.js';

/** What an adventure needs to know that isn't in the world's memory. */
export interface AdventureSetup {
  readonly synonyms: Readonly<Record<string, string>>;
  /** Whether the rooms are listed before play. */
  readonly list: boolean;
  readonly hasRobots: boolean;
}

/** One player's adventure. */
export class Adventure {
  readonly #scene: Scene;
  readonly #journey: Journey;
  readonly #quiz: Quiz;
  readonly #commands: ReadonlyMap<string, Entry>;
  readonly #setup: AdventureSetup;
  #tellNews: (() => string[]) | undefined;

  constructor(hunter: Hunter, setup: AdventureSetup) {
    this.#scene = new Scene(hunter, new Vocabulary(setup.synonyms));
    this.#journey = new Journey(this.#scene);
    this.#quiz = new Quiz(this.#scene);
    this.#commands = commandTable(this.#scene, this.#journey);
    this.#setup = setup;
  }

  /** Whether the player has reached EXIT. */
  get isOver(): boolean {
    return this.#journey.isOver;
  }

  get prompt(): string {
    return this.#quiz.isAsking ? 'Answer> ' : '> ';
  }

  get completions(): string[] {
    return this.#quiz.isAsking ? ['hint', 'quit'] : completionsOf(this.#scene, this.#commands);
  }

  /** The text before play, which ends in the first room or wherever its forced exits lead. */
  begin(): string[] {
    const rooms = this.#setup.list ? listRooms(this.#scene) : [];
    return [...rooms, 'Type HELP for the commands.', '', ...this.#journey.settle()];
  }

  /** What the player finds at the start of a move. A new room is described only now, as the robots have left it. */
  lookUp(): string[] {
    const arrival = this.#journey.takeArrival();
    if (arrival !== undefined) this.#quiz.start();
    return [...(arrival ?? this.#tellNews?.() ?? []), ...this.#quiz.pose()];
  }

  /** Acts on a line. Undefined means that the player quits. */
  respond(line: string): Reply | undefined {
    const words = wordsOf(line);
    if (words.length === 0) return tell();
    const reply = this.#quiz.isAsking ? this.#quiz.answer(line) : this.#obey(words);
    if (reply === undefined) return undefined;
    if (!reply.isMove) return { lines: [...reply.lines, ...this.#quiz.pose()], isMove: false };
    const lines = [...reply.lines, ...this.#journey.settle()];
    if (this.#setup.hasRobots) this.#tellNews = watchRoom(this.#scene);
    return { lines, isMove: true };
  }

  /** A whole line that is one of the room's verbs is that verb. Otherwise commands come first: WATER, but TAKE WATER. */
  #obey(words: readonly string[]): Reply | undefined {
    const verb = this.#verbFor(words);
    if (verb !== undefined) return this.#go(verb);
    const [first = '', ...implied] = this.#scene.vocabulary.translate(words.slice(0, 1));
    const rest = [...implied, ...words.slice(1)];
    const command = this.#commands.get(first) ?? this.#commands.get(usualForm(first));
    if (command !== undefined) return command.run(rest);
    if (first !== 'GO') return this.#wander(words);
    if (rest.length === 0) return tell('Go where?');
    return this.#scene.vocabulary.translate(rest).join(' ') === 'BACK' ? this.#obey(rest) : this.#wander(rest);
  }

  /** The room's verb that these words are, by a synonym, as typed, or in short. */
  #verbFor(words: readonly string[]): string | undefined {
    const ways = this.#scene.waysOut(this.#scene.hunter.place);
    const meant = this.#scene.vocabulary.translate(words).join(' ');
    return (
      ways.find((way) => fold(way) === meant) ??
      ways.find((way) => fold(way) === fold(words.join(' '))) ??
      ways.find((way) => usualForm(fold(way)) === usualForm(meant))
    );
  }

  /** Words that are no command: a verb with an object, such as PULL LEVER, or else a matter for a `*` exit. */
  #wander(words: readonly string[]): Reply {
    const { engine, hunter, vocabulary, verbs } = this.#scene;
    const verb = this.#verbFor(words) ?? this.#verbFor(words.slice(0, 1));
    if (verb !== undefined) return this.#go(verb);
    const word = usualForm(vocabulary.translate(words)[0] ?? '');
    const takesAnyWord = engine.views.exits(hunter.place).some((exit) => exit.verb === ANY_VERB);
    if (takesAnyWord || verbs.has(word) || isCommonWord(word)) return this.#go(word);
    return tell(`I don't understand ${describeValue(words.join(' '))}. HELP lists the commands.`);
  }

  #go(verb: string): Reply {
    const reply = this.#journey.go(verb);
    // A puzzle returns on the next entry, which would never come to a player whom it has shut in.
    if (!reply.isMove && this.#journey.isShutIn) this.#quiz.start();
    return reply;
  }
}
