// Server-sent events, for every open tab.
import type { ServerResponse } from 'node:http';

/** A tab that has left this much unread is cut off. It connects again by itself, and is told the present. */
const MOST_UNREAD_BYTES = 2 ** 23;
const RECONNECT_MS = 1000;

export type Send<Events> = <Name extends keyof Events & string>(name: Name, data: Events[Name]) => void;

function eventText(name: string, data: unknown): string {
  return `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`;
}

export class EventStreams<Events> {
  readonly #tabs = new Set<ServerResponse>();

  /** Makes a response a stream, and gives the way to send to that tab alone. */
  add(response: ServerResponse): Send<Events> {
    response.writeHead(200, { 'content-type': 'text/event-stream', connection: 'close' });
    response.write(`retry: ${RECONNECT_MS}\n\n`);
    this.#tabs.add(response);
    response.on('close', () => this.#tabs.delete(response));
    return (name, data) => response.write(eventText(name, data));
  }

  readonly send: Send<Events> = (name, data) => {
    if (this.#tabs.size === 0) return;
    const text = eventText(name, data);
    for (const tab of this.#tabs) {
      if (tab.writableLength > MOST_UNREAD_BYTES) tab.destroy();
      else tab.write(text);
    }
  };

  end(): void {
    for (const tab of this.#tabs) tab.end();
    this.#tabs.clear();
  }
}
