// Replay strings. Each is a version, an underscore, and then base64url of unsigned LEB128 numbers, the last of which is a
// checksum of the others.
//
//   v1  the first seven fields of `HEADER`; then, for each run of equal choices, its length times 96 plus the choice
//   v2  all of `HEADER`; the number of racy ranges, and the bounds of each; then each run's length and choice
//
// Version 1 knew no event loops, and no plain accesses but those through `tracked()`. A schedule that has neither is still
// written in it.
import { describeValue, InputError } from '../../errors.js';
import { PORTS } from '../execution/addresses.js';
import type { ByteRange } from '../execution/byte-ranges.js';
import { type Execution, PlainSteps, Run } from '../execution/execution.js';
import { Field, mix, Op } from '../execution/trace.js';
import { runsOf, type Schedule, scheduleOf } from './schedule.js';

/** The most that a search accepts, and so the most that a replay string can ask for. */
export const MAX_STEPS = 1_000_000;
export const MAX_SPINS = 1_000_000;

/** A schedule, the settings that it ran under, and enough about its steps to tell whether they have happened again. */
export interface Replay extends Schedule {
  readonly maxSteps: number;
  readonly maxSpins: number;
  readonly plainSteps: PlainSteps;
  readonly allowRaces: boolean;
  readonly racy: readonly ByteRange[];
  readonly threads: number;
  readonly steps: number;
  readonly digest: number;
}

const V1_HEADER = ['threads', 'maxSteps', 'maxSpins', 'unroll', 'lockstep', 'steps', 'digest'] as const;
const HEADER = [...V1_HEADER, 'spins', 'plainSteps', 'allowRaces'] as const;
const V1_CHOICES = 96;
const CHECKSUMS = 2 ** 14;
const DIGESTS = 2 ** 28;
const DIGIT = 128;

/** Values are left out, since real thread ids and the like differ from process to process. */
const SHAPE = [Field.thread, Field.move, Field.op, Field.address];

/** The replay of the schedule that was run last. */
export function replayOf(execution: Execution): Replay {
  const { threads, trace, settings, racy } = execution;
  const { maxSteps, maxSpins, allowRaces } = settings;
  const plainSteps = fitsVersion1(execution) ? PlainSteps.tracked : settings.plainSteps;
  const shape = { threads, steps: trace.length, digest: digestOf(execution) };
  return { ...scheduleOf(execution), maxSteps, maxSpins, plainSteps, allowRaces, racy: racy.list(), ...shape };
}

function fitsVersion1(execution: Execution): boolean {
  const { trace, log, settings } = execution;
  const isNew = (op: number): boolean => op === Op.read || op === Op.write || op > Op.kill;
  if (log.length > 0 || execution.read(Run.spins) !== settings.maxSpins) return false;
  return trace.choices().every((_, step) => !isNew(trace.get(step, Field.op)));
}

/** Whether the schedule that was run last began with the very steps of `replay`. */
export function hasRepeated(execution: Execution, { steps, digest }: Replay): boolean {
  return execution.trace.length >= steps && digestOf(execution, steps) === digest;
}

function digestOf({ trace }: Execution, steps?: number): number {
  return (trace.digest(SHAPE, steps) >>> 0) % DIGESTS;
}

/** A replay that was read from a v1 string gives that string again. */
export function encodeReplay(replay: Replay): string {
  const isV1 = replay.plainSteps === PlainSteps.tracked;
  const runs = runsOf(replay.choices).map((run) => [run.length, run[0] as number] as const);
  const numbers = [
    ...(isV1 ? V1_HEADER : HEADER).map((field) => Number(replay[field])),
    ...(isV1
      ? runs.map(([length, choice]) => length * V1_CHOICES + choice)
      : [replay.racy.length, ...replay.racy.flat(), ...runs.flat()]),
  ];
  const bytes: number[] = [];
  for (let number of [...numbers, checksum(numbers, isV1)]) {
    for (; number >= DIGIT; number = Math.floor(number / DIGIT)) bytes.push(DIGIT + (number % DIGIT));
    bytes.push(number);
  }
  return `${isV1 ? 'v1' : 'v2'}_${Buffer.from(bytes).toString('base64url')}`;
}

export function decodeReplay(text: unknown): Replay {
  const invalid = (cause: string): InputError =>
    new InputError('ERR_INVALID_REPLAY', `bad replay string ${describeValue(text)}: ${cause}`);
  const [whole, version, body] = /^(v\d+)_([\w-]+)$/.exec(typeof text === 'string' ? text.trim() : '') ?? [];
  if (body === undefined) throw invalid('it must be the text that a failure gave, which starts with v1_ or v2_');
  if (version !== 'v1' && version !== 'v2')
    throw invalid(`it is of format ${version}, and this chestlock reads v1 and v2`);

  const numbers = readNumbers(Buffer.from(body, 'base64url'));
  const replay = numbers.pop() === checksum(numbers, version === 'v1') ? parse(numbers, version === 'v1') : undefined;
  if (!replay || encodeReplay(replay) !== whole) throw invalid('it is cut short or damaged');
  return replay;
}

function parse(numbers: number[], isV1: boolean): Replay | undefined {
  const fields = isV1 ? V1_HEADER : HEADER;
  if (numbers.length < fields.length) return undefined;
  const header = Object.fromEntries(fields.map((field) => [field, numbers.shift()]));
  const {
    maxSpins,
    spins = maxSpins,
    plainSteps = PlainSteps.tracked,
    lockstep,
    allowRaces,
    ...rest
  } = header as Record<(typeof HEADER)[number], number>;
  const racy = isV1 ? [] : pairsOf(numbers.splice(0, 2 * (numbers.shift() ?? 0)));
  const runs = isV1
    ? numbers.map((run) => [Math.floor(run / V1_CHOICES), run % V1_CHOICES] as const)
    : pairsOf(numbers);
  const length = runs.reduce((sum, [count]) => sum + count, 0);
  const isInRange = length <= rest.maxSteps + 1 && rest.maxSteps <= MAX_STEPS && Math.max(maxSpins, spins) <= MAX_SPINS;
  if (!isInRange || plainSteps > PlainSteps.tracked || racy.flat().some((bound) => bound > PORTS)) return undefined;
  const choices = runs.flatMap(([count, choice]) => new Array<number>(count).fill(choice));
  return {
    ...rest,
    maxSpins,
    spins,
    plainSteps,
    lockstep: lockstep === 1,
    allowRaces: allowRaces === 1,
    racy,
    choices,
  };
}

function pairsOf(numbers: readonly number[]): (readonly [number, number])[] {
  return Array.from({ length: numbers.length >> 1 }, (_, at) => [
    numbers[2 * at] as number,
    numbers[2 * at + 1] as number,
  ]);
}

function readNumbers(bytes: Uint8Array): number[] {
  const numbers: number[] = [];
  let number = 0;
  let scale = 1;
  for (const byte of bytes) {
    number += (byte % DIGIT) * scale;
    scale *= DIGIT;
    if (byte >= DIGIT) continue;
    numbers.push(number);
    number = 0;
    scale = 1;
  }
  return numbers;
}

function checksum(numbers: readonly number[], isV1: boolean): number {
  return (numbers.reduce((hash, number) => mix(hash, number), isV1 ? 0 : 2) >>> 0) % CHECKSUMS;
}
