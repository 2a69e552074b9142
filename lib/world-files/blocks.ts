import { badFile, type Line, type SourceFile, unexpected } from './source-file.js';
import { isComment, isFlag, isId, isNumber, isRule, NO_NAME, toText } from './tokens.js';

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
  rulesBeforeEntries?: number;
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

/** Whether the first line that is neither a comment nor a rule is an id alone. */
export function startsWithId({ lines }: SourceFile): boolean {
  return isId(lines.find(({ text }) => !isComment(text) && !isRule(text))?.text ?? '');
}

/** The lines of a text as one string, or `undefined` if there are none. */
export function joinText(lines: readonly Line[]): string | undefined {
  return lines.length === 0 ? undefined : lines.map(({ text }) => toText(text)).join('\n');
}

const isNumberList = (text: string): boolean => /^-?\d[\d\s,;]*$/.test(text);

/** Splits a file into blocks, one at a time, so that a limit is met before the rest is looked at. */
export class BlockScanner {
  readonly #lines: readonly Line[];
  readonly #syntax: BlockSyntax;
  /** Where rules are longer than one dash, a dash after an id is a missing name. */
  readonly #dashIsName: boolean;
  #at = 0;

  constructor({ lines }: SourceFile, syntax: BlockSyntax) {
    this.#lines = lines;
    this.#syntax = syntax;
    this.#dashIsName = lines.some(({ text }) => text !== NO_NAME && isRule(text));
  }

  *[Symbol.iterator](): Generator<Block> {
    this.#at = this.#skip(0, (text) => isComment(text) || isRule(text));
    while (this.#at < this.#lines.length) {
      const block = this.#readHead();
      this.#readText(block);
      this.#readSections(block);
      yield block;
    }
  }

  /** The index of the first line from `at` on that fails `test`. */
  #skip(at: number, test: (text: string) => boolean): number {
    let end = at;
    while (end < this.#lines.length && test((this.#lines[end] as Line).text)) end++;
    return end;
  }

  #isRuleAfterId(at: number): boolean {
    const text = this.#lines[at]?.text ?? '';
    return isRule(text) && !(text === NO_NAME && this.#dashIsName);
  }

  #readHead(): Block {
    const { noun, example } = this.#syntax;
    const id = this.#lines[this.#at++] as Line;
    if (!isId(id.text))
      throw unexpected(id, `a line such as "${example}", or the id of the next ${noun} alone on a line`);
    const name = this.#lines[this.#at];
    if (name === undefined || this.#isRuleAfterId(this.#at)) {
      throw badFile(id, `this ${noun} has no name; expected its id, its name and then its text, each on a line`);
    }
    this.#at++;
    return { id, name, text: [], entries: [], lists: [], rules: 0 };
  }

  #readText(block: Block): void {
    const syntax = this.#syntax;
    for (let line = this.#lines[this.#at]; line !== undefined; line = this.#lines[this.#at]) {
      if (isRule(line.text)) return;
      let end = this.#at + 1;
      if (syntax.isPlainEntry(line.text)) {
        end = this.#skip(this.#at, syntax.isEntry);
        if (!this.#sectionFollows(end)) return;
      } else if (isNumber(line.text) && end < this.#lines.length && !this.#isRuleAfterId(end)) {
        if (syntax.isNextId(line, block.id)) return;
      }
      while (this.#at < end) block.text.push(this.#lines[this.#at++] as Line);
    }
  }

  /** Whether the record's section is still to come at `at`, so that what looked like entries was text. */
  #sectionFollows(at: number): boolean {
    const rule = this.#skip(at, (text) => !isRule(text) && !isNumber(text) && !this.#syntax.isPlainEntry(text));
    const next = this.#lines[rule + 1]?.text ?? '';
    const startsRecord = rule > at && isId((this.#lines[at] as Line).text);
    return !startsRecord && isRule(this.#lines[rule]?.text ?? '') && this.#syntax.isEntry(next) && !isComment(next);
  }

  #readSections(block: Block): void {
    let afterRule = false;
    for (let line = this.#lines[this.#at]; line !== undefined; line = this.#lines[this.#at]) {
      if (isComment(line.text) || isFlag(line.text)) {
        this.#at++;
        continue;
      }
      const listEnd = afterRule ? this.#listEnd() : this.#at;
      afterRule = isRule(line.text);
      if (afterRule) block.rules++;
      else if (listEnd > this.#at) {
        while (this.#at < listEnd) block.lists.push(this.#lines[this.#at++] as Line);
        continue;
      } else if (isId(line.text) || !this.#syntax.isEntry(line.text)) return;
      else if ((block.rulesBeforeEntries ?? block.rules) !== block.rules) {
        throw unexpected(line, `the id of the next ${this.#syntax.noun} alone on a line, and then its name`);
      } else {
        block.rulesBeforeEntries = block.rules;
        block.entries.push(line);
      }
      this.#at++;
    }
  }

  /** A section of ids runs up to a rule or the end of the file, whereas the id of a record has a name after it. */
  #listEnd(): number {
    let end = this.#skip(this.#at, isNumberList);
    if (end === this.#at && isId((this.#lines[end] as Line).text)) end++;
    return end === this.#lines.length || this.#isRuleAfterId(end) ? end : this.#at;
  }
}
