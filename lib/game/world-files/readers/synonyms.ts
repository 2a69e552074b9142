import { describeValue } from '../../../errors.js';
import type { Draft } from '../draft.js';
import type { SourceFile } from '../source-file.js';
import { ESCAPE, toText } from '../tokens.js';

const PAIR = new RegExp(
  String.raw`^(${ESCAPE}|[^\s=,:]+)(?:\s*[=,:]\s*(${ESCAPE}|[^\s=,:][^=,:]*)|\s+([^\s=,:]+))$`,
  's',
);

/** `A=B` or `A B` on each line. */
export function synonyms(source: SourceFile, draft: Draft): boolean {
  for (const line of source.lines()) {
    // A spreadsheet may have put quotes around the line or its two cells.
    const text = line.text.startsWith('"') ? line.text.replaceAll('"', '') : line.text;
    const [, from = '', joined, spaced = ''] = PAIR.exec(text) ?? [];
    const word = toText(from).toUpperCase();
    const meaning = toText(joined ?? spaced).toUpperCase();
    if (!/^\S+$/.test(word) || meaning.trim() === '')
      draft.warn(line, 'expected a word and what it stands for, such as "N=NORTH"; this line is left out');
    else if ((draft.synonyms.get(word) ?? meaning) === meaning) draft.synonyms.set(word, meaning);
    else draft.warn(line, `${describeValue(word)} already stands for another word; this line is left out`);
  }
  return true;
}
