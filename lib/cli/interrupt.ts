import { EXIT } from './output.js';

/**
 * Runs `work` with a signal that Ctrl-C aborts, so that it can wind down and print what it has. The handler stays for
 * the whole run, since `npm` and `npx` deliver one Ctrl-C twice.
 */
export async function untilInterrupted<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const interrupt = (): void => {
    process.exitCode = EXIT.interrupted;
    controller.abort();
  };
  process.on('SIGINT', interrupt);
  try {
    return await work(controller.signal);
  } finally {
    process.off('SIGINT', interrupt);
  }
}
