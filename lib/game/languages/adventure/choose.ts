import { describeValue } from '../../../errors.js';
import { type Outcome, refuse } from '../../world/memory/refusal.js';
import { listOf, MOST_MENTIONED } from './reply.js';
import type { Named, Scene } from './scene.js';
import { fold } from './vocabulary.js';

const ARTICLE = /^(THE|AN?) /;

/** The ways in which a phrase can mean something, best first. */
const MATCHES: readonly ((candidate: Named, phrase: string) => boolean)[] = [
  ({ name }, phrase) => fold(name) === phrase,
  ({ aliases }, phrase) => aliases.some((alias) => fold(alias) === phrase),
  ({ name }, phrase) => ` ${fold(name)} `.includes(` ${phrase} `),
];

/**
 * Finds what the player means by some words: a name, else an alias, else whole words of one name. Of namesakes it is
 * the last, as in a trade. If there is none, the refusal is `missing` with the words in place of its `%`.
 */
export function choose<Candidate extends Named>(
  { vocabulary }: Scene,
  candidates: readonly Candidate[],
  words: readonly string[],
  missing: string,
): Outcome<{ readonly chosen: Candidate }> {
  const phrases = [fold(words.join(' ')), vocabulary.translate(words).join(' ')];
  const readings = new Set([...phrases, ...phrases.map((phrase) => phrase.replace(ARTICLE, ''))]);
  for (const matches of MATCHES) {
    for (const phrase of readings) {
      const found = candidates.filter((candidate) => matches(candidate, phrase));
      const chosen = found.findLast(({ name }) => name === words.join(' ')) ?? found.at(-1);
      if (chosen === undefined) continue;
      if (found.every(({ name }) => fold(name) === fold(chosen.name))) return { ok: true, chosen };
      return refuse(`do you mean ${listOf([...new Set(found.map(({ name }) => name))], 'or', MOST_MENTIONED)}?`);
    }
  }
  return refuse(missing.replace('%', () => describeValue(words.join(' '))));
}
