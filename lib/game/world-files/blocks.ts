import { badFile, type Line, type SourceFile, unexpected } from './source-file.js';
import { isComment, isFlag, isId, isNumber, isRule, matcher, NO_NAME, toText } from './tokens.js';

/** The record that the native, course and Stanford files share: an id, a name, text, and then sections. */
export interface Block {
  readonly id: Line;
  readonly name: Line;
  readonly text: Line[];
  /** The lines of its one section of exits or fields. */
  readonly entries: Line[];
  /** The lines of its sections that hold only ids. */
  readonly lists: Line[];
  /** How many ruled lines it has. */
  rules: number;
  /** How many of them come before its entries. */
  rulesBeforeEntries: number | undefined;
}

/** What differs between the files that are made of blocks. */
export interface BlockSyntax {
  /** What a record is, and an example of an entry, for messages. */
  readonly noun: string;
  readonly example: string;
  /** Whether a line could be an entry of a section. */
  isEntry(text: string): boolean;
  /** Whether a line is so plainly an entry that it ends the text with no rule before it. */
  isPlainEntry(text: string): boolean;
  /** Whether a lone number in the text of the record `id` is rather the id of the next one. */
  isNextId(number: Line, id: Line): boolean;
}

/** The lines of a text as one string, or `undefined` if there are none. */
export function joinText(lines: readonly Line[]): string | undefined {
  return lines.length === 0 ? undefined : lines.map(({ text }) => toText(text)).join('\n');
}

const isNumberList = matcher(/^-?\d[\d\s,;]*$/);

/** Splits a file into blocks, one at a time, so that a limit is met before the rest is looked at. */
export function* scanBlocks(source: SourceFile, syntax: BlockSyntax): Generator<Block> {
  const { texts } = source;
  // Where rules are longer than one dash, a dash after an id is a missing name.
  const dashIsName = texts.some((text) => text !== NO_NAME && isRule(text));
  let position = skip(0, (text) => isComment(text) || isRule(text));
  const nextLine = (): Line => source.line(position++);
  while (position < texts.length) {
    const block = readHead();
    readText(block);
    readSections(block);
    yield block;
  }

  /** The index of the first line from `at` on that fails `test`. */
  function skip(at: number, test: (text: string) => boolean): number {
    let end = at;
    while (end < texts.length && test(texts[end] as string)) end++;
    return end;
  }

  /** Whether the line at `at` could be the name that follows an id. */
  function isName(at: number): boolean {
    const text = texts[at];
    return text !== undefined && (!isRule(text) || (text === NO_NAME && dashIsName));
  }

  function readHead(): Block {
    const { noun, example } = syntax;
    const id = nextLine();
    if (!isId(id.text))
      throw unexpected(id, `a line such as "${example}", or the id of the next ${noun} alone on a line`);
    if (!isName(position)) {
      throw badFile(id, `this ${noun} has no name; expected its id, its name and then its text, each on a line`);
    }
    return { id, name: nextLine(), text: [], entries: [], lists: [], rules: 0, rulesBeforeEntries: undefined };
  }

  function readText(block: Block): void {
    for (let text = texts[position]; text !== undefined && !isRule(text); text = texts[position]) {
      let end = position + 1;
      if (syntax.isPlainEntry(text)) {
        end = skip(end, syntax.isEntry);
        if (!sectionFollows(end)) return;
      } else if (isNumber(text) && isName(end) && syntax.isNextId(source.line(position), block.id)) return;
      while (position < end) block.text.push(nextLine());
    }
  }

  /** Whether the record's section is still to come at `at`, so that what looked like entries was text. */
  function sectionFollows(at: number): boolean {
    if (isId(texts[at] ?? '')) return false;
    const rule = skip(at, (text) => !isRule(text) && !isNumber(text) && !syntax.isPlainEntry(text));
    const next = texts[rule + 1] ?? '';
    return isRule(texts[rule] ?? '') && syntax.isEntry(next) && !isComment(next);
  }

  function readSections(block: Block): void {
    let afterRule = false;
    for (let text = texts[position]; text !== undefined; text = texts[position]) {
      if (isComment(text) || isFlag(text)) {
        position++;
        continue;
      }
      const listEnd = afterRule ? findListEnd() : position;
      afterRule = isRule(text);
      if (afterRule) {
        block.rules++;
        position++;
      } else if (listEnd > position) {
        while (position < listEnd) block.lists.push(nextLine());
      } else if (isId(text) || !syntax.isEntry(text)) return;
      else {
        block.rulesBeforeEntries ??= block.rules;
        if (block.rulesBeforeEntries === block.rules) block.entries.push(nextLine());
        else throw unexpected(nextLine(), `the id of the next ${syntax.noun} alone on a line, and then its name`);
      }
    }
  }

  /** A section of ids runs up to a rule or the end of the file, whereas the id of a record has a name after it. */
  function findListEnd(): number {
    let end = skip(position, isNumberList);
    if (end === position && isId(texts[end] as string)) end++;
    return isName(end) ? position : end;
  }
}
