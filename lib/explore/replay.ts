import { describeValue, InputError } from '../errors.js';
import { CHOICES } from './choice.js';
import type { Plan } from './searches/search.js';
import { Run, type Stage } from './stage.js';
import { Field, mix } from './trace.js';

/** The most that a search accepts, and so the most that a replay string can ask for. */
export const MAX_STEPS = 1_000_000;
export const MAX_SPINS = 1_000_000;

/** All that it takes to run a schedule again. */
export interface Schedule {
  readonly choices: readonly number[];
  /** Whether threads take strict turns after the choices. */
  readonly lockstep: boolean;
  readonly unroll: number;
}

/** A schedule, the limits that it ran under, and enough about its steps to tell whether they have happened again. */
export interface Replay extends Schedule {
  readonly maxSteps: number;
  readonly maxSpins: number;
  readonly threads: number;
  readonly steps: number;
  readonly digest: number;
}

/*
 * A replay string is the version, an underscore, and then base64url of unsigned LEB128 numbers: the `HEADER` fields,
 * then for each run of equal choices its length times `CHOICES` plus the choice, and last a checksum of the others.
 */
const VERSION = 'v1';
const HEADER = ['threads', 'maxSteps', 'maxSpins', 'unroll', 'lockstep', 'steps', 'digest'] as const;
const CHECKSUMS = 2 ** 14;
const DIGESTS = 2 ** 28;
const DIGIT = 128;

/** Values are left out, since real thread ids and the like differ from process to process. */
const SHAPE = [Field.thread, Field.move, Field.op, Field.address];

/** The schedule that is on the stage. */
export function scheduleOf(stage: Stage): Schedule {
  const began = stage.read(Run.lockstepBegan);
  const lockstep = began >= 0 && began < stage.trace.length;
  return { choices: stage.trace.choices(lockstep ? began : undefined), lockstep, unroll: stage.read(Run.unroll) };
}

export function planOf({ choices, lockstep, unroll }: Schedule): Plan {
  return { script: choices, lockstepFrom: lockstep ? 0 : undefined, unroll };
}

/** The replay of the schedule that is on the stage. */
export function replayOf(stage: Stage): Replay {
  const { threads, trace, limits } = stage;
  const { maxSteps, maxSpins } = limits;
  return { ...scheduleOf(stage), maxSteps, maxSpins, threads, steps: trace.length, digest: digestOf(stage) };
}

/** Whether the schedule on the stage began with the very steps of `replay`. */
export function hasRepeated(stage: Stage, { steps, digest }: Replay): boolean {
  return stage.trace.length >= steps && digestOf(stage, steps) === digest;
}

function digestOf({ trace }: Stage, steps?: number): number {
  return (trace.digest(SHAPE, steps) >>> 0) % DIGESTS;
}

/** Splits choices into runs of equal ones. */
export function runsOf(choices: readonly number[]): number[][] {
  const runs: number[][] = [];
  for (const choice of choices) {
    const run = runs.at(-1);
    if (run?.[0] === choice) run.push(choice);
    else runs.push([choice]);
  }
  return runs;
}

export function encodeReplay(replay: Replay): string {
  const numbers = [
    ...HEADER.map((field) => Number(replay[field])),
    ...runsOf(replay.choices).map((run) => run.length * CHOICES + (run[0] as number)),
  ];
  const bytes: number[] = [];
  for (let number of [...numbers, checksum(numbers)]) {
    for (; number >= DIGIT; number = Math.floor(number / DIGIT)) bytes.push(DIGIT + (number % DIGIT));
    bytes.push(number);
  }
  return `${VERSION}_${Buffer.from(bytes).toString('base64url')}`;
}

export function decodeReplay(text: unknown): Replay {
  const invalid = (cause: string): InputError =>
    new InputError('ERR_INVALID_REPLAY', `bad replay string ${describeValue(text)}: ${cause}`);
  const [, version, body] = /^(v\d+)_([\w-]+)$/.exec(typeof text === 'string' ? text.trim() : '') ?? [];
  if (body === undefined) throw invalid(`it must be the text that a failure gave, which starts with ${VERSION}_`);
  if (version !== VERSION) throw invalid(`it is of format ${version}, and this chestlock reads ${VERSION}`);

  const damaged = invalid('it is cut short or damaged');
  const numbers = readNumbers(Buffer.from(body, 'base64url'));
  if (numbers.pop() !== checksum(numbers) || numbers.length < HEADER.length) throw damaged;
  const header = Object.fromEntries(HEADER.map((field, at) => [field, numbers[at]]));
  const { lockstep, ...fields } = header as Record<(typeof HEADER)[number], number>;
  const runs = numbers.slice(HEADER.length);
  const length = runs.reduce((sum, run) => sum + Math.floor(run / CHOICES), 0);
  if (!(length <= fields.maxSteps && fields.maxSteps <= MAX_STEPS && fields.maxSpins <= MAX_SPINS)) throw damaged;
  const choices = runs.flatMap((run) => new Array<number>(Math.floor(run / CHOICES)).fill(run % CHOICES));
  const replay = { ...fields, lockstep: lockstep === 1, choices };
  if (encodeReplay(replay) !== `${version}_${body}`) throw damaged;
  return replay;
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

function checksum(numbers: readonly number[]): number {
  return (numbers.reduce((hash, number) => mix(hash, number), 0) >>> 0) % CHECKSUMS;
}
