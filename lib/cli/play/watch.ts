// `play --watch`.
import { once } from 'node:events';
import { InputError } from '../../errors.js';
import type { GameResult, SimulateOptions, WorldDefinition } from '../../game/index.js';
import { ask, LIMITS, settingsFor, simulateWatched } from '../../game/internal.js';
import { WatchServer } from '../../lab/internal.js';
import { showProgress } from './progress.js';

/** A game of up to this many moves for each player would be over before the page's first picture, unless it is paced. */
const MOST_PACED_MOVES = 1000;
const PACE = { holdMs: 600, thinkMs: 400 };

/** Somebody at a terminal needs time to open the page. A script is not kept waiting. */
async function waitForViewer(server: WatchServer, signal: AbortSignal): Promise<void> {
  if (!process.stdin.isTTY || !process.stderr.isTTY || signal.aborted) return;
  const waiting = new AbortController();
  const question = 'The game starts when you open that page, or press Enter. ';
  const asking = ask({ input: process.stdin, output: process.stderr }, question, { signal: waiting.signal });
  await Promise.race([server.opened, asking, once(signal, 'abort')]);
  waiting.abort();
  await asking;
}

/** Plays a game, and serves a page that shows it for as long as it lasts. */
export async function playOnPage(
  asked: SimulateOptions & { readonly signal: AbortSignal },
  world: WorldDefinition,
  port = 0,
): Promise<GameResult> {
  // A bad option should be reported before anybody opens the page.
  const { moves } = settingsFor(asked, world, LIMITS.threads);
  if (asked.clock === 'virtual') {
    throw new InputError(
      'ERR_INVALID_OPTION',
      '--watch needs the real clock. For a game on the virtual one, use --report',
    );
  }
  const options = moves <= MOST_PACED_MOVES ? { ...PACE, ...asked } : asked;
  const server = new WatchServer();
  await server.listen(port);
  try {
    process.stderr.write(`Watch the game at ${server.url}\n`);
    await waitForViewer(server, asked.signal);
    return await simulateWatched(options, (game, settings) => {
      const stops = [showProgress(game, settings), server.show(game, settings, world)];
      return () => {
        for (const stop of stops) stop();
      };
    });
  } finally {
    await server.close();
  }
}
