import type { PlayerOptions } from './options.js';

/** `count` robots, called Robot1, Robot2 and so on, passing over the names that are taken. */
export function makeRobots(count: number, strategy: string, taken: readonly string[]): PlayerOptions[] {
  const names = new Set(taken);
  const robots: PlayerOptions[] = [];
  for (let number = 1; robots.length < count; number++) {
    if (!names.has(`Robot${number}`)) robots.push({ name: `Robot${number}`, strategy });
  }
  return robots;
}
