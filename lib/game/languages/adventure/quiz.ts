import { counted } from '../../../text/index.js';
import { PuzzleWord } from '../../world/memory/layout.js';
import { detailsOf, type PuzzleDetails, puzzlesAt, puzzlesById, solvePuzzle } from '../../world/puzzles.js';
import { isRightAnswer } from './answers.js';
import { did, type Reply, refused, tell } from './reply.js';
import type { Scene } from './scene.js';

interface Question {
  readonly puzzle: number;
  readonly details: PuzzleDetails;
  attemptsLeft: number;
}

/** A quiz in a saved game. */
export interface SavedQuiz {
  /** The ids of the puzzle that is being asked, and of those that wait behind it. */
  readonly puzzles: readonly string[];
  readonly attemptsUsed: number;
}

const NO_PUZZLE = tell('No puzzle is being asked.');
const IT_STAYS = 'The puzzle will be here when you come back.';

/** The puzzles of the player's room, asked one after another. */
export class Quiz {
  readonly #scene: Scene;
  #waiting: number[] = [];
  #question: Question | undefined;

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** Whether a question is open. */
  get isAsking(): boolean {
    return this.#question !== undefined;
  }

  /** Drops any open question, and lines the room's unsolved puzzles up, each with all its attempts. */
  start(): void {
    const { engine, hunter } = this.#scene;
    this.#question = undefined;
    this.#waiting = puzzlesAt(engine.store, hunter.place);
  }

  /** Puts the next question, unless one is open or none is left. */
  pose(): string[] {
    return !this.isAsking && this.#openNext(0) ? this.repeat() : [];
  }

  /** The open question, if there is one. */
  repeat(): string[] {
    if (this.#question === undefined) return [];
    const { puzzle, details, attemptsLeft } = this.#question;
    const free = details.hint === undefined ? 'LOOK and LEAVE' : 'HINT, LOOK and LEAVE';
    return [
      '',
      `Puzzle: ${this.#scene.engine.directory.nameOf(puzzle)}`,
      ...(details.description === '' ? [] : [details.description]),
      `You have ${counted(attemptsLeft, 'attempt')}. ${free} cost none.`,
    ];
  }

  /** Whether a line answers the open question rightly. */
  accepts(line: string): boolean {
    return this.#question !== undefined && isRightAnswer(this.#question.details.answers, line);
  }

  /** Judges a line as an answer. A wrong one costs an attempt. */
  answer(line: string): Reply {
    const question = this.#question;
    if (question === undefined) return NO_PUZZLE;
    if (this.accepts(line)) return this.#solve(question);
    if (--question.attemptsLeft > 0) return tell(`Wrong. You have ${counted(question.attemptsLeft, 'attempt')} left.`);
    this.#question = undefined;
    return tell(`Wrong. You have no attempts left. ${IT_STAYS}`);
  }

  hint(): Reply {
    return this.#question === undefined ? NO_PUZZLE : tell(this.#question.details.hint ?? 'This puzzle has no hint.');
  }

  /** Closes the open question unanswered. */
  leave(): Reply {
    this.#question = undefined;
    return tell(`You leave it for now. ${IT_STAYS}`);
  }

  save(): SavedQuiz {
    if (this.#question === undefined) return { puzzles: [], attemptsUsed: 0 };
    const { puzzle, details, attemptsLeft } = this.#question;
    const puzzles = [puzzle, ...this.#waiting].map((each) => detailsOf(this.#scene.engine, each).id);
    return { puzzles, attemptsUsed: details.attempts - attemptsLeft };
  }

  restore({ puzzles, attemptsUsed }: SavedQuiz): void {
    const byId = puzzlesById(this.#scene.engine);
    this.#question = undefined;
    this.#waiting = puzzles.map((id) => byId.get(id) as number);
    this.#openNext(attemptsUsed);
  }

  #openNext(attemptsUsed: number): boolean {
    const puzzle = this.#waiting.shift();
    if (puzzle === undefined) return false;
    const details = detailsOf(this.#scene.engine, puzzle);
    // The world's author may have lowered the attempts since a game was saved.
    this.#question = { puzzle, details, attemptsLeft: Math.max(1, details.attempts - attemptsUsed) };
    return true;
  }

  #solve({ puzzle }: Question): Reply {
    const { engine, hunter } = this.#scene;
    this.#question = undefined;
    const outcome = solvePuzzle(engine, puzzle, hunter.person);
    if (!outcome.ok) return refused(outcome);
    const opens = engine.texts.field(puzzle + PuzzleWord.opens);
    return did(
      'Correct! The puzzle is solved.',
      ...outcome.rewards.map(({ name }) => `You receive: ${name}.`),
      ...(this.#scene.waysOut(hunter.place).includes(opens) ? [`The way ${opens} is open.`] : []),
    );
  }
}
