// Rewriting only ever inserts text, and never a line break. So lines keep their numbers, and the original can be
// recovered from any part of the result.

/** The global through which rewritten code reaches `helpers.ts`. */
export const HELPERS = '$chestlock';

/**
 * Each insertion stands between these pairs of rare Unicode spaces, which JavaScript takes for white space. An ordinary
 * space follows, since Node's search for the exports of CommonJS knows no other.
 */
const BEGIN = '\u2008\u2006';
const END = '\u2006\u200a ';
/** The text of an arrow function may end inside an insertion. */
const INSERTION = new RegExp(`${BEGIN}.*?(?:${END}|$)`, 'gs');

/** Rewritten code, or the text of one of its functions, as it was written. */
export function originalText(text: string): string {
  return text.replace(INSERTION, '');
}

export interface Range {
  readonly start: number;
  readonly end: number;
}

interface Wrapper extends Range {
  readonly before: string;
  readonly after: string;
  readonly isNeeded: (() => boolean) | undefined;
}

/** Text to put around ranges of a source. The ranges nest, and of two equal ones the first is outermost. */
export class Insertions {
  readonly #wrappers: Wrapper[] = [];
  readonly #edges = new Set<number>();

  /** `isNeeded` is asked only once the whole source has been visited. */
  wrap({ start, end }: Range, before: string, after: string, isNeeded?: () => boolean): void {
    this.#wrappers.push({ start, end, before, after, isNeeded });
    if (!isNeeded) this.#edges.add(start).add(end);
  }

  /** Makes an expression the last argument of a helper. */
  pass(range: Range, helper: string, ...firstArguments: string[]): void {
    this.wrap(range, `${HELPERS}.${helper}(${[...firstArguments, ''].join(',')}`, ')');
  }

  /** Whether an unconditional wrapper starts or ends here. */
  hasEdgeAt(position: number): boolean {
    return this.#edges.has(position);
  }

  applyTo(source: string): string {
    const outermostFirst = this.#wrappers
      .filter(({ isNeeded }) => isNeeded?.() ?? true)
      .sort((a, b) => a.start - b.start || b.end - a.end);
    const texts = new Map<number, string>();
    for (const { start, end, before, after } of outermostFirst) {
      if (before) texts.set(start, (texts.get(start) ?? '') + BEGIN + before + END);
      if (after) texts.set(end, BEGIN + after + END + (texts.get(end) ?? ''));
    }
    let result = '';
    let copied = 0;
    for (const position of [...texts.keys()].sort((a, b) => a - b)) {
      result += source.slice(copied, position) + texts.get(position);
      copied = position;
    }
    return result + source.slice(copied);
  }
}
