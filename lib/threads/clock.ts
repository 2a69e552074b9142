/** Taken now, since a game on the virtual clock replaces it in its players' threads. */
const { bigint } = process.hrtime;

/** Real milliseconds, comparable between threads. */
export function clock(): number {
  return Number(bigint()) / 1e6;
}
