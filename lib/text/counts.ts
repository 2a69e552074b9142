// Counts as text. It imports nothing, since the pages bundle it.

/** A whole number with its thousands marked, the same in every locale. */
export function figure(number: number): string {
  return String(Math.round(number)).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `1 move`, `2 moves`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${figure(count)} ${count === 1 ? noun : plural}`;
}
