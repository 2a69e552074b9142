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
