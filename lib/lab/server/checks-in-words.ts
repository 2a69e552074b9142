// An exercise's checks keep their books in shared memory, with atomic operations that are steps like any other. A student
// has not written those and can't see their code, so the page says only where the thread is.
import type { Line, Snapshot } from '../../explore/internal.js';
import { describeFailedCheck, MARKING, PAUSE } from '../exercises/index.js';
import type { SourceFile } from '../protocol.js';

export function withChecksInWords(snapshot: Snapshot, sources: readonly SourceFile[]): Snapshot {
  const { threads, memory, rows, failure } = snapshot;
  const pause = memory.find(({ name }) => name.endsWith(`.${PAUSE}`))?.name ?? PAUSE;
  const world = pause.slice(0, -PAUSE.length);

  /** Where an operation is, if it is the checks'. The student's code may use the checks' memory too. */
  function placeOf(operation: string, at: Line | undefined): string | undefined {
    if (operation.includes(pause)) return 'after letting the others go first';
    // A callback that is passed straight to `withLock` has no line of the student's, so the explorer names that call.
    if (/^[\w.]+\.withLock(Async)?\(\)/.test(operation)) return 'inside the callback';
    if (!operation.replace(/^\w+\(/, '(').startsWith(`(${world}`)) return undefined;
    const code = at && sources.find(({ file }) => file === at.file)?.text.split('\n')[at.line - 1];
    if (code === undefined) return at ? undefined : 'in the checks';
    return code.includes('Atomics') ? undefined : 'inside the callback';
  }

  const goesOn = (operation: string, at: Line | undefined): string | undefined => {
    const place = placeOf(operation, at);
    return place && `goes on ${place}`;
  };
  return {
    ...snapshot,
    failure: failure && { ...failure, message: describeFailedCheck(failure.message) },
    memory: memory.filter(({ name }) => name !== pause && !name.startsWith(MARKING)),
    threads: threads.map((thread) => ({
      ...thread,
      reason: thread.reason?.includes(pause) ? 'keeps retrying, so it lets the others go first' : thread.reason,
      next: thread.next.map(({ entry, label }) => ({ entry, label: goesOn(label, thread.at) ?? label })),
    })),
    rows: rows.map((row) => ({ ...row, text: goesOn(row.text, row.at) ?? row.text })),
  };
}
