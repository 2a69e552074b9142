// What one thread's object for a virtual port does: sending, receiving and closing, as Node's `MessagePort` does them.
import { NOBODY } from '../wait-queues.js';
import type { EventLoop } from './event-loop.js';
import { type PortTable, PortWord, peerOf } from './port-table.js';
import type { Task } from './task.js';

/** A message on its way. */
export interface Message {
  readonly value: unknown;
  /** The objects in `value` that stand for transferred ports, and those ports' numbers. */
  readonly standIns: readonly object[];
  readonly ports: readonly number[];
  /** What `PortHost.step` gave when it was sent. */
  readonly stamp: number;
}

export type PortOperation = 'post' | 'receive' | 'close';

/** What ports need from the thread that uses them. */
export interface PortHost {
  readonly thread: number;
  readonly loop: EventLoop;
  readonly portTable: PortTable;
  /** False once the thread's part in the schedule is over. Its ports then do nothing. */
  readonly isActive: boolean;
  /** Whether this schedule is run to find out which thread uses which port. */
  readonly learnsUsers: boolean;
  /** Called just before an operation, so other threads may run first. It returns a stamp for the operation. */
  step(operation: PortOperation, port: number, sent?: unknown): number;
  /** Keeps the message with this index for a port, where any thread can find it. */
  store(port: number, index: number, message: Message): void;
  /** The message with this index, which is being received. */
  fetch(port: number, index: number): Message;
  /** Closes a port in the table. A `carried` one was in a dropped message; a `delivering` one keeps its messages. */
  closePort(port: number, stamp: number, state?: 'carried' | 'delivering'): void;
  /** Called when the thread hears of the operation with this stamp. */
  follow(stamp: number): void;
  /** Called when a port gets its first `close` listener. Node may have emitted the event already, but here it waits. */
  listensForClose(): void;
  /** Called when another thread's event loop has gained a task. */
  wake(thread: number): void;
  /** Called when the thread uses a port that is another's. */
  trespass(port: number, owner: number): void;
  /** Told of an uncaught error or an unhandled rejection. */
  uncaught(thrown: unknown): void;
}

/** What the object that users hold does with events. */
export interface PortEvents {
  onMessage(message: Message): void;
  onClose(): void;
}

export class PortEnd {
  readonly host: PortHost;
  readonly port: number;
  /** Set once this object has been closed or transferred. */
  isDetached = false;
  readonly #events: PortEvents;
  readonly #table: PortTable;
  #messages: Task | undefined;
  #closing: Task | undefined;
  #isDelivering = false;
  #isTransferred = false;
  #hasEmittedClose = false;
  #hasCloseListener = false;
  /** How many messages had been sent as the last delivery began, and whether the channel had been closed. */
  #postedAtPoll = 0;
  #wasClosedAtPoll = false;

  constructor(host: PortHost, port: number, events: PortEvents) {
    this.host = host;
    this.port = port;
    this.#events = events;
    this.#table = host.portTable;
  }

