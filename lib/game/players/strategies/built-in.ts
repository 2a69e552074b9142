import { invalidModule, loadDefaultExport } from '../../../threads/index.js';
import { ADVENTURER } from '../group-task.js';
import type { Strategy } from '../strategy.js';
import { adventurer } from './adventurer.js';
import { greedy } from './greedy.js';
import { human } from './human.js';
import { RAMBLER, rambler } from './rambler.js';
import { random } from './random.js';
import { trader } from './trader.js';

const BUILT_IN = { random, greedy, trader, human };
/** With those of the adventure. */
const ALL = { ...BUILT_IN, [ADVENTURER]: adventurer, [RAMBLER]: rambler };

/** The name of a built-in strategy. */
export type StrategyName = keyof typeof BUILT_IN;

export const STRATEGY_NAMES = Object.keys(BUILT_IN) as readonly StrategyName[];

export function builtInStrategy(name: string): Strategy<unknown> | undefined {
  return Object.hasOwn(ALL, name) ? (ALL[name as keyof typeof ALL] as Strategy<unknown>) : undefined;
}

/** Imports a strategy module, and checks its shape. */
export async function loadStrategy(href: string): Promise<Strategy<unknown>> {
  const strategy = (await loadDefaultExport('strategy', href)) as Strategy<unknown> | null;
  if (typeof strategy?.move !== 'function') {
    throw invalidModule('strategy', href, 'its default export must be an object with a move(turn) function');
  }
  if (strategy.setup !== undefined && typeof strategy.setup !== 'function') {
    throw invalidModule('strategy', href, 'its setup must be a function');
  }
  return strategy;
}
