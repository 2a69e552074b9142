// The game's public names, which lib/index.ts exports.
export type { SkippedLine } from './languages/trading/script-line.js';
export { World, type WorldHandle, type WorldOptions } from './languages/trading/world.js';
export type { ClockName, Timing } from './players/game-time.js';
export type { StrategyName } from './players/strategies/built-in.js';
export {
  type Chest,
  defineStrategy,
  type PlayerSetup,
  type Strategy,
  type Terminal,
  type Turn,
} from './players/strategy.js';
export type { PlayerOptions, Schedule, ScheduleName, Settings, SimulateOptions } from './scheduler/options.js';
export { createPool, type Pool, type PoolOptions } from './scheduler/pool/pool.js';
export type { GameResult, Standing } from './scheduler/result.js';
export { type AdventureOptions, type AdventureResult, runAdventure } from './scheduler/run-adventure.js';
export { runScript, type ScriptResult } from './scheduler/run-script.js';
export { simulate } from './scheduler/simulate.js';
export type { ScriptOptions } from './scheduler/trade-options.js';
export type { SweepGame, SweepSeat } from './sweep/game.js';
export { mergeSweeps } from './sweep/merge.js';
export type { MergeSweepsOptions, SweepFormat, SweepOptions } from './sweep/options.js';
export type { CellSummary, StrategySummary, SweepSummary } from './sweep/summary.js';
export { sweep } from './sweep/sweep.js';
export type { Audit } from './world/audit.js';
export type { CommandOutcome } from './world/commands.js';
export type { Shop } from './world/dealings.js';
export type {
  ExitDefinition,
  ItemDefinition,
  PersonDefinition,
  PlaceDefinition,
  PuzzleDefinition,
  WorldDefinition,
} from './world/definition/definition.js';
export type { DealOutcome, ItemOutcome } from './world/hunt-rules.js';
export type { LockMode } from './world/memory/locks.js';
export type { Outcome, Refusal } from './world/memory/refusal.js';
export {
  type Command,
  type CommandRule,
  type Deal,
  defineRules,
  type ItemKind,
  type PersonKind,
  type PlaceKind,
  type Pricing,
  type Recipe,
  type RuleHolder,
  type RuleItem,
  type RulePerson,
  type RulePlace,
  type Rules,
} from './world/rules/rules.js';
export type { PersonSnapshot, PlaceSnapshot, PuzzleSnapshot, WorldSnapshot } from './world/snapshot.js';
export type { Exit, Item, Place } from './world/views.js';
export { type GenerateWorldOptions, generateWorld } from './world-files/generate/generate-world.js';
export { type LoadedWorld, type LoadWorldOptions, loadWorld, type WorldWarning } from './world-files/load-world.js';
