// chestlock: the game, its world and its threads. The locks alone are in chestlock/sync.

export type { SkippedLine } from './commands/script-line.js';
export { World, type WorldHandle, type WorldOptions } from './commands/world.js';
export { ChestlockError, type ErrorCode, type ErrorData, InputError, LockError, WorldFileError } from './errors.js';
export type { StrategyName } from './players/strategies.js';
export {
  type Chest,
  defineStrategy,
  type PlayerSetup,
  type Strategy,
  type Terminal,
  type Turn,
} from './players/strategy.js';
export type { Random } from './random.js';
export type { PlayerOptions, Schedule, ScheduleName, Settings, SimulateOptions } from './scheduler/options.js';
export type { GameResult, Standing } from './scheduler/result.js';
export { type AdventureOptions, type AdventureResult, runAdventure } from './scheduler/run-adventure.js';
export { runScript, type ScriptResult } from './scheduler/run-script.js';
export { simulate } from './scheduler/simulate.js';
export type { SweepGame, SweepSeat } from './scheduler/sweep/game.js';
export { mergeSweeps } from './scheduler/sweep/merge.js';
export type { MergeSweepsOptions, SweepFormat, SweepOptions } from './scheduler/sweep/options.js';
export type { CellSummary, StrategySummary, SweepSummary } from './scheduler/sweep/summary.js';
export { sweep } from './scheduler/sweep/sweep.js';
export type { ScriptOptions } from './scheduler/trade-options.js';
export { defineLock, type LockDefinition } from './sync/define-lock.js';
export type { LockProfile, Profile, ThreadProfile } from './sync/profile.js';
export { createPool, type Pool, type PoolOptions } from './threads/pool.js';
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
} from './world/definition.js';
export type { DealOutcome, ItemOutcome } from './world/hunter.js';
export type { LockMode } from './world/locks.js';
export type { Outcome, Refusal } from './world/refusal.js';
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
} from './world/rules.js';
export type { PersonSnapshot, PlaceSnapshot, PuzzleSnapshot, WorldSnapshot } from './world/snapshot.js';
export type { Exit, Item, Place } from './world/views.js';
export { type GenerateWorldOptions, generateWorld } from './world-files/generate-world.js';
export { type LoadedWorld, type LoadWorldOptions, loadWorld, type WorldWarning } from './world-files/load-world.js';
