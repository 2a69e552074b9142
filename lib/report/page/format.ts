// Numbers as the page writes them.
import { duration } from '../duration.js';

/** Of a share from 0 to 1. Only none reads as 0, and only all as 100. */
export function percent(share: number): string {
  if (share > 0 && share < 0.001) return '<0.1%';
  // Less than a billionth is the rounding of sums.
  return share > 0.999 && share < 1 - 1e-9 ? '>99.9%' : `${(100 * share).toFixed(1)}%`;
}

/** In a table, where a dash says that there was nothing to time. */
export function durationOrDash(timeMs: number): string {
  return timeMs === 0 ? '–' : duration(timeMs);
}
