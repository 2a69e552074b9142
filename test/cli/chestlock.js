// Runs the built command as a user's shell would.
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const MAIN = fileURLToPath(new URL('../../dist/lib/cli/main.js', import.meta.url));
const LIMIT_MS = 55_000;

/** Starts the command, and watches it. */
export function start(args, { nodeFlags = [], ...options } = {}) {
  const words = typeof args === 'string' ? args.split(' ') : args;
  const child = spawn(process.execPath, [...nodeFlags, MAIN, ...words], {
    timeout: LIMIT_MS,
    killSignal: 'SIGKILL',
    ...options,
  });
  return watch(child);
}

/** `ended` gives a process's exit code and output, and `shows(pattern)` resolves once its stdout matches. */
export function watch(child) {
  const text = { stdout: '', stderr: '' };
  for (const name of Object.keys(text)) {
    child[name].setEncoding('utf8').on('data', (chunk) => {
      text[name] += chunk;
    });
  }
  child.stdin.on('error', () => {});
  const ended = new Promise((resolve) =>
    child.on('close', (code, signal) => resolve({ code: code ?? signal, ...text })),
  );
  const shows = (pattern) =>
    new Promise((resolve) => {
      const look = () => pattern.test(text.stdout) && resolve(child.stdout.off('data', look));
      child.stdout.on('data', look);
      look();
    });
  return { child, ended, shows };
}

/** Runs the command to its end, with `input` on stdin. */
export function chestlock(args, input = '', options = undefined) {
  const { child, ended } = start(args, options);
  child.stdin.end(input);
  return ended;
}

/** An empty folder that lasts for this test. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'chestlock-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
