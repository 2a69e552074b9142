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
export class BlockScanner {
  readonly #source: SourceFile;
  readonly #texts: readonly string[];
  readonly #syntax: BlockSyntax;
  /** Where rules are longer than one dash, a dash after an id is a missing name. */
  readonly #dashIsName: boolean;
  #at = 0;

  constructor(source: SourceFile, syntax: BlockSyntax) {
    this.#source = source;
    this.#texts = source.texts;
    this.#syntax = syntax;
    this.#dashIsName = source.texts.some((text) => text !== NO_NAME && isRule(text));
  }

  *[Symbol.iterator](): Generator<Block> {
    this.#at = this.#skip(0, (text) => isComment(text) || isRule(text));
    while (this.#at < this.#texts.length) {
      const block = this.#readHead();
      this.#readText(block);
      this.#readSections(block);
      yield block;
    }
  }

  #next(): Line {
    return this.#source.line(this.#at++);
  }

  /** The index of the first line from `at` on that fails `test`. */
  #skip(at: number, test: (text: string) => boolean): number {
    let end = at;
    while (end < this.#texts.length && test(this.#texts[end] as string)) end++;
    return end;
  }

  /** Whether the line at `at` could be the name that follows an id. */
  #isName(at: number): boolean {
    const text = this.#texts[at];
    return text !== undefined && (!isRule(text) || (text === NO_NAME && this.#dashIsName));
  }

  #readHead(): Block {
    const { noun, example } = this.#syntax;
    const id = this.#next();
    if (!isId(id.text))
      throw unexpected(id, `a line such as "${example}", or the id of the next ${noun} alone on a line`);
    if (!this.#isName(this.#at)) {
      throw badFile(id, `this ${noun} has no name; expected its id, its name and then its text, each on a line`);
    }
    return { id, name: this.#next(), text: [], entries: [], lists: [], rules: 0, rulesBeforeEntries: undefined };
  }

  #readText(block: Block): void {
    const syntax = this.#syntax;
    for (let text = this.#texts[this.#at]; text !== undefined && !isRule(text); text = this.#texts[this.#at]) {
      let end = this.#at + 1;
      if (syntax.isPlainEntry(text)) {
        end = this.#skip(end, syntax.isEntry);
        if (!this.#sectionFollows(end)) return;
      } else if (isNumber(text) && this.#isName(end) && syntax.isNextId(this.#source.line(this.#at), block.id)) return;
      while (this.#at < end) block.text.push(this.#next());
    }
  }

  /** Whether the record's section is still to come at `at`, so that what looked like entries was text. */
  #sectionFollows(at: number): boolean {
    if (isId(this.#texts[at] ?? '')) return false;
    const rule = this.#skip(at, (text) => !isRule(text) && !isNumber(text) && !this.#syntax.isPlainEntry(text));
    const next = this.#texts[rule + 1] ?? '';
    return isRule(this.#texts[rule] ?? '') && this.#syntax.isEntry(next) && !isComment(next);
  }

  #readSections(block: Block): void {
    let afterRule = false;
    for (let text = this.#texts[this.#at]; text !== undefined; text = this.#texts[this.#at]) {
      if (isComment(text) || isFlag(text)) {
        this.#at++;
        continue;
      }
      const listEnd = afterRule ? this.#listEnd() : this.#at;
      afterRule = isRule(text);
      if (afterRule) {
        block.rules++;
        this.#at++;
      } else if (listEnd > this.#at) {
        while (this.#at < listEnd) block.lists.push(this.#next());
      } else if (isId(text) || !this.#syntax.isEntry(text)) return;
      else {
        block.rulesBeforeEntries ??= block.rules;
        if (block.rulesBeforeEntries === block.rules) block.entries.push(this.#next());
        else
          throw unexpected(this.#next(), `the id of the next ${this.#syntax.noun} alone on a line, and then its name`);
      }
    }
  }

  /** A section of ids runs up to a rule or the end of the file, whereas the id of a record has a name after it. */
  #listEnd(): number {
    let end = this.#skip(this.#at, isNumberList);
    if (end === this.#at && isId(this.#texts[end] as string)) end++;
    return this.#isName(end) ? this.#at : end;
  }
}
