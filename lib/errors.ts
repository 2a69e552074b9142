/** A stable name for what went wrong. Match on this, not on the message. */
export type ErrorCode = `ERR_${string}`;

/** The base of every error that chestlock throws. On its own it marks a programming error. */
export class ChestlockError extends Error {
  override name = 'ChestlockError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** A bad option, world or module. The command line prints its message and exits with 2. */
export class InputError extends ChestlockError {
  override name = 'InputError';
}

/** Where in a file something was written. Lines count from 1. */
export interface FileLocation {
  readonly file: string;
  readonly line?: number | undefined;
}

/** Puts `file:line: ` before a message. */
export function locate({ file, line }: FileLocation, message: string): string {
  return `${file}${line === undefined ? '' : `:${line}`}: ${message}`;
}

/** A world file that can't be read. The message starts with the file and, where one is to blame, the line. */
export class WorldFileError extends InputError {
  override name = 'WorldFileError';
  readonly file: string;
  readonly line: number | undefined;

  constructor(code: ErrorCode, location: FileLocation, cause: string) {
    super(code, locate(location, cause));
    this.file = location.file;
    this.line = location.line;
  }
}

/** A lock, or another primitive of `chestlock/sync`, timed out, was misused, deadlocked or lost its owner. */
export class LockError extends ChestlockError {
  override name = 'LockError';
}

/** An error as plain data, which survives both `postMessage` and JSON. */
export interface ErrorData {
  readonly name: string;
  readonly message: string;
  readonly code?: string;
  readonly stack?: string;
  readonly file?: string;
  readonly line?: number;
}

/** Turns anything thrown, even `null`, into data. */
export function toErrorData(thrown: unknown): ErrorData {
  try {
    const { name, message, code, stack } = Object(thrown) as Record<string, unknown>;
    return {
      name: typeof name === 'string' ? name : 'Error',
      message: typeof message === 'string' ? message : describeValue(thrown, Number.POSITIVE_INFINITY),
      ...(typeof code === 'string' && { code }),
      ...(typeof stack === 'string' && { stack }),
      ...(thrown instanceof WorldFileError && { file: thrown.file, line: thrown.line }),
    };
  } catch {
    return { name: 'Error', message: 'a value that cannot be described was thrown' };
  }
}

const CLASSES = { ChestlockError, InputError, WorldFileError, LockError };

/** Rebuilds an error from data, as its own class if it was one of ours. */
export function fromErrorData(data: ErrorData): Error {
  const error = Object.assign(new Error(data.message), data);
  if (!Object.hasOwn(CLASSES, data.name)) return error;
  return Object.setPrototypeOf(error, CLASSES[data.name as keyof typeof CLASSES].prototype);
}

/** Shows a caller's value inside a message, shortened if it is long. */
export function describeValue(value: unknown, maxLength = 60): string {
  // Only the start is shown, and an object can reach gigabytes of shared memory.
  let valuesLeft = maxLength;
  const shorten = (_key: string, part: unknown): unknown => {
    if (valuesLeft-- < 0) return undefined;
    const isList = Array.isArray(part) || (ArrayBuffer.isView(part) && 'length' in part);
    return isList ? (part as unknown[]).slice(0, maxLength) : part;
  };
  let text: string;
  try {
    if (typeof value === 'function') text = 'a function';
    else text = typeof value === 'string' || typeof value === 'object' ? JSON.stringify(value, shorten) : String(value);
  } catch {
    text = 'an object';
  }
  return text.length > maxLength ? `${text.slice(0, maxLength)}...` : text;
}

/** The error for an option whose value isn't what `expected` says. */
export function invalidOption(name: string, expected: string, value: unknown): InputError {
  return new InputError('ERR_INVALID_OPTION', `${name} must be ${expected}, not ${describeValue(value)}`);
}

/** Returns `value` if it is a whole number from `min` to `max`, and else throws `ERR_INVALID_OPTION`. */
export function checkInteger(name: string, value: unknown, min: number, max = Number.MAX_SAFE_INTEGER): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) return value;
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  throw invalidOption(name, `a whole number ${range}`, value);
}

/** Returns `value` if it is one of `choices`, and else throws `ERR_INVALID_OPTION`. */
export function checkChoice<T extends string>(name: string, value: unknown, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  throw invalidOption(name, `one of ${choices.join(', ')}`, value);
}

/** Checks an option that is true, false or left out, and tells whether it is true. */
export function checkFlag(name: string, value: unknown): boolean {
  if (value !== undefined && typeof value !== 'boolean') throw invalidOption(name, 'true or false', value);
  return value === true;
}

/** Throws `ERR_INVALID_OPTION` unless `options` is an object with no keys but the `known` ones. */
export function checkKeys(name: string, options: unknown, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw invalidOption(name, 'an object', options);
  }
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  throw new InputError('ERR_INVALID_OPTION', `unknown key "${unknown}" in ${name}; known are ${known.join(', ')}`);
}
