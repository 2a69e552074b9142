// The server of `play --watch`. The main thread samples the game's shared memory, so players do nothing for it.
import type { ServerResponse } from 'node:http';
import type { Settings, WorldDefinition } from '../../game/index.js';
import { GameGlancer, isHuman, type RunningGame } from '../../game/internal.js';
import { layOutMap } from '../../report/internal.js';
import { counted } from '../../text/index.js';
import { clock } from '../../threads/index.js';
import type { Frame, GameOutline, WatchEvents } from '../protocol.js';
import { EventStreams } from './event-streams.js';
import { GameSampler, MOST_PLAYERS, WINDOW_MS } from './game-sampler.js';
import { LocalServer, type Route } from './local-server.js';
import { pageRoute } from './page-route.js';

/** A game with no pauses needs the cores, and its holds are too short to follow. So it is looked at less often. */
const PACES = { paced: { sampleMs: 20, samplesAFrame: 5 }, free: { sampleMs: 50, samplesAFrame: 10 } };

function outline({ places }: WorldDefinition, settings: Settings, isPaced: boolean, sampleMs: number): GameOutline {
  const { players, moves, lock, schedule, seed, holdMs, thinkMs } = settings;
  const facts = [
    `${counted(players.length, 'player')}, ${counted(moves, 'move')} each`,
    `Lock: ${lock.split('/').at(-1)}`,
    `Schedule: ${schedule}`,
    `Hold: ${holdMs} ms`,
    `Think: ${thinkMs} ms`,
    `Seed: ${seed}`,
  ];
  return {
    summary: `${facts.join('. ')}.`,
    map: layOutMap(places),
    placeCount: places.length,
    playerCount: players.length,
    players: players.slice(0, MOST_PLAYERS).map(({ name }) => name),
    sampleMs,
    windowMs: WINDOW_MS,
    isPaced,
  };
}

export class WatchServer {
  /** Resolves when a tab first connects. */
  readonly opened: Promise<void>;
  readonly #events = new EventStreams<WatchEvents>();
  readonly #server: LocalServer;
  #onOpen = (): void => {};
  #game: { readonly outline: GameOutline; present(): Frame } | undefined;

  constructor() {
    this.opened = new Promise((resolve) => {
      this.#onOpen = resolve;
    });
    this.#server = new LocalServer(
      new Map<string, Route>([
        ['GET ', pageRoute({ mode: 'watch' })],
        ['GET events', (_, response) => this.#welcome(response)],
      ]),
    );
  }

  get url(): string {
    return this.#server.url;
  }

  listen(port: number): Promise<void> {
    return this.#server.listen(port);
  }

  /** Shows a game, until the returned function is called. That must be before the game's memory is given back. */
  show(game: RunningGame, settings: Settings, world: WorldDefinition): () => void {
    const isPaced = settings.holdMs + settings.thinkMs > 0 || settings.players.some(isHuman);
    const { sampleMs, samplesAFrame } = PACES[isPaced ? 'paced' : 'free'];
    const sampler = new GameSampler(
      new GameGlancer(game),
      settings.players.map(({ name }) => name),
    );
    const shown = { outline: outline(world, settings, isPaced, sampleMs), present: () => sampler.wholeFrame(false) };
    this.#game = shown;
    this.#events.send('outline', shown.outline);
    this.#events.send('frame', shown.present());

    const sample = (): void => sampler.sample(game.board.startMs === 0 ? 0 : clock() - game.board.startMs);
    let samples = 0;
    const timer = setInterval(() => {
      sample();
      if (++samples % samplesAFrame === 0) this.#events.send('frame', sampler.nextFrame(false));
    }, sampleMs);
    return () => {
      clearInterval(timer);
      sample();
      this.#events.send('frame', sampler.nextFrame(true));
      const last = sampler.wholeFrame(true);
      this.#game = { ...shown, present: () => last };
    };
  }

  async close(): Promise<void> {
    this.#events.end();
    await this.#server.close();
  }

  #welcome(response: ServerResponse): void {
    const send = this.#events.add(response);
    this.#onOpen();
    if (this.#game === undefined) return;
    send('outline', this.#game.outline);
    send('frame', this.#game.present());
  }
}
