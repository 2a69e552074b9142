import { type FileLocation, InputError, WorldFileError } from '../../../errors.js';

const origins = new WeakMap<object, FileLocation>();

/**
 * Notes where a record of a definition was read from. Some faults, such as an unknown kind, show only once the rules
 * are known, and this lets their errors name the file and line while the definition stays plain data.
 */
export function noteOrigin(record: object, location: FileLocation): void {
  origins.set(record, location);
}

/** The error for a bad record of a definition, with its file and line if they were noted. */
export function invalidRecord(record: object, cause: string): InputError {
  const location = origins.get(record);
  if (location === undefined) return new InputError('ERR_INVALID_WORLD', cause);
  return new WorldFileError('ERR_INVALID_WORLD', location, cause);
}
