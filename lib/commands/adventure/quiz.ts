import { counted } from '../../text/counts.js';
import { PuzzleWord } from '../../world/layout.js';
import { detailsOf, isRightAnswer, type PuzzleDetails, puzzlesAt, solvePuzzle } from '../../world/puzzles.js';
import { did, type Reply, refused, tell } from './reply.js';
import type { Scene } from './scene.js';
import { fold } from './vocabulary.js';

interface Question {
  readonly puzzle: number;
  readonly details: PuzzleDetails;
  attemptsLeft: number;
}

/** The puzzles of the player's room, asked one after another. */
export class Quiz {
  readonly #scene: Scene;
  #waiting: number[] = [];
  #question: Question | undefined;

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** Whether the next line is an answer. */
  get isAsking(): boolean {
    return this.#question !== undefined;
  }

  /** Lines the room's unsolved puzzles up, each with all its attempts. */
  start(): void {
    const { engine, hunter } = this.#scene;
    this.#waiting = puzzlesAt(engine.store, hunter.place);
  }

  /** Puts the next question, unless one is open or none is left. */
  pose(): string[] {
    const puzzle = this.isAsking ? undefined : this.#waiting.shift();
    if (puzzle === undefined) return [];
    const { engine } = this.#scene;
    const details = detailsOf(engine, puzzle);
    this.#question = { puzzle, details, attemptsLeft: details.attempts };
    return [
      '',
      `Puzzle: ${engine.directory.nameOf(puzzle)}`,
      ...(details.description === '' ? [] : [details.description]),
      `You have ${counted(details.attempts, 'attempt')}.${details.hint === undefined ? '' : ' HINT costs none.'}`,
    ];
  }

  /** Judges a line. Undefined means QUIT, which like HINT is first tried as the answer. */
  answer(line: string): Reply | undefined {
    const question = this.#question as Question;
    if (isRightAnswer(question.details, line)) return this.#solve(question);
    if (fold(line) === 'QUIT') return undefined;
    if (fold(line) === 'HINT') return tell(question.details.hint ?? 'This puzzle has no hint.');
    if (--question.attemptsLeft > 0) return tell(`Wrong. You have ${counted(question.attemptsLeft, 'attempt')} left.`);
    this.#question = undefined;
    return tell('Wrong. You have no attempts left. The puzzle will be here when you come back.');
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
