// Carries the messages of virtual ports between workers. Ports can change hands with messages queued, so every worker
// gets a copy of each, on a real `BroadcastChannel` that is read without the event loop.
import workerThreads from 'node:worker_threads';
import { type MemoryMap, type Message, withoutAgent } from '../../runtime/internal.js';
import { type Execution, Run } from '../execution/execution.js';

const { BroadcastChannel, receiveMessageOnPort } = workerThreads;

/** Messages by `keyOf`. */
export type Messages = ReadonlyMap<number, Message>;

export interface MadeBuffer {
  readonly address: number;
  readonly buffer: SharedArrayBuffer;
}

interface Broadcast {
  readonly schedule: number;
  readonly key: number;
  readonly message: Message;
  /** What the sender has made since its last message. Any of it may be in this one. */
  readonly made: readonly MadeBuffer[];
}

const keyOf = (port: number, index: number): number => port * 2 ** 32 + index;

export class Mail {
  /** Those of the current schedule that this thread has seen. */
  readonly messages = new Map<number, Message>();
  readonly #execution: Execution;
  readonly #memory: MemoryMap;
  readonly #fromSetup: Messages;
  readonly #channel: InstanceType<typeof BroadcastChannel> | undefined;
  /** What the real event loop has delivered, before this worker began to block for its turn. */
  readonly #early: Broadcast[] = [];
  #broadcastsSeen = 0;

  /** Without a channel's name, messages stay in this thread. */
  constructor(execution: Execution, memory: MemoryMap, fromSetup: Messages = new Map(), channelName?: string) {
    this.#execution = execution;
    this.#memory = memory;
    this.#fromSetup = fromSetup;
    this.#channel = channelName === undefined ? undefined : new BroadcastChannel(channelName);
    if (this.#channel) this.#channel.onmessage = (event) => this.#early.push((event as unknown as MessageEvent).data);
  }

  store(port: number, index: number, message: Message, made: readonly MadeBuffer[]): void {
    const key = keyOf(port, index);
    this.messages.set(key, message);
    const channel = this.#channel;
    if (!channel) return;
    const execution = this.#execution;
    const broadcast: Broadcast = { schedule: execution.read(Run.begun), key, message, made };
    withoutAgent(() => channel.postMessage(broadcast));
    execution.run[Run.broadcasts] = execution.read(Run.broadcasts) + 1;
  }

  fetch(port: number, index: number): Message {
    const key = keyOf(port, index);
    return this.messages.get(key) ?? (structuredClone(this.#fromSetup.get(key)) as Message);
  }

  /** Takes in what the others have sent. Call it on getting the turn. */
  collect(): void {
    const broadcasts = this.#execution.read(Run.broadcasts);
    if (broadcasts === this.#broadcastsSeen || !this.#channel) return;
    this.#broadcastsSeen = broadcasts;
    for (;;) {
      const broadcast: Broadcast | undefined =
        this.#early.shift() ?? receiveMessageOnPort(this.#channel as never)?.message;
      if (!broadcast) return;
      if (broadcast.schedule !== this.#execution.read(Run.begun)) continue;
      this.messages.set(broadcast.key, broadcast.message);
      for (const { buffer, address } of broadcast.made) this.#memory.place(buffer, address);
    }
  }

  /** As `collect`, for a thread that will read none of it. */
  discard(): void {
    this.collect();
    this.messages.clear();
    this.#memory.forgetPlaced();
  }

  close(): void {
    this.#channel?.close();
  }
}
