// When two answers to a puzzle are the same.

/** Punctuation that says something: the signs in `C#`, `50%` and `R&D`, and those in `-5`, `3.14`, `.5` and `1/2`. */
const MEANINGFUL = String.raw`[#%&@*]|(?<![\p{L}\d])-(?=\.?\d)|(?<![\p{L}.])\.(?=\d)|(?<=\d)/(?=\d)`;
const PUNCTUATION = new RegExp(String.raw`(?!${MEANINGFUL})[\p{P}\x60´]`, 'gu');
/** An article stands before a word. The A of `vitamin A` and of `B A C` is a letter. */
const ARTICLE = /(?<=^| )(?:the |an |a (?=\S\S|\d))/g;

const squeeze = (text: string): string => text.trim().replace(/\s+/g, ' ');

/** Punctuation may part words or join them, as in `ice-cream` and `U.S.A.`, so an answer has two plain forms. */
function plainForms(answer: string): string[] {
  const text = squeeze(answer.normalize().toLowerCase()).replace(/(?<=\d),(?=\d{3}(?!\d))/g, '');
  const parted = text.replace(PUNCTUATION, ' ');
  const joined = text.replace(/(?<=\d)[-,:;](?=\d)/g, ' ').replace(PUNCTUATION, '');
  // An answer that is all punctuation, such as `?`, stays as it is.
  return [parted, joined].map((form) => squeeze(form).replace(ARTICLE, '') || text);
}

/** Whether `given` is one of the right answers, whatever its letter case, blanks, articles and punctuation. */
export function isRightAnswer(answers: readonly string[], given: string): boolean {
  const forms = plainForms(given);
  return answers.some((answer) => plainForms(answer).some((form) => forms.includes(form)));
}
