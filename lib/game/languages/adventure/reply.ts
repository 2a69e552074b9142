import type { Refusal } from '../../world/memory/refusal.js';

/** What a typed line comes to. */
export interface Reply {
  readonly lines: readonly string[];
  /** Whether it moved the player or changed the world, so that the robots move next. */
  readonly isMove: boolean;
}

/** A reply that costs no move. */
export function tell(...lines: string[]): Reply {
  return { lines, isMove: false };
}

/** The reply to a move. */
export function did(...lines: string[]): Reply {
  return { lines, isMove: true };
}

/** The engine's reason, as a sentence. */
export function refused({ reason }: Refusal): Reply {
  return tell(`${reason.charAt(0).toUpperCase()}${reason.slice(1)}${/[.!?]$/.test(reason) ? '' : '.'}`);
}

/** A list that nobody asked for is cut short after this many. */
export const MOST_MENTIONED = 12;

/** `a, b and c`. Past `most` words, the rest are counted. */
export function listOf(words: readonly string[], conjunction: 'and' | 'or', most = words.length): string {
  const shown = words.length > most ? [...words.slice(0, most), `${words.length - most} more`] : words;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}`;
}
