// The outside world has no model, so an agent that reaches for it is refused: before it has done anything where the
// function is known, and else as soon as Node makes a handle or a request for it.
import { AsyncResource, createHook } from 'node:async_hooks';
import childProcess from 'node:child_process';
import dgram from 'node:dgram';
import fs from 'node:fs';
import net from 'node:net';
import workerThreads from 'node:worker_threads';
import zlib from 'node:zlib';
import { running, withoutAgent } from './agent.js';
import { isCalledByNode, outsideFrames } from './callers.js';
import type { Patches } from './patches.js';

const IO_ADVICE =
  'real I/O is outside the search: replace the call by a mock that awaits anyTime(), or do it in setup or before the search';
const THREAD_ADVICE =
  'list the code in the `threads` of a scenario module, and join threads by a MessageChannel made in setup';
const SEND_ADVICE = 'vitest does that for the first import() of a file, so import it before the search';
const TIMER_ADVICE =
  'a module kept the real function from before the search: mock that module, or explore a scenario module, whose imports load under the virtual timers';
const EXIT_ADVICE =
  "it would never come: run that code at the end of the thread's function, or if it doesn't matter, load or call what adds the listener at the top of the scenario's module";

/** The async resources that the model has. */
const MODELLED = new Set(['PROMISE', 'TickObject', 'Microtask']);
/** Node's blocking forms of crypto and zlib make a resource too, and never call back. */
const BLOCKING_FORM = /Sync$|^sync/;
const STACK_DEPTH = 16;

interface Entrance {
  readonly owner: object;
  readonly key: string;
  readonly name: string;
  readonly advice: string;
  /** What it was when this module was loaded. Anything else there is a test's mock, which may be called. */
  readonly real: unknown;
}

function entrances(prefix: string, owner: object = {}, keys = functionsOf(owner), advice = IO_ADVICE): Entrance[] {
  return keys.map((key) => ({
    owner,
    key,
    name: prefix + key.replace(/^_/, ''),
    advice,
    real: Reflect.get(owner, key),
  }));
}

function functionsOf(module: object): string[] {
  return Object.keys(module).filter((key) => /^[a-z]/.test(key));
}

const { WebAssembly } = globalThis as { WebAssembly?: object };
const ENTRANCES = [
  ...entrances('fs.', fs),
  ...entrances('fs.promises.', fs.promises),
  ...entrances('child_process.', childProcess),
  ...entrances('child_process.', childProcess.ChildProcess.prototype, ['spawn']),
  ...entrances('socket.', net.Socket.prototype, ['connect']),
  // A handle from before the search makes no new async resource.
  ...entrances('socket.', net.Socket.prototype, ['_write', '_writev', '_final']),
  ...entrances('socket.', dgram.Socket.prototype, ['send']),
  ...entrances('worker.', workerThreads.Worker.prototype, ['postMessage', 'terminate'], THREAD_ADVICE),
  ...entrances('process.', process, ['_send'], SEND_ADVICE),
  ...entrances('zlib.', Object.getPrototypeOf(Object.getPrototypeOf(zlib.Gzip.prototype)), ['_transform']),
  ...entrances('server.', net.Server.prototype, ['listen']),
  ...entrances('dgram.', dgram, ['createSocket']),
  ...entrances('', globalThis, ['fetch']),
  ...entrances(
    'WebAssembly.',
    WebAssembly,
    ['compile', 'instantiate'],
    'await it at the top of a module, before the search',
  ),
  ...entrances('locks.', (workerThreads as { locks?: object }).locks, ['request'], 'use a Mutex of chestlock/sync'),
];

export function refuseOutsideWorld(patches: Patches): void {
  for (const { owner, key, name, advice, real } of ENTRANCES) {
    if (Reflect.get(owner, key) !== real) continue;
    patches.method(owner, key, (agent, call, ...rest: unknown[]) => {
      const prints = key === 'writeSync' && (rest[0] === 1 || rest[0] === 2);
      if (key.endsWith('Sync') && (prints || agent.isAlone || isCalledByNode())) return call(...rest);
      // On Node 22, the first use of a global such as `Headers` or `MessageEvent` compiles a parser that nobody awaits.
      if (owner === WebAssembly && isCalledByNode()) return withoutAgent(() => call(...rest));
      return agent.refuseUnmodelled(`called ${name}()`, advice);
    });
  }
  for (const key of ['Worker', 'BroadcastChannel']) {
    patches.construction(workerThreads, key, (agent) => agent.refuseUnmodelled(`made a ${key}`, THREAD_ADVICE));
  }
  patches.set(globalThis, 'BroadcastChannel', workerThreads.BroadcastChannel);

  const hook = createHook({ init: noticeResource }).enable();
  patches.onRestore(() => hook.disable());
}

/** For a worker that runs a scenario's thread, and lives on when that has ended. */
export function refuseExitHandlers(patches: Patches): void {
  for (const key of ['on', 'once', 'addListener', 'prependListener', 'prependOnceListener']) {
    patches.method(process, key, (agent, call, ...rest: unknown[]) => {
      const [event] = rest;
      if ((event !== 'exit' && event !== 'beforeExit') || agent.isAlone || isCalledByNode()) return call(...rest);
      return agent.refuseUnmodelled(`listened for the process's "${event}" event`, EXIT_ADVICE);
    });
  }
}

/** A hook must not throw, so the code goes on until its next operation. */
function noticeResource(_id: number, type: string, _trigger: number, resource: object): void {
  const { agent, onResource } = running;
  onResource?.();
  if (!agent || MODELLED.has(type) || resource instanceof AsyncResource) return;
  const isBlockingForm = (frame: NodeJS.CallSite): boolean =>
    frame.getFileName()?.startsWith('node:') === true && BLOCKING_FORM.test(frame.getFunctionName() ?? '');
  if (outsideFrames(STACK_DEPTH).some(isBlockingForm)) return;
  if (type === 'Timeout' || type === 'Immediate') agent.noteUnmodelled(`started a real ${type}`, TIMER_ADVICE);
  else if (type === 'WORKER') agent.noteUnmodelled('made a Worker', THREAD_ADVICE);
  else agent.noteUnmodelled(`started real async work (${type})`, IO_ADVICE);
}
