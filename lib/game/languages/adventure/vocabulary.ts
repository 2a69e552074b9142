import { wordsOf } from '../trading/trading.js';

/** Other words for a line's first word. A world's own synonyms and verbs come before these. */
const OTHER_FORMS = new Map(
  Object.entries({
    NORTH: ['N'],
    SOUTH: ['S'],
    EAST: ['E'],
    WEST: ['W'],
    UP: ['U'],
    DOWN: ['D'],
    NORTHEAST: ['NE'],
    NORTHWEST: ['NW'],
    SOUTHEAST: ['SE'],
    SOUTHWEST: ['SW'],
    LOOK: ['L'],
    TAKE: ['GET', 'PICKUP', 'PICK'],
    INSPECT: ['EXAMINE', 'X'],
    INVENTORY: ['I', 'INV'],
    HELP: ['?'],
  }).flatMap(([word, forms]) => [word, ...forms].map((form) => [form, word])),
);

/** Text as it is compared: letter case, blanks and the way that accents are encoded make no difference. */
export function fold(text: string): string {
  return wordsOf(text).join(' ').normalize().toUpperCase();
}

/** The words without the first, if it is `filler` and more follow. */
export function without(filler: string, words: readonly string[]): readonly string[] {
  return words.length > 1 && fold(words[0] as string) === filler ? words.slice(1) : words;
}

/** The usual form of a folded word: NORTH for N, TAKE for GET. */
export function usualForm(word: string): string {
  return OTHER_FORMS.get(word) ?? word;
}

/** Whether a folded word is one that every world understands. */
export function isCommonWord(word: string): boolean {
  return OTHER_FORMS.has(word);
}

/** A world's synonyms. */
export class Vocabulary {
  readonly #synonyms: ReadonlyMap<string, string>;

  constructor(synonyms: Readonly<Record<string, string>>) {
    this.#synonyms = new Map(Object.entries(synonyms).map(([word, meaning]) => [fold(word), fold(meaning)]));
  }

  /** The words, folded, each replaced by what it stands for. Replacing is done once, so synonyms can't loop. */
  translate(words: readonly string[]): string[] {
    return words.map(fold).flatMap((word) => wordsOf(this.#synonyms.get(word) ?? word));
  }
}
