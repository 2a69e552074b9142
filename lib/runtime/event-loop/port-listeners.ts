// A virtual port's listeners are kept and called by Node's own `EventTarget`, so they behave as a real port's do on the
// Node that is running: in their order, in what counts as the same listener, and in when the port starts and stops.
import { MessagePort as RealPort } from 'node:worker_threads';
import type { PortHost } from './port-end.js';

type Hook = (this: object, ...given: never[]) => unknown;
type Listener = ((heard: unknown) => void) | { handleEvent?(heard: unknown): void };

/** The class that Node's `MessagePort` extends. It has no public name. */
const NodeEventTarget = Object.getPrototypeOf(RealPort) as new () => object;
const { on, once, addListener, addEventListener, removeEventListener, emit } = NodeEventTarget.prototype as RealPort;

/** Node has no public way to hear of listeners, or to make a port's events. Its own ports use these keys for that. */
function keyNamed(description: string): symbol {
  for (let holder = RealPort.prototype; holder; holder = Object.getPrototypeOf(holder)) {
    const key = Object.getOwnPropertySymbols(holder).find((each) => each.description === description);
    if (key) return key;
  }
  throw new Error(`the explorer can't model the ports of Node ${process.version}, which have no ${description}`);
}

const realHook = (key: symbol): Hook => Reflect.get(RealPort.prototype, key);

export class PortListeners {
  readonly #host: PortHost;
  readonly #port: object;
  /** What Node holds in place of each listener. */
  readonly #guards = new WeakMap<object, Listener>();
  /** The ports that came with the message being delivered, until its event is made. */
  #arriving: readonly object[] | undefined;

  /** Makes `port` an event target. `onListening` is called when a type gains its first listener or loses its last. */
  constructor(host: PortHost, port: object, onListening: (type: string, isListening: boolean) => void) {
    this.#host = host;
    this.#port = port;
    Object.assign(port, new NodeEventTarget());
    const hooks: Record<string, Hook> = {
      kNewListener: (count: number, type: string) => count === 1 && onListening(type, true),
      kRemoveListener: (count: number, type: string) => count === 0 && onListening(type, false),
      kCreateEvent: (data: unknown, type: string) => this.#createEvent(data, type),
    };
    for (const [name, value] of Object.entries(hooks)) Object.defineProperty(port, keyNamed(name), { value });
    // Every other way to add or remove a listener calls one of these.
    defineMethods(port, {
      addEventListener: (type: string, listener: Listener, options?: object) =>
        Reflect.apply(addEventListener, port, [type, this.#guard(listener), options]),
      removeEventListener: (type: string, listener: Listener, options?: object) =>
        Reflect.apply(removeEventListener, port, [type, this.#guards.get(listener) ?? listener, options]),
    });
  }

  emitMessage(data: unknown, ports: readonly object[]): void {
    this.#arriving = ports;
    emit.call(this.#port, 'message', data);
    this.#arriving = undefined;
  }

  emitClose(): void {
    realHook(keyNamed('handle_onclose')).call(this.#port);
  }

  /** Node would catch what unwinds a killed thread and call the next listener, and would rethrow errors only in a tick. */
  #guard(listener: Listener): Listener {
    if (Object(listener) !== listener) return listener;
    const guard =
      this.#guards.get(listener) ??
      ((heard: unknown): void => {
        if (!this.#host.isActive) return;
        try {
          if (typeof listener === 'function') listener.call(this.#port, heard);
          else listener.handleEvent?.(heard);
        } catch (thrown) {
          this.#host.uncaught(thrown);
        }
      });
    this.#guards.set(listener, guard);
    return guard;
  }

  /** Node's own event takes only real ports, so the virtual ones are put on it afterwards. */
  #createEvent(data: unknown, type: string): unknown {
    const event = Reflect.apply(realHook(keyNamed('kCreateEvent')), this.#port, [data, type]);
    if (type !== 'message') return event;
    Object.defineProperty(event, 'ports', { value: this.#arriving ?? [] });
    this.#arriving = undefined;
    return event;
  }
}

/** Lets a class stand for Node's `MessagePort`, so that `instanceof` holds and it has all the methods for listeners. */
export function inheritFromRealPort(virtual: new () => object): void {
  Object.setPrototypeOf(virtual, RealPort);
  Object.setPrototypeOf(virtual.prototype, RealPort.prototype);
  // On a real port, these are refused during a search.
  defineMethods(virtual.prototype, { on, once, addListener });
}

function defineMethods(object: object, methods: object): void {
  for (const [name, value] of Object.entries(methods)) {
    Object.defineProperty(object, name, { value, writable: true, configurable: true });
  }
}
