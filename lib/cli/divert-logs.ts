import { Console } from 'node:console';

let isDiverted = false;

/** Sends what users' modules log to stderr, on this thread and on those that it starts, so that stdout has only data. */
export function divertLogs(): void {
  if (isDiverted) return;
  isDiverted = true;
  globalThis.console = new Console(process.stderr);
  process.on('worker', ({ stdout }) => {
    // A pipe for each of many threads would set off Node's warning of leaked listeners.
    stdout
      .unpipe(process.stdout)
      .on('data', (chunk) => process.stderr.write(chunk))
      .resume();
  });
}
