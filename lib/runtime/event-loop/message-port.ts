// The object that a scenario gets in place of Node's `MessagePort`.
import { AsyncResource } from 'node:async_hooks';
import type { Transferable } from 'node:worker_threads';
import { type Message, PortEnd, type PortHost } from './port-end.js';
import { inheritFromRealPort, PortListeners } from './port-listeners.js';

interface PortState {
  readonly end: PortEnd;
  hasRef: boolean;
}

/** Kept outside the objects, since a received port begins as a plain object that cloning has made. */
const states = new WeakMap<object, PortState>();
const stateOf = (port: object): PortState => states.get(port) as PortState;

const { structuredClone } = globalThis;
/** Cloning reads this property of a port, which is how one that is missing from the transfer list is noticed. */
const TRANSFER_CHECK = 'transferable';
let transferring: readonly unknown[] = [];

/** It has Node's name for the class, which libraries such as comlink look at. */
class MessagePort {
  declare once: (type: string, listener: () => void) => this;

  postMessage(value: unknown, options?: Iterable<unknown> | { transfer?: Iterable<unknown> }): void {
    const list = [...((options && Symbol.iterator in options ? options : options?.transfer) ?? [])];
    stateOf(this).end.post(value, () => cloneMessage(this, value, list));
  }

  start(): void {
    stateOf(this).end.setStarted(true);
  }

  close(callback?: () => void): void {
    if (typeof callback === 'function') this.once('close', callback);
    stateOf(this).end.close();
  }

  ref(): void {
    setRefed(stateOf(this), true);
  }

  unref(): void {
    setRefed(stateOf(this), false);
  }

  hasRef(): boolean {
    return stateOf(this).hasRef;
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return 'MessagePort { virtual }';
  }
}
inheritFromRealPort(MessagePort);

/** Makes `object` a thread's object for a port. */
export function openPort(host: PortHost, port: number, object: object = {}): object {
  // As in Node, listeners run with the `AsyncLocalStorage` that was current when the port was made.
  const scope = new AsyncResource('chestlock.port');
  const listeners = new PortListeners(host, object, (type, isListening) =>
    setListening(stateOf(object), type, isListening),
  );
  const end = new PortEnd(host, port, {
    onMessage: (message) => {
      const ports = unpack(host, message);
      scope.runInAsyncScope(() => listeners.emitMessage(message.value, ports));
    },
    onClose: () => scope.runInAsyncScope(() => listeners.emitClose()),
  });
  states.set(object, { end, hasRef: false });
  Object.defineProperty(object, TRANSFER_CHECK, { enumerable: true, configurable: true, get: checkTransfer });
  return Object.setPrototypeOf(object, MessagePort.prototype);
}

/** The number of a virtual port, or `undefined` for any other value. */
export function portNumberOf(value: unknown): number | undefined {
  return states.get(value as object)?.end.port;
}

/** `receiveMessageOnPort`, for a virtual port. */
export function receiveOn(port: object): { message: unknown } | undefined {
  const { end } = stateOf(port);
  const message = end.receive();
  if (message) unpack(end.host, message);
  return message && { message: message.value };
}

let isCloning = false;

function checkTransfer(this: object): true {
  if (!isCloning || transferring.includes(this)) return true;
  throw new DOMException('A MessagePort is in the message, but not in its transfer list', 'DataCloneError');
}

function cloneMessage(sender: object, value: unknown, list: readonly unknown[]): Omit<Message, 'stamp'> {
  const ports = list.filter((each) => states.has(each as object)) as object[];
  if (ports.some((port, at) => port === sender || stateOf(port).end.isDetached || ports.indexOf(port) !== at)) {
    const cause = 'is closed, already transferred, listed twice, or the port that sends';
    throw new DOMException(`A MessagePort in the transfer list ${cause}`, 'DataCloneError');
  }
  const transfer = list.filter((each) => !ports.includes(each as object)) as Transferable[];
  [transferring, isCloning] = [ports, true];
  try {
    // Cloned together, each port becomes one plain object, both in the list and wherever the value has it.
    const clone = structuredClone({ value, standIns: ports }, { transfer });
    for (const port of ports) stateOf(port).end.transfer();
    return { ...clone, ports: ports.map((port) => stateOf(port).end.port) };
  } finally {
    [transferring, isCloning] = [[], false];
  }
}

function unpack(host: PortHost, { standIns, ports }: Message): object[] {
  return standIns.map((standIn, at) => openPort(host, ports[at] as number, standIn));
}

/** As in Node, the first listener for messages starts a port, and removing the last one stops it. */
function setListening(state: PortState, type: string, isListening: boolean): void {
  if (type === 'close') state.end.setHasCloseListener(isListening);
  if (type !== 'message') return;
  setRefed(state, isListening);
  state.end.setStarted(isListening);
}

function setRefed(state: PortState, isRefed: boolean): void {
  state.hasRef = isRefed;
  state.end.setRefed(isRefed);
}