  /** Whether it has yet to emit an event that was queued behind the last message that it delivered. */
  get isDraining(): boolean {
    if (this.#messages && this.#table.get(this.port, PortWord.taken) < this.#postedAtPoll) return true;
    return this.#wasClosedAtPoll && this.#closing?.isReady?.() === true;
  }

  /** `clone` is called even if the channel is closed, for it may throw or detach. */
  post(value: unknown, clone: () => Omit<Message, 'stamp'>): void {
    if (this.isDetached || !this.host.isActive) return;
    const peer = peerOf(this.port);
    this.#claim();
    const stamp = this.host.step('post', peer, value);
    const message = { ...clone(), stamp };
    if (this.#table.get(peer, PortWord.closed) === 1) {
      for (const carried of message.ports) this.host.closePort(carried, stamp, 'carried');
      return;
    }
    for (const carried of message.ports) this.#table.set(carried, PortWord.sentTo, peer);
    const index = this.#table.get(peer, PortWord.posted);
    this.host.store(peer, index, message);
    this.#table.set(peer, PortWord.posted, index + 1);
    if (this.#table.hasEvent(peer)) this.host.wake(this.#table.get(peer, PortWord.owner));
  }

  /** As `receiveMessageOnPort`. */
  receive(): Message | undefined {
    if (this.#isTransferred || !this.host.isActive) return undefined;
    this.#claim();
    this.host.step('receive', this.port);
    return this.#table.queued(this.port) > 0 ? this.#take() : undefined;
  }

  close(): void {
    if (this.isDetached || !this.host.isActive) return;
    this.#claim();
    const stamp = this.host.step('close', this.port);
    // A port that its own listener closes still hands over the messages that it has.
    if (!this.#isDelivering) this.#stop();
    this.#detach();
    this.host.closePort(this.port, stamp, this.#messages && 'delivering');
  }

  /** Lets go of the port, for whoever receives it. */
  transfer(): void {
    this.#claim();
    this.#stop();
    this.#detach();
    this.#isTransferred = true;
    this.#table.disown(this.port);
  }

  /** Whether messages become tasks, or stay queued. */
  setStarted(isStarted: boolean): void {
    if (this.isDetached || !this.host.isActive) return;
    this.#claim();
    this.#table.set(this.port, PortWord.started, Number(isStarted));
    this.#messages = this.#keep(this.#messages, isStarted, {
      kind: 'message',
      isReady: () => this.#table.queued(this.port) > 0,
      backlog: () =>
        this.#table.get(peerOf(this.port), PortWord.owner) === this.host.thread ? this.#table.queued(this.port) : 0,
      run: () => this.#deliver(),
    });
  }

  setRefed(isRefed: boolean): void {
    if (!this.host.isActive) return;
    const { refedPorts } = this.host.loop;
    if (isRefed && !this.isDetached) {
      this.#claim();
      refedPorts.add(this);
    } else if (!isRefed && refedPorts.delete(this) && !this.#hasCloseListener) this.#setHearsClose(false);
  }

  setHasCloseListener(hasListener: boolean): void {
    if (hasListener && this.host.isActive) this.host.listensForClose();
    this.#hasCloseListener = hasListener;
    this.#setHearsClose(hasListener);
  }

  /** Makes a task of the port's closing even if nobody listens, since the thread may end after it. */
  awaitClose(): void {
    if (!this.#closing) this.#setHearsClose(true);
  }

  #setHearsClose(hearsClose: boolean): void {
    if (this.#hasEmittedClose || !this.host.isActive) return;
    if (!this.#isTransferred) {
      this.#claim();
      this.#table.set(this.port, PortWord.hearsClose, Number(hearsClose));
    }
    this.#closing = this.#keep(this.#closing, hearsClose, {
      kind: 'close',
      isReady: () =>
        (this.isDetached && !this.#messages) ||
        (this.#table.get(this.port, PortWord.closed) === 1 && this.#table.queued(this.port) === 0),
      run: () => {
        this.#stop();
        this.#setHearsClose(false);
        this.isDetached = this.#hasEmittedClose = true;
        if (this.#table.get(this.port, PortWord.closed) === 1)
          this.host.follow(this.#table.get(this.port, PortWord.closedBy));
        this.#events.onClose();
      },
    });
    if (this.#closing) this.#closing.keepsAlive = this.isDetached;
  }

  #stop(): void {
    this.setStarted(false);
    this.setRefed(false);
    // A port that its own listener closed was left with this task.
    if (this.#messages) this.host.loop.remove(this.#messages);
    this.#messages = undefined;
  }

  /** A thread always hears the `close` event of a port that it has let go of itself. */
  #detach(): void {
    this.isDetached = true;
    if (this.#closing) this.#closing.keepsAlive = true;
  }

  /** Adds or removes a task. A port that only listens doesn't keep a schedule from ending. */
  #keep(
    task: Task | undefined,
    isWanted: boolean,
    parts: Pick<Task, 'kind' | 'isReady' | 'backlog' | 'run'>,
  ): Task | undefined {
    if (isWanted) return task ?? this.host.loop.add({ ...parts, stays: true, keepsAlive: false, port: this.port });
    if (task) this.host.loop.remove(task);
    return undefined;
  }

  #deliver(): void {
    (this.#messages as Task).id = this.host.loop.newId();
    // Read these now, in a step that the search knows to depend on the port, and not once the task has ended.
    this.#postedAtPoll = this.#table.get(this.port, PortWord.posted);
    this.#wasClosedAtPoll = this.#table.get(this.port, PortWord.closed) === 1;
    this.host.loop.polledPorts.add(this);
    this.#isDelivering = true;
    try {
      this.#events.onMessage(this.#take());
    } finally {
      this.#isDelivering = false;
    }
  }

  #take(): Message {
    const index = this.#table.get(this.port, PortWord.taken);
    this.#table.set(this.port, PortWord.taken, index + 1);
    const message = this.host.fetch(this.port, index);
    for (const carried of message.ports) this.#table.claim(carried, this.host.thread);
    return message;
  }

  #claim(): void {
    if (this.#table.get(this.port, PortWord.owner) === this.host.thread) return;
    const holder = this.#table.holderOf(this.port);
    if (holder !== NOBODY && holder !== this.host.thread) this.host.trespass(this.port, holder);
    this.#table.claim(this.port, this.host.thread, this.host.learnsUsers);
  }
}
