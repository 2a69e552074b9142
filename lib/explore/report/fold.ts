// Shows lines that come round again and again only once.

import { figure } from '../../text/index.js';
import type { Row } from './rows.js';

/** The most lines in a cycle that is looked for. */
const LONGEST_CYCLE = 60;
/** Fewer rounds are easier to read in full. */
const LEAST_ROUNDS = 4;

/** In a trace that `isEndless`, the last round was cut off by the step limit, and is left out. */
export function foldCycles(rows: readonly Row[], isEndless: boolean): Row[] {
  const folded: Row[] = [];
  for (let at = 0; at < rows.length; ) {
    const row = rows[at] as Row;
    const { length, rounds } = cycleAt(rows, at);
    folded.push(...rows.slice(at, at + length));
    at += length * rounds;
    if (rounds === 1) continue;
    const times = `${figure(rounds - 1)} more times`;
    const isLast = isEndless && isCutRound(rows, at, length);
    if (length === 1) folded.push({ thread: row.thread, text: `(${isLast ? 'and so on' : times})` });
    else folded.push({ text: `... the last ${length} lines repeat ${isLast ? 'until the step limit' : times} ...` });
    if (isLast) break;
  }
  return folded;
}

/** The cycle from `at` that covers the most lines, or else that line alone. */
function cycleAt(rows: readonly Row[], at: number): { length: number; rounds: number } {
  let best = { length: 1, rounds: 1 };
  for (let length = 1; length <= LONGEST_CYCLE; length++) {
    // A multiple of a cycle would only cover the same lines again, unless it reaches past them.
    if (best.rounds > 1 && length % best.length === 0 && length < best.length * best.rounds) continue;
    let matched = 0;
    while (isSame(rows[at + matched], rows[at + length + matched])) matched++;
    const rounds = 1 + Math.floor(matched / length);
    if (rounds >= LEAST_ROUNDS && length * rounds > best.length * best.rounds) best = { length, rounds };
  }
  return best;
}

/** Whether the lines from `at` to the end begin the round before them again. A call in them may lack its result. */
function isCutRound(rows: readonly Row[], at: number, length: number): boolean {
  const begins = ({ thread, text }: Row, index: number): boolean => {
    const earlier = rows[at - length + index] as Row;
    return earlier.thread === thread && earlier.text.startsWith(text);
  };
  return rows.length - at <= length && rows.slice(at).every(begins);
}

function isSame(a: Row | undefined, b: Row | undefined): boolean {
  return b !== undefined && a?.text === b.text && a.thread === b.thread && a.site?.line === b.site?.line;
}
