// The object that a scenario gets in place of Node's `MessagePort`.
import { AsyncResource } from 'node:async_hooks';
import { MessagePort as RealPort, type Transferable } from 'node:worker_threads';
import { type Message, PortEnd, type PortHost } from './port-end.js';

type Listener = ((value?: unknown) => void) | { handleEvent(event: unknown): void };

interface Subscription {
  readonly type: string;
  readonly listener: Listener;
  /** Whether it is given an event, as `addEventListener` promises, or the bare message, as `on` does. */
  readonly wantsEvent: boolean;
  readonly once: boolean;
  /** The following one of its type. It stays as it was once this one is removed, as in Node's linked list. */
  next?: Subscription | undefined;
}

interface EventFields {
  readonly type: string;
  readonly data?: unknown;
  readonly ports?: object[];
}

interface PortState {
  readonly end: PortEnd;
  subscriptions: Subscription[];
  onmessage: Listener | null;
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

  on(type: string, listener: Listener): this {
    subscribe(this, { type, listener, wantsEvent: false, once: false });
    return this;
  }

  addListener(type: string, listener: Listener): this {
    return this.on(type, listener);
  }

  once(type: string, listener: Listener): this {
    subscribe(this, { type, listener, wantsEvent: false, once: true });
    return this;
  }

  addEventListener(type: string, listener: Listener, options?: { once?: boolean; signal?: AbortSignal }): void {
    if (options?.signal?.aborted) return;
    options?.signal?.addEventListener('abort', () => this.off(type, listener), { once: true });
    subscribe(this, { type, listener, wantsEvent: true, once: options?.once === true });
  }

  off(type: string, listener: Listener): this {
    unsubscribe(this, (each) => each.type === type && each.listener === listener);
    return this;
  }

  removeListener(type: string, listener: Listener): this {
    return this.off(type, listener);
  }

  removeEventListener(type: string, listener: Listener): void {
    this.off(type, listener);
  }

  removeAllListeners(type?: string): this {
    unsubscribe(this, (each) => type === undefined || each.type === type);
    return this;
  }

  listenerCount(type: string): number {
    return stateOf(this).subscriptions.filter((each) => each.type === type).length;
  }

  eventNames(): string[] {
    return [...new Set(stateOf(this).subscriptions.map(({ type }) => type))];
  }

  /** There is no limit, and so no warning. */
  setMaxListeners(): this {
    return this;
  }

  getMaxListeners(): number {
    return Number.POSITIVE_INFINITY;
  }

  emit(type: string, data?: unknown): boolean {
    return dispatch(this, { type, data, ports: [] });
  }

  dispatchEvent(event: { type: string }): boolean {
    dispatch(this, event);
    return true;
  }

  get onmessage(): Listener | null {
    return stateOf(this).onmessage;
  }

  set onmessage(listener: Listener | null) {
    const state = stateOf(this);
    if (state.onmessage) this.off('message', state.onmessage);
    state.onmessage = typeof listener === 'function' ? listener : null;
    if (state.onmessage) this.addEventListener('message', state.onmessage);
  }

  // No message fails to arrive. This hides the real accessor, which would throw.
  get onmessageerror(): null {
    return null;
  }

  set onmessageerror(_listener: unknown) {}

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return 'MessagePort { virtual }';
  }
}
// So that `instanceof MessagePort` holds.
Object.setPrototypeOf(MessagePort.prototype, RealPort.prototype);

/** Makes `object` a thread's object for a port. */
export function openPort(host: PortHost, port: number, object: object = {}): object {
  // As in Node, listeners run with the `AsyncLocalStorage` that was current when the port was made.
  const scope = new AsyncResource('chestlock.port');
  const emit = (fields: EventFields): boolean => scope.runInAsyncScope(dispatch, undefined, object, fields);
  const end = new PortEnd(host, port, {
    onMessage: (message) => emit({ type: 'message', data: message.value, ports: unpack(host, message) }),
    onClose: () => emit({ type: 'close' }),
  });
  states.set(object, { end, subscriptions: [], onmessage: null, hasRef: false });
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

function subscribe(port: MessagePort, subscription: Subscription): void {
  const { type, listener } = subscription;
  const state = stateOf(port);
  if (state.subscriptions.some((each) => each.type === type && each.listener === listener)) return;
  setSubscriptions(state, [...state.subscriptions, subscription]);
  if (port.listenerCount(type) === 1) setListening(state, type, true);
}

function unsubscribe(port: object, matches: (subscription: Subscription) => boolean): void {
  const state = stateOf(port);
  const types = new Set(state.subscriptions.filter(matches).map(({ type }) => type));
  const kept = state.subscriptions.filter((each) => !matches(each));
  setSubscriptions(state, kept);
  for (const { type } of kept) types.delete(type);
  for (const type of types) setListening(state, type, false);
}

function setSubscriptions(state: PortState, subscriptions: Subscription[]): void {
  state.subscriptions = subscriptions;
  const following = new Map<string, Subscription>();
  for (const subscription of subscriptions.toReversed()) {
    subscription.next = following.get(subscription.type);
    following.set(subscription.type, subscription);
  }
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

/** Node looks up the next listener before each call. So one that is added meanwhile is called, unless the last adds it. */
function dispatch(port: object, fields: EventFields): boolean {
  const state = stateOf(port);
  const first = state.subscriptions.find(({ type }) => type === fields.type);
  let event: object | undefined;
  for (let next = first; next; ) {
    const subscription = next;
    next = subscription.next;
    if (!state.subscriptions.includes(subscription)) continue;
    const { listener, wantsEvent, once } = subscription;
    if (once) unsubscribe(port, (each) => each === subscription);
    if (wantsEvent) event ??= eventOf(port, fields);
    if (typeof listener === 'function') listener.call(port, wantsEvent ? event : fields.data);
    else listener.handleEvent(event);
  }
  return first !== undefined;
}

function eventOf(target: object, fields: EventFields): object {
  if (fields instanceof Event) return fields;
  const { type, data, ports } = fields;
  const event = type === 'message' ? new MessageEvent(type) : new Event(type);
  const own = Object.entries({ data, ports, target, currentTarget: target });
  return Object.defineProperties(event, Object.fromEntries(own.map(([key, value]) => [key, { value }])));
}
