/** Milliseconds, comparable between threads. */
export function clock(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}
