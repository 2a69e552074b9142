// The adventure's language: a typed line in, lines of text out. It does no I/O, and holds no lock between calls.
import { describeValue } from '../../../errors.js';
import { ANY_VERB } from '../../world/definition/definition.js';
import type { Hunter } from '../../world/hunter.js';
import { wordsOf } from '../trading/trading.js';
import { commandTable, completionsOf, type Entry } from './command-table.js';
import { Journey } from './journey.js';
import { Quiz } from './quiz.js';
import { type Reply, tell } from './reply.js';
import { watchRoom } from './room-news.js';
import { listRooms } from './rooms.js';
import type { SavedGame } from './save-file.js';
import { type GameIdentity, type PlayerRecords, Saving } from './saving.js';
import { Scene } from './scene.js';
import { fold, isCommonWord, usualForm, Vocabulary } from './vocabulary.js';

/** What an adventure needs to know that isn't in the world's memory. */
export interface AdventureSetup extends GameIdentity {
  readonly synonyms: Readonly<Record<string, string>>;
  /** Whether the rooms are listed before play. */
  readonly list: boolean;
  /** Whether SAVE and RESTORE work. */
  readonly saves: boolean;
  /** The game to go on with, and the file that it was read from. */
  readonly restore?: { readonly file: string; readonly saved: SavedGame };
}

/** What players type to put a puzzle aside. */
const GIVING_UP = /^(?:(?:LEAVE|SKIP|EXIT)(?: IT|(?: THE| THIS)? (?:PUZZLE|ROOM))?|(?:I )?GIVE UP|WALK AWAY)$/;
/** The ways in which they ask for its hint. */
const ASKING_FOR_HINT = /^(?:(?:GIVE ME |I NEED )?(?:A )?(?:HINT|CLUE)|HELP ME)(?:,? PLEASE)?$/;
/** Words that may come before an answer, and make it one even if it is also a command. */
const ANSWERING = /^(?:ANSWER|SAY)$/;
/** The verbs that phrases start with, as in `IN TIME` and `NORTH POLE`. */
const isDirection = (verb: string): boolean => isCommonWord(verb) || verb === 'IN' || verb === 'OUT';

/** One player's adventure. */
export class Adventure {
  readonly #scene: Scene;
  readonly #journey: Journey;
  readonly #quiz: Quiz;
  readonly #saving: Saving;
  readonly #commands: ReadonlyMap<string, Entry>;
  readonly #setup: AdventureSetup;
  #tellNews: (() => string[]) | undefined;

  constructor(hunter: Hunter, players: PlayerRecords, setup: AdventureSetup) {
    const scene = new Scene(hunter, new Vocabulary(setup.synonyms));
    const journey = new Journey(scene);
    const quiz = new Quiz(scene);
    this.#scene = scene;
    this.#journey = journey;
    this.#quiz = quiz;
    this.#saving = new Saving(scene, journey, quiz, players, setup);
    this.#commands = commandTable({ scene, journey, quiz, players, saving: setup.saves ? this.#saving : undefined });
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
    return [...(this.#quiz.isAsking ? ['hint', 'leave'] : []), ...completionsOf(this.#scene, this.#commands)];
  }

  /** The text before play. It ends where a saved game stood, or in the first room or wherever its forced exits lead. */
  begin(): string[] {
    const { list, restore } = this.#setup;
    const start = restore === undefined ? this.#journey.settle() : this.#saving.resume(restore.file, restore.saved);
    return [...(list ? listRooms(this.#scene) : []), 'Type HELP for the commands.', '', ...start];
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
    const reply = this.#quiz.isAsking ? this.#respondToPuzzle(words) : this.#obey(words);
    if (reply === undefined) return undefined;
    if (!reply.isMove) return { lines: [...reply.lines, ...this.#quiz.pose()], isMove: false };
    const lines = [...reply.lines, ...this.#journey.settle()];
    if (this.#setup.robots > 0) this.#tellNews = watchRoom(this.#scene);
    return { lines, isMove: true };
  }

  /** A right answer comes first, then the room's verbs and the commands. Only what is left costs an attempt. */
  #respondToPuzzle(words: readonly string[]): Reply | undefined {
    const quiz = this.#quiz;
    const line = words.join(' ');
    if (quiz.accepts(line)) return quiz.answer(line);
    if (this.#isCommand(words)) return this.#obey(words);
    const phrase = fold(line).replace(/[.!?]+$/, '');
    if (GIVING_UP.test(phrase)) return quiz.leave();
    if (ASKING_FOR_HINT.test(phrase)) return quiz.hint();
    const isPrefixed = words.length > 1 && ANSWERING.test(fold(words[0] as string));
    return quiz.answer(isPrefixed ? words.slice(1).join(' ') : line);
  }

  /** Whether a line is plainly meant as a command. A guess that only starts like one, such as I AM TIME, is not. */
  #isCommand(words: readonly string[]): boolean {
    if (this.#verbFor(words) !== undefined) return true;
    const { name, command, rest } = this.#parse(words);
    // With nothing to inspect, X is more likely a letter or a numeral.
    if (name === 'INSPECT' && fold(words.join(' ')) === 'X') return false;
    if (command !== undefined && (command.help !== undefined || name === 'HINT'))
      return command.takesWords || rest.length === 0;
    if (name === 'GO') return rest.length <= 1 || this.#verbFor(rest) !== undefined;
    if (rest.length === 0) return isCommonWord(name);
    return !isDirection(name) && !ANSWERING.test(name) && this.#verbFor(words.slice(0, 1)) !== undefined;
  }

  /** A line's first word in its usual form, the command of that name if there is one, and the words after it. */
  #parse(words: readonly string[]): { name: string; command: Entry | undefined; rest: string[] } {
    const [first = '', ...implied] = this.#scene.vocabulary.translate(words.slice(0, 1));
    const name = this.#commands.has(first) ? first : usualForm(first);
    return { name, command: this.#commands.get(name), rest: [...implied, ...words.slice(1)] };
  }

  /** A whole line that is one of the room's verbs is that verb. Otherwise commands come first: WATER, but TAKE WATER. */
  #obey(words: readonly string[]): Reply | undefined {
    const verb = this.#verbFor(words);
    if (verb !== undefined) return this.#go(verb);
    const { name, command, rest } = this.#parse(words);
    const isRoomsOwn = command?.yieldsToVerb && this.#verbFor(words.slice(0, 1)) !== undefined;
    if (command !== undefined && !isRoomsOwn) return command.run(rest);
    if (name !== 'GO') return this.#wander(words);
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
    if (!reply.isMove && !this.#quiz.isAsking && this.#journey.isShutIn) this.#quiz.start();
    return reply;
  }
}
