// An agent's `MessageChannel` is virtual. A real port would take its messages out of the model, so using one is refused.
import workerThreads from 'node:worker_threads';
import { openPort, portNumberOf, receiveOn } from '../event-loop/message-port.js';
import { MAX_PORTS, peerOf } from '../event-loop/port-table.js';
import type { Agent } from './agent.js';
import { isCalledByNode } from './callers.js';
import type { Patches } from './patches.js';

const ADVICE = 'make the MessageChannel inside the scenario; for two threads, make it in setup and return its ports';

export function replaceChannels(patches: Patches): void {
  const refuseRealPort = (agent: Agent, real: (...rest: unknown[]) => unknown, ...rest: unknown[]): unknown =>
    isCalledByNode() ? real(...rest) : agent.refuseUnmodelled('used a MessagePort from outside the scenario', ADVICE);
  for (const name of ['postMessage', 'start', 'on', 'once', 'addListener', 'addEventListener']) {
    patches.method(workerThreads.MessagePort.prototype, name, refuseRealPort);
  }
  patches.method(workerThreads, 'receiveMessageOnPort', (agent, real, port: unknown) =>
    portNumberOf(port) === undefined ? refuseRealPort(agent, real, port) : receiveOn(port as object),
  );
  patches.construction(workerThreads, 'MessageChannel', (agent) => {
    const port = agent.portTable.createChannel(agent.thread);
    if (port === undefined)
      return agent.refuseUnmodelled(`made more than ${MAX_PORTS} ports`, 'make the scenario smaller');
    const channel = Object.create(workerThreads.MessageChannel.prototype);
    return Object.assign(channel, { port1: openPort(agent, port), port2: openPort(agent, peerOf(port)) });
  });
  patches.set(globalThis, 'MessageChannel', workerThreads.MessageChannel);
}
