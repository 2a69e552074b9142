// The samples were written by the release that brought in their format. Never change one: add a sample of the next.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';

export const samplePath = (name) => fileURLToPath(new URL(`samples/${name}`, import.meta.url));
export const sampleText = (name) => readFileSync(samplePath(name), 'utf8');
export const sampleJson = (name) => JSON.parse(sampleText(name));

/** Each path to a value, with its type, such as `standings[].rank: number`. */
function fieldsOf(value, path = '') {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${path}[]`));
  if (typeof value !== 'object' || value === null) return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, field]) => fieldsOf(field, `${path}.${key}`));
}

/** Fields may be added to a format, but none may go or change its type. */
export function expectEveryField(today, sample) {
  const written = new Set(fieldsOf(today));
  expect([...new Set(fieldsOf(sample))].filter((field) => !written.has(field))).toEqual([]);
}

/** A spreadsheet's formulas find a column by its position, so new columns go at the end. */
export function expectEveryColumn(today, sample) {
  const [written, stored] = [today, sample].map((csv) => csv.split(/\r?\n/)[0].split(','));
  expect(written.slice(0, stored.length)).toEqual(stored);
}
