// The start line and the clock of a run. They use bare Atomics, so that the code under test is warmed by nothing else.
import { clock } from '../../lib/threads/index.js';

/** One word: how many threads have arrived. It serves one run. */
export type Gate = Int32Array;

/** When a thread began and ended, on a clock that all threads share. */
export interface Span {
  readonly startMs: number;
  readonly endMs: number;
}

export function newGate(): Gate {
  return new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
}

/** Waits until all `threads` have arrived, and then times `work`. */
export async function timeFromGate<Result extends object>(
  gate: Gate,
  threads: number,
  work: () => Result | Promise<Result>,
): Promise<Result & Span> {
  let arrived = Atomics.add(gate, 0, 1) + 1;
  if (arrived === threads) Atomics.notify(gate, 0);
  for (; arrived < threads; arrived = Atomics.load(gate, 0)) Atomics.wait(gate, 0, arrived);
  const startMs = clock();
  const result = await work();
  const endMs = clock();
  return { ...result, startMs, endMs };
}

/** Resolves once all `threads` have arrived. */
export async function opening(gate: Gate, threads: number): Promise<void> {
  for (let arrived = 0; arrived < threads; arrived = Atomics.load(gate, 0)) {
    await Atomics.waitAsync(gate, 0, arrived).value;
  }
}

/** From the first start to the last end. */
export function elapsedMs(spans: readonly Span[]): number {
  return Math.max(...spans.map(({ endMs }) => endMs)) - Math.min(...spans.map(({ startMs }) => startMs));
}

/** Starts counting the CPU time of the whole process. */
export function startCpuClock(): () => number {
  const before = process.cpuUsage();
  return () => {
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  };
}
