import { freshSeed } from '../random.js';
import { renderStandings } from '../report/standings.js';
import { makeRobots } from '../scheduler/make-robots.js';
import type { PlayerOptions, SimulateOptions } from '../scheduler/options.js';
import { settingsFor } from '../scheduler/settings.js';
import { simulateWatched } from '../scheduler/simulate.js';
import { LIMITS } from '../world/limits.js';
import { untilInterrupted } from './interrupt.js';
import { EXIT, outputWidth, printJson, printLines } from './output.js';
import { checkProfileFlags, type ProfileFlags, profileLines, trimEvents, writeProfileFiles } from './play-profile.js';
import { showProgress } from './play-progress.js';
import { askForPlayers } from './set-up.js';
import { chooseWorld, type WorldFlags } from './world-flags.js';

/** The flags that are options of `simulate` as they stand. */
type PassedOn = Omit<SimulateOptions, 'players' | 'world' | 'rules'>;

export interface PlayFlags extends WorldFlags, ProfileFlags, PassedOn {
  readonly robots?: number;
  readonly strategy?: string;
  readonly human?: unknown;
  readonly player?: unknown;
  readonly json?: boolean;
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
    ...rest
  } = flags;
  const { world: path, places, exits, strict: _strict, human: _human, player: _player, ...passedOn } = rest;
  const profile = checkProfileFlags(flags);
  const world = await chooseWorld(flags, seed);
  const isBundled = path === undefined && places === undefined && exits === undefined;
  const output = json ? process.stderr : process.stdout;
  const options = { ...passedOn, seed, output, profile, ...(!isBundled && { world }) };

  const residents = world.people?.map(({ name }) => name) ?? [];
  let players = [...named, ...makeRobots(robots ?? 0, strategy, [...residents, ...named.map(({ name }) => name)])];
  if (named.length === 0 && robots === undefined) {
    // A bad flag should be heard of before the questions, not after them.
    settingsFor({ ...options, players: makeRobots(1, strategy, []) }, world, LIMITS.threads);
    const answers = await askForPlayers({ input: process.stdin, output }, residents);
    players = answers.map((player) => (player.strategy === 'human' ? player : { ...player, strategy }));
  }

  await untilInterrupted(async (signal) => {
    const result = await simulateWatched({ ...options, players, signal }, showProgress);
    const hasTalked =
      result.settings.narrate || result.cancelled || players.some((player) => player.strategy === 'human');
    if (json) printJson(events ? result : trimEvents(result));
    else printLines([...(hasTalked ? [''] : []), ...renderStandings(result, outputWidth()), ...profileLines(result)]);
    if (!result.audit.ok || result.standings.some(({ status }) => status === 'failed')) process.exitCode ??= EXIT.fault;
    await writeProfileFiles(result, flags);
  });
}
