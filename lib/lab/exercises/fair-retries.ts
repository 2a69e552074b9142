// Lets a search finish on an answer that polls: lock, look, unlock, and round again.
//
// The explorer sets aside a loop that changes nothing. A polling loop changes the lock's word at every turn, so the
// schedules in which it keeps the processor have no end. As in fair stateless model checking (Musuvathi and Qadeer,
// 2008), such a loop is made to yield. Here that is a short sleep, which any real thread may suffer at any step.
// So a failure is still a real one, and a wrong guess about what is polling only moves some schedules past the bound.

const CHANGING = ['store', 'add', 'sub', 'and', 'or', 'xor', 'exchange', 'compareExchange'] as const;
/** A thread polls once it has changed a word and changed it back this often, in one call of the student's code. */
const TURNS = 2;
const YIELD_MS = 1;

type Method = (view: Int32Array, index: number, operand: number, replacement: number) => number;

/** What this thread has done to one word. */
interface Use {
  turns: number;
  /** What the word held before the thread's last change, unless that change ended a turn. */
  before: number | undefined;
  /** Whether it is between two turns of a polling loop, and has not yielded there yet. */
  mustYield: boolean;
}

/** A word of the state that stays 0, to sleep on. */
let pause: Int32Array | undefined;
/** By buffer and byte offset. */
let uses = new Map<ArrayBufferLike, Map<number, Use>>();

function useOf(view: Int32Array, index: number): Use {
  const byOffset = uses.get(view.buffer) ?? new Map<number, Use>();
  const offset = view.byteOffset + index * view.BYTES_PER_ELEMENT;
  const use = byOffset.get(offset) ?? { turns: 0, before: undefined, mustYield: false };
  uses.set(view.buffer, byOffset.set(offset, use));
  return use;
}

function noteChange(use: Use, before: number | undefined, after: number | undefined): void {
  const isRestored = after === use.before;
  use.before = isRestored ? undefined : before;
  use.mustYield = isRestored && ++use.turns >= TURNS;
}

let isInstalled = false;

/** Call it in a worker of the explorer, before the student's file is imported. */
export function makePollingYield(): void {
  if (isInstalled) return;
  isInstalled = true;
  const methods = Atomics as unknown as Record<string, Method>;
  for (const name of CHANGING) {
    const method = methods[name] as Method;
    methods[name] = (view, index, operand, replacement) => {
      if (!pause || !ArrayBuffer.isView(view)) return method(view, index, operand, replacement);
      const use = useOf(view, index);
      if (use.mustYield) Atomics.wait(pause, 0, 0, YIELD_MS);
      use.mustYield = false;
      const result = method(view, index, operand, replacement);
      // Only `store` doesn't give what the word held.
      const before = name === 'store' ? undefined : result;
      if (view[index] !== before) noteChange(use, before, view[index]);
      return result;
    };
  }
}

/** Call it whenever a thread starts, or enters the student's code. Without a word to sleep on, nothing yields. */
export function watchForPolling(word: Int32Array | undefined): void {
  pause = word;
  uses = new Map();
}
