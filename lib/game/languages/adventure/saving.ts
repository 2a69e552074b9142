// SAVE and RESTORE: gathering a game from the world, the players and the adventurer's own state, and putting it back.
import { describeValue, InputError } from '../../../errors.js';
import { counted } from '../../../text/index.js';
import type { Engine } from '../../world/engine.js';
import { NONE } from '../../world/memory/layout.js';
import { puzzlesById } from '../../world/puzzles.js';
import { findLacking, restoreState, saveState } from '../../world/saved-state.js';
import type { Journey } from './journey.js';
import type { Quiz } from './quiz.js';
import { type Reply, tell } from './reply.js';
import { describeRoom } from './rooms.js';
import { badSave, readSave, type SavedGame, type SavedPlayer, type WorldIdentity, writeSave } from './save-file.js';
import type { Scene } from './scene.js';
import { fold } from './vocabulary.js';

const DEFAULT_FILE = 'chestlock-save.json';

/** Which game is being played. */
export interface GameIdentity {
  readonly world: WorldIdentity;
  readonly seed: number;
  readonly robots: number;
}

/** The players' state that isn't in the world. The adventurer is player 0. */
export interface PlayerRecords {
  read(player: number): SavedPlayer;
  write(player: number, saved: SavedPlayer): void;
}

/** Throws `InputError` unless the game saved in `file` can go on in this one. It changes nothing, and takes no lock. */
export function checkFits(file: string, saved: SavedGame, { world, robots }: GameIdentity, engine: Engine): void {
  if (saved.world.fingerprint !== world.fingerprint) {
    const which =
      saved.world.start === world.start
        ? 'or to this one before its rooms, exits, items, puzzles or people were changed'
        : `which starts in ${describeValue(saved.world.start)}: give the --world that it was saved in`;
    throw badSave(file, `belongs to another world, ${which}`);
  }
  const savedRobots = saved.players.length - 1;
  if (savedRobots !== robots) {
    const counts = `was saved with ${counted(savedRobots, 'robot')}, and this game has ${robots}`;
    throw badSave(file, `${counts}: start it with --restore and no --robots`);
  }
  const lacking = findLacking(engine, saved.state);
  if (lacking !== undefined)
    throw badSave(file, `needs ${lacking}, which this game lacks: give the --rules that it was saved with`);
  const { visited, previous = [] } = saved.journey;
  const puzzles = puzzlesById(engine);
  const isSound =
    visited.concat(previous).every((id) => engine.directory.place(id) !== NONE) &&
    saved.quiz.puzzles.every((id) => puzzles.has(id));
  if (!isSound) throw badSave(file, 'is damaged: it names a room or a puzzle that its world does not have');
}

/** One adventure's saved games. They are made and restored in the adventurer's turn, while no robot moves. */
export class Saving {
  readonly #scene: Scene;
  readonly #journey: Journey;
  readonly #quiz: Quiz;
  readonly #players: PlayerRecords;
  readonly #game: GameIdentity;
  /** The file that was last saved or restored, which a bare SAVE or RESTORE means. */
  #file = DEFAULT_FILE;

  constructor(scene: Scene, journey: Journey, quiz: Quiz, players: PlayerRecords, game: GameIdentity) {
    this.#scene = scene;
    this.#journey = journey;
    this.#quiz = quiz;
    this.#players = players;
    this.#game = game;
  }

  save(words: readonly string[]): Reply {
    const { world, seed, robots } = this.#game;
    const file = this.#fileIn(words);
    return attempt('Not saved', () => {
      writeSave(file, {
        world,
        seed,
        players: Array.from({ length: 1 + robots }, (_, player) => this.#players.read(player)),
        journey: this.#journey.save(),
        quiz: this.#quiz.save(),
        state: saveState(this.#scene.engine),
      });
      this.#file = file;
      return [`Saved to ${file}.`];
    });
  }

  restore(words: readonly string[]): Reply {
    const file = this.#fileIn(words);
    return attempt('Not restored', () => this.resume(file, readSave(file)));
  }

  /** Goes on with a saved game, and gives the text that shows where it stands. If it throws, nothing has changed. */
  resume(file: string, saved: SavedGame): string[] {
    const { engine } = this.#scene;
    checkFits(file, saved, this.#game, engine);
    const outcome = restoreState(engine, saved.state);
    if (!outcome.ok) throw badSave(file, `does not fit into this game: ${outcome.reason}`);
    for (const [player, record] of saved.players.entries()) this.#players.write(player, record);
    this.#journey.restore(saved.journey);
    this.#quiz.restore(saved.quiz);
    this.#file = file;
    return [`Restored from ${file}.`, '', ...describeRoom(this.#scene), ...this.#quiz.repeat()];
  }

  #fileIn(words: readonly string[]): string {
    const name = words.join(' ').replace(/^(["'])(.*)\1$/, '$2');
    return name === '' || fold(name) === 'GAME' ? this.#file : name;
  }
}

/** A bad file costs the player nothing: they are told, and play on. */
function attempt(failure: string, work: () => string[]): Reply {
  try {
    return tell(...work());
  } catch (error) {
    if (error instanceof InputError) return tell(`${failure}: ${error.message}.`);
    throw error;
  }
}
