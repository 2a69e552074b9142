// Parsers for flags' values, for commander. Each names what it expects, and commander names the flag.
import { InvalidArgumentError, Option } from 'commander';
import { InputError } from '../errors.js';

/** A whole number in a range. `100_000`, `100,000` and `1e5` are accepted too. */
export function wholeNumber(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^-?(\d+|\d{1,3}([_,]\d{3})+|\d+e\d+)$/i.test(text) ? Number(text.replace(/[_,]/g, '')) : Number.NaN;
    if (value >= min && value <= max) return value;
    const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`It must be a whole number ${range}.`);
  };
}

/** A number of milliseconds, which may have a fraction. */
export function duration(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a number of milliseconds, 0 or more.');
}

/** The flag of every command that serves a page. */
export function portOption(): Option {
  return new Option('--port <n>', "the page's port on 127.0.0.1 (default: any free one)").argParser(
    wholeNumber(0, 65_535),
  );
}

/** Refuses `--port` where no page is served. */
export function checkPort(port: number | undefined, isServing: boolean | undefined, flag: string): void {
  if (port !== undefined && !isServing) throw new InputError('ERR_INVALID_OPTION', `--port needs ${flag}`);
}

/** For a flag whose every use adds to one list. `parse` gives the entries of one use. */
export function adding<T>(parse: (text: string) => readonly T[]): (text: string, earlier?: readonly T[]) => T[] {
  return (text, earlier = []) => [...earlier, ...parse(text)];
}
