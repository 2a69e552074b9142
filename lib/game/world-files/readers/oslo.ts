import { createRandom } from '../../../random.js';
import type { Draft } from '../draft.js';
import { STREAMS } from '../generate/generate-world.js';
import { type SourceFile, unexpected } from '../source-file.js';

/** A code fence, or the line that tells Excel the delimiter. */
const WRAPPING = /^(?:```\w*|sep=.?)$/;

/** Whether a rooms file is a list of places. Any text is one, so only its name can tell. */
export const isOsloFile = (path: string): boolean => /steder[^/\\]*$/i.test(path);

/** `steder.txt`. The line is all that is known of a place, so it is its name. */
export function osloPlaces(source: SourceFile, draft: Draft): boolean {
  for (const line of source.lines()) {
    if (WRAPPING.test(line.text)) draft.warn(line, 'this line is not a place; it is left out');
    else draft.addPlace({ id: String(draft.places.length + 1), name: line.text }, line);
  }
  return draft.places.length > 0;
}

/** `gjenstander.txt`. It names no rooms, so `seed` deals them. */
export function osloItems(source: SourceFile, draft: Draft, seed: number): boolean {
  const random = createRandom(seed, STREAMS.items);
  for (const line of source.lines()) {
    const [, start = '', value] = /^(.*)\s(\d+)$/s.exec(line.text) ?? [];
    const name = start.trimEnd();
    if (value === undefined) throw unexpected(line, 'a name and a whole value, such as "lykt 40"');
    if (/\s\d{1,3}$/.test(name) && value.length === 3) {
      draft.warn(line, `the value is read as ${value}, and the number before it as part of the name`);
    }
    const place = random.pick(draft.places)?.record.id;
    draft.add('items', { id: String(draft.items.length + 1), name, value: Number(value), place }, line);
  }
  return true;
}
