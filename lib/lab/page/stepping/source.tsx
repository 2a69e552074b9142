import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Fold, SourceFile } from '../../protocol.js';
import { highlight, type Token } from './highlight.js';

const DEEPEST_INDENT = 12;

interface Props {
  readonly source: SourceFile;
  /** The line to mark and keep in sight. */
  readonly line: number | undefined;
  /** The class of that line, which says why it is marked. */
  readonly mark: string;
  readonly label: string;
  /** Lines to leave out, unless the marked one is among them. */
  readonly folded?: Fold | undefined;
}

/** The opening comment is the text above, so a pane with no line to show starts after it. */
function firstLineOfCode(text: string): number {
  return (/^\s*\/\*[\s\S]*?\*\/\n/.exec(text)?.[0] ?? '').split('\n').length;
}

/** Scrolls only if the line is out of sight or at the edge, so that the eye can follow a thread down a function. */
function reveal(pane: HTMLElement, row: HTMLElement, share: number): void {
  const top = row.offsetTop - pane.scrollTop;
  const margin = share === 0 ? pane.clientHeight : Math.min(row.offsetHeight, pane.clientHeight / 4);
  if (top < margin || top + row.offsetHeight > pane.clientHeight - margin) {
    pane.scrollTop = row.offsetTop - share * pane.clientHeight;
  }
}

/** A long line wraps, and its rest is indented a little more than its start. */
function codeOf(tokens: readonly Token[]): VNode {
  const indent = `${Math.min(tokens[0]?.[0].search(/[^ ]|$/) ?? 0, DEEPEST_INDENT) + 4}ch`;
  return (
    <code style={{ paddingLeft: indent, textIndent: `-${indent}` }}>
      {tokens.map(([code, classes]) => (classes ? <span class={classes}>{code}</span> : code))}
    </code>
  );
}

export function Source({ source: { name, text }, line, mark, label, folded }: Props): VNode {
  const pane = useRef<HTMLElement>(null);
  const lines = useMemo(() => highlight(name, text).map(codeOf), [name, text]);
  useLayoutEffect(() => {
    const row = pane.current?.children[(line ?? firstLineOfCode(text)) - 1];
    if (row) reveal(pane.current as HTMLElement, row as HTMLElement, line === undefined ? 0 : 0.35);
  }, [line, text]);
  const isIn = (number = 0): boolean => folded !== undefined && number >= folded.from && number <= folded.to;
  const isFolded = (number: number): boolean => isIn(number) && !isIn(line);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <figure class="source scrolls" ref={pane} tabIndex={0} aria-label={label} title={name}>
      {lines.map((code, at) => (
        <div
          class={at + 1 === line ? `line ${mark}` : 'line'}
          aria-current={at + 1 === line}
          data-line={at + 1}
          hidden={isFolded(at + 1) && at + 1 !== folded?.from}
        >
          {isFolded(at + 1) ? <i class="note">{folded?.label}</i> : code}
        </div>
      ))}
    </figure>
  );
}
