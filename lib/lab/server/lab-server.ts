// The server of `chestlock lab` and `--step`. It keeps no run: each request has all its steps, so tabs are independent.
import { existsSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { toErrorData } from '../../errors.js';
import { isObject, shortPath } from '../../text/index.js';
import type {
  HintReply,
  HintRequest,
  Problem,
  SearchNews,
  Start,
  StepEvents,
  StepReply,
  SubjectEntry,
} from '../protocol.js';
import { EventStreams } from './event-streams.js';
import { findHint } from './hint.js';
import { LoadedSubject } from './loaded-subject.js';
import { LocalServer, Refusal, type Route } from './local-server.js';
import { pageRoute } from './page-route.js';
import { positionOf } from './position.js';
import type { RemoteStepper } from './remote-stepper.js';
import { search } from './search.js';
import { StepperPool } from './stepper-pool.js';
import type { Subject, Variant } from './subject.js';

/** Files are polled, which works on every file system and with every editor's way of saving. */
const POLL_MS = 200;
const MOST_ATTEMPTS = 3;

function readRequest(body: unknown): HintRequest {
  const {
    subject,
    variant = 0,
    steps = [],
    stops = [],
    entry,
  } = isObject(body) ? body : ({} as Record<string, unknown>);
  const isWhole = (value: unknown): boolean => Number.isInteger(value) && (value as number) >= 0;
  const isFit =
    typeof subject === 'string' &&
    isWhole(variant) &&
    Array.isArray(steps) &&
    [...steps, entry ?? ''].every((each) => typeof each === 'string') &&
    Array.isArray(stops) &&
    stops.every(isWhole);
  if (!isFit) throw new Refusal(400, 'a request has a subject, a variant and a list of steps');
  return { subject, variant, steps, stops, entry: entry ?? undefined } as HintRequest;
}

export class LabServer {
  readonly #subjects: ReadonlyMap<string, Subject>;
  readonly #loaded = new Map<string, LoadedSubject>();
  readonly #steppers = new StepperPool();
  readonly #events = new EventStreams<StepEvents>();
  readonly #closing = new AbortController();
  readonly #server: LocalServer;
  #poll: NodeJS.Timeout | undefined;
  #versions = 0;

  constructor(subjects: readonly Subject[], start?: Start) {
    this.#subjects = new Map(subjects.map((subject) => [subject.text.id, subject]));
    this.#server = new LocalServer(
      new Map<string, Route>([
        ['GET ', pageRoute({ mode: 'step', start })],
        ['GET subjects', () => subjects.map((subject) => this.#describe(subject))],
        ['GET events', (_, response) => this.#events.add(response)('versions', this.#currentVersions())],
        ['POST step', (body) => this.#step(body)],
        ['POST hint', (body) => this.#hint(body)],
        ['POST search', (body, response) => this.#search(body, response)],
        ['POST copy', (body) => this.#copy(body)],
      ]),
    );
  }

  get url(): string {
    return this.#server.url;
  }

  async listen(port: number): Promise<void> {
    await this.#server.listen(port);
    this.#poll = setInterval(() => {
      for (const id of this.#loaded.keys()) this.#load(id);
    }, POLL_MS);
  }

  async close(): Promise<void> {
    clearInterval(this.#poll);
    this.#closing.abort();
    this.#steppers.close();
    this.#events.end();
    await this.#server.close();
  }

  #describe({ text, file }: Subject): SubjectEntry {
    const ownFile = existsSync(file) ? shortPath(file) : undefined;
    return { ...text, ownFile, hasPassed: this.#loaded.get(text.id)?.hasPassed ?? false };
  }

  #currentVersions(): StepEvents['versions'] {
    return Object.fromEntries([...this.#loaded].map(([id, { revision }]) => [id, revision.version]));
  }

  /** A subject as its files are now. If they have changed, every tab is told. */
  #load(id: string): LoadedSubject {
    const subject = this.#subjects.get(id);
    if (subject === undefined || subject.text.runWith !== undefined) throw new Refusal(404, 'there is no such subject');
    const before = this.#loaded.get(id);
    if (before && !before.isStale) return before;
    const loaded = new LoadedSubject(subject, ++this.#versions);
    this.#loaded.set(id, loaded);
    if (before) {
      this.#steppers.drop(before.variants);
      this.#events.send('versions', this.#currentVersions());
    }
    return loaded;
  }

  /** Whatever is wrong with the user's code is a `problem`. */
  async #withStepper<Reply>(
    { subject, variant: index }: HintRequest,
    use: (stepper: RemoteStepper, variant: Variant, loaded: LoadedSubject) => Promise<Reply>,
  ): Promise<[LoadedSubject, Reply | { problem: Problem }]> {
    for (let attempt = 1; ; attempt++) {
      const loaded = this.#load(subject);
      if (loaded.fault !== undefined) return [loaded, { problem: await loaded.explain(loaded.fault) }];
      const variant = variantOf(loaded, index);
      try {
        return [loaded, await use(this.#steppers.get(variant, loaded.folder), variant, loaded)];
      } catch (error) {
        const { code } = toErrorData(error);
        // A save, or another tab's need of room, has taken the stepper away.
        if (code === 'ERR_CLOSED' && attempt < MOST_ATTEMPTS && !this.#closing.signal.aborted) continue;
        if (code !== 'ERR_INVALID_STEPS') this.#steppers.drop([variant]);
        return [loaded, { problem: await loaded.explain(error) }];
      }
    }
  }

  async #step(body: unknown): Promise<StepReply> {
    const request = readRequest(body);
    const { steps, entry } = request;
    const [{ revision }, reply] = await this.#withStepper(request, async (stepper, variant, loaded) => {
      const snapshot = await (entry === undefined ? stepper.call('at', steps) : stepper.call('advance', steps, entry));
      return { position: positionOf(snapshot, loaded, variant) };
    });
    return { revision, ...reply };
  }

  async #hint(body: unknown): Promise<HintReply> {
    const request = readRequest(body);
    const [, reply] = await this.#withStepper(request, async (stepper) => ({
      hint: await findHint(stepper, request.steps, request.stops),
    }));
    return reply;
  }

  /** The search lasts for as long as its tab waits for it. */
  async #search(body: unknown, response: ServerResponse): Promise<void> {
    const { subject, variant } = readRequest(body);
    const loaded = this.#load(subject);
    if (loaded.fault === undefined) variantOf(loaded, variant);
    const ended = new AbortController();
    const end = (): void => ended.abort();
    response.on('close', end);
    this.#closing.signal.addEventListener('abort', end, { signal: ended.signal });
    const tell = (news: SearchNews): void => void response.write(`${JSON.stringify(news)}\n`);
    response.writeHead(200, { 'content-type': 'application/x-ndjson' }).flushHeaders();
    const result = await search(loaded, variant, {
      signal: ended.signal,
      onProgress: (schedules) => tell({ schedules }),
    });
    if (ended.signal.aborted) return void response.destroy();
    // A lesson's fixed form passes whatever the learner has done.
    if (loaded.subject.exercise || variant === 0) loaded.hasPassed = result.verdict === 'passed';
    tell({ result });
    response.end();
  }

  #copy(body: unknown): object {
    const { subject } = this.#load(readRequest(body).subject);
    subject.copy?.();
    this.#load(subject.text.id);
    return {};
  }
}

function variantOf({ variants }: LoadedSubject, index: number): Variant {
  const variant = variants[index];
  if (variant === undefined) throw new Refusal(404, 'there is no such variant');
  return variant;
}
