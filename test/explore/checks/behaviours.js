import { afterAll } from 'vitest';
import { reusableExplorer } from './reusable-explorer.js';

export const BEHAVIOURS = new URL('../fixtures/behaviours.js', import.meta.url);

/** Gives a test file a function that explores a case of the behaviours fixture by name, on workers that they share. */
export function behaviourExplorer() {
  const { explore, close } = reusableExplorer(BEHAVIOURS);
  afterAll(close);
  return (data, options) => explore({ maxSchedules: 600, ...options, data });
}
