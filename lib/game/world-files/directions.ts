const SHORT_FORMS = new Map([
  ['N', 'NORTH'],
  ['E', 'EAST'],
  ['S', 'SOUTH'],
  ['W', 'WEST'],
  ['U', 'UP'],
  ['D', 'DOWN'],
  ['NE', 'NORTHEAST'],
  ['SE', 'SOUTHEAST'],
  ['SW', 'SOUTHWEST'],
  ['NW', 'NORTHWEST'],
]);

/** The verbs that are directions. */
export const DIRECTIONS: readonly string[] = [...SHORT_FORMS.values(), 'IN', 'OUT'];

/** The four main directions, clockwise. */
export const COMPASS: readonly string[] = DIRECTIONS.slice(0, 4);

/** A word as a verb: in upper case, and in full if it is short for a direction. */
export function toVerb(word: string): string {
  const verb = word.toUpperCase();
  return SHORT_FORMS.get(verb) ?? verb;
}

/** Whether a word is a direction, short or in full, in any letter case. */
export function isDirection(word: string): boolean {
  return DIRECTIONS.includes(toVerb(word));
}

/** Words that are one letter off a direction, and may well be meant. */
const REAL_WORDS = /^(?:[FW]ORTH|[MY]OUTH|[CFLMPV]AST|[BFLY]EAST|EAS[EY]|[BJNPRTVZ]EST|WENT|WREST|DAWN|[GT]OWN|DROWN)$/;

/** The direction that a verb misspells by one letter that is wrong, missing, extra or swapped, as `SOUTY` does. */
export function misspeltDirection(verb: string): string | undefined {
  if (verb.length < 4 || DIRECTIONS.includes(verb) || REAL_WORDS.test(verb)) return undefined;
  return DIRECTIONS.find((direction) => {
    const start = [...`${verb} `].findIndex((letter, at) => letter !== direction[at]);
    const [a, b] = [verb.slice(start), direction.slice(start)];
    const isNear = [a.slice(1), `${a[1]}${a[0]}${a.slice(2)}`].includes(b) || [a, a.slice(1)].includes(b.slice(1));
    return isNear && direction.length >= 4;
  });
}
