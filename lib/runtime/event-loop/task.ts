/** What a task stands for. `timeout` is that of a `waitAsync` or of a lock, and `exit` is the thread's end. */
export const TASK_KINDS = ['timer', 'immediate', 'message', 'close', 'anyTime', 'notified', 'timeout', 'exit'] as const;
export type TaskKind = (typeof TASK_KINDS)[number];

/** A callback that an event loop will run, followed by the microtasks that it queues. */
export interface Task {
  readonly kind: TaskKind;
  /** Tells it from the loop's other tasks, and is lower the older it is. Only its own thread's past decides it. */
  id: number;
  /** The virtual time before which it can't run, if it waits for the clock. It may be infinite. */
  readonly dueMs?: number | undefined;
  /** When it may also run to look for dead threads, if any has died. */
  readonly recheckMs?: number | undefined;
  /** Whether it keeps its thread alive, as a ref'd handle does. */
  keepsAlive: boolean;
  /** What traces show besides its kind. */
  readonly label?: string | undefined;
  /** The port that it takes from, or the address whose queue it leaves. */
  readonly port?: number | undefined;
  readonly address?: number | undefined;
  /** What `EventLoop.locate` gave where it was made. */
  origin?: unknown;
  /** Whether what it waits for, other than the clock, has happened. Without this method it has. */
  readonly isReady?: (() => boolean) | undefined;
  /** For a port, how many messages have certainly arrived, since the thread sent them itself. */
  readonly backlog?: (() => number) | undefined;
  /** Whether it stays in the loop after it has run, until it is removed. */
  readonly stays?: boolean | undefined;
  run(): void;
}

/** A task before a loop has given it an id. */
export type TaskRequest = Omit<Task, 'id'>;
