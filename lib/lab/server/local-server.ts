// An HTTP server for the person at this machine, and nobody else. It listens on the loopback address alone. Every path
// starts with a random token, which keeps other users of the machine out. The Host and Origin headers are checked, which
// keeps web pages out, also those whose name has been made to resolve to this machine.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { InputError, toErrorData } from '../../errors.js';

const ADDRESS = '127.0.0.1';
const TOKEN_BYTES = 16;
const MOST_BODY_BYTES = 2 ** 20;
/** How long the last replies have to reach a tab once the server closes. */
const LINGER_MS = 1000;

const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

/** Answers a request. `body` is a POST's JSON. What it returns is sent as JSON, unless it has begun a reply itself. */
export type Route = (body: unknown, response: ServerResponse) => unknown;
/** By method and path after the token, as in `POST step`. */
export type Routes = ReadonlyMap<string, Route>;

/** A request that is turned down. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function send(response: ServerResponse, type: string, text: string, status = 200): void {
  response.writeHead(status, { 'content-type': `${type}; charset=utf-8` }).end(text);
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of request) {
    length += chunk.length;
    if (length <= MOST_BODY_BYTES) chunks.push(chunk);
  }
  if (length > MOST_BODY_BYTES) throw new Refusal(413, 'the request is too long');
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw new Refusal(400, 'the request is not JSON');
  }
}

function cannotListen(port: number, error: unknown): InputError {
  const { code, message } = toErrorData(error);
  const cause = code === 'EADDRINUSE' ? 'it is in use' : code === 'EACCES' ? 'permission is denied' : message;
  return new InputError('ERR_PORT', `cannot serve on port ${port}: ${cause}. Without --port, any free one is taken`);
}

export class LocalServer {
  readonly #token = randomBytes(TOKEN_BYTES).toString('hex');
  readonly #routes: Routes;
  readonly #server: Server = createServer((request, response) => void this.#answer(request, response));
  #port = 0;

  constructor(routes: Routes) {
    this.#routes = routes;
  }

  /** The page's address. Whoever has it can use the server. */
  get url(): string {
    return `http://${ADDRESS}:${this.#port}/${this.#token}/`;
  }

  /** Port 0 is any free one. */
  async listen(port: number): Promise<void> {
    try {
      await once(this.#server.listen(port, ADDRESS), 'listening');
    } catch (error) {
      throw cannotListen(port, error);
    }
    this.#port = (this.#server.address() as AddressInfo).port;
  }

  async close(): Promise<void> {
    const timer = setTimeout(() => this.#server.closeAllConnections(), LINGER_MS);
    await new Promise((resolve) => this.#server.close(resolve));
    clearTimeout(timer);
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    try {
      const path = this.#admit(request);
      // The page's requests are relative, so its own address must end in a slash.
      if (path === undefined) return void response.writeHead(308, { location: `/${this.#token}/` }).end();
      const route = this.#routes.get(`${request.method} ${path}`);
      if (route === undefined) throw new Refusal(404, 'there is no such page');
      const reply = await route(request.method === 'POST' ? await readJson(request) : undefined, response);
      if (!response.headersSent) send(response, 'application/json', JSON.stringify(reply));
    } catch (error) {
      if (response.headersSent) response.destroy();
      else send(response, 'text/plain', toErrorData(error).message, error instanceof Refusal ? error.status : 500);
    }
  }

  /** Gives the path after the token and its slash. */
  #admit({ headers: { host, origin }, url = '' }: IncomingMessage): string | undefined {
    const hosts = [ADDRESS, 'localhost'].map((name) => new URL(`http://${name}:${this.#port}`).host);
    if (host === undefined || !hosts.includes(host)) throw new Refusal(403, `this server answers only as ${hosts[0]}`);
    if (origin !== undefined && origin !== `http://${host}`)
      throw new Refusal(403, 'other pages may not use this server');
    const [, token = '', path] = /^\/([^/?]*)(?:\/([^?]*))?/.exec(url) ?? [];
    const [given, wanted] = [Buffer.from(token), Buffer.from(this.#token)];
    if (given.length !== wanted.length || !timingSafeEqual(given, wanted)) {
      throw new Refusal(403, 'open the whole address that chestlock printed: it is a new one each time');
    }
    return path;
  }
}
