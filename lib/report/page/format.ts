// Numbers as the page writes them.

/** Of a share from 0 to 1. A share that is not 0 never reads as 0. */
export function percent(share: number): string {
  return share > 0 && share < 0.001 ? '<0.1%' : `${(100 * share).toFixed(1)}%`;
}
