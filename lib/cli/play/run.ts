import type { PlayerOptions, SimulateOptions } from '../../game/index.js';
import { LIMITS, makeRobots, settingsFor, simulateWatched } from '../../game/internal.js';
import { freshSeed } from '../../random.js';
import { renderStandings } from '../../report/internal.js';
import { chooseWorld } from '../choose-world.js';
import { checkPort } from '../flags.js';
import { untilInterrupted } from '../interrupt.js';
import { EXIT, outputWidth, printJson, printLines } from '../output.js';
import { writeReportFiles } from '../report-files.js';
import type { WorldFlags } from '../world-flags.js';
import { checkProfileFlags, type ProfileFlags, profileLines, trimEvents } from './profile.js';
import { showProgress } from './progress.js';
import { askForPlayers } from './set-up.js';

/** The flags that are options of `simulate` as they stand. */
type PassedOn = Omit<SimulateOptions, 'players' | 'world' | 'rules'>;

export interface PlayFlags extends WorldFlags, ProfileFlags, PassedOn {
  readonly robots?: number;
  readonly strategy?: string;
  readonly human?: unknown;
  readonly player?: unknown;
  readonly json?: boolean;
  readonly watch?: boolean;
  readonly port?: number;
}

/** Runs `chestlock play`. `named` are the players of `--human` and `--player`. */
export async function play(named: readonly PlayerOptions[], flags: PlayFlags): Promise<void> {
  const {
    robots,
    strategy = 'random',
    json,
    seed = freshSeed(),
    trace: _trace,
    report: _report,
    events,
    watch,
    port,
    ...rest
  } = flags;
  const { world: path, places, exits, strict: _strict, human: _human, player: _player, ...passedOn } = rest;
  checkPort(port, watch, '--watch');
  const profile = checkProfileFlags(flags);
  const world = await chooseWorld(flags, seed);
  const isBundled = path === undefined && places === undefined && exits === undefined;
  const output = json ? process.stderr : process.stdout;
  const options = { ...passedOn, seed, output, profile, ...(!isBundled && { world }) };

  const residents = world.people?.map(({ name }) => name) ?? [];
  let players = [...named, ...makeRobots(robots ?? 0, strategy, [...residents, ...named.map(({ name }) => name)])];
  if (named.length === 0 && robots === undefined) {
    // A bad flag should be reported before the questions, not after them.
    settingsFor({ ...options, players: makeRobots(1, strategy, []) }, world, LIMITS.threads);
    const answers = await askForPlayers({ input: process.stdin, output }, residents);
    players = answers.map((player) => (player.strategy === 'human' ? player : { ...player, strategy }));
  }

  await untilInterrupted(async (signal) => {
    const game = { ...options, players, signal };
    const result = await (watch
      ? (await import('./watch.js')).playOnPage(game, world, port)
      : simulateWatched(game, showProgress));
    const hasTalked =
      result.settings.narrate || result.cancelled || players.some((player) => player.strategy === 'human');
    if (json) printJson(events ? result : trimEvents(result));
    else printLines([...(hasTalked ? [''] : []), ...renderStandings(result, outputWidth()), ...profileLines(result)]);
    if (!result.audit.ok || result.standings.some(({ status }) => status === 'failed')) process.exitCode ??= EXIT.fault;
    await writeReportFiles(result, flags);
  });
}
