import { simulate } from 'chestlock';
import { renderProfile, renderReport, renderTrace } from 'chestlock/report';
import { describe, expect, test } from 'vitest';
import { outcomeOf } from '../games.js';
import { makeProfile } from './make-profile.js';
import { expectEveryField, sampleJson } from './samples.js';

const result = sampleJson('result-1.json');
const profile = sampleJson('profile-1.json');

describe.each([
  ['a result', result, result.profile],
  ['a profile', profile, profile],
])('%s', (_, sample, { locks, events }) => {
  test('renders whole', () => {
    const page = renderReport(sample);
    for (const { name } of locks) expect(page).toContain(name);
    expect(renderProfile(sample)).toContain(locks[0].name);
    const slices = JSON.parse(renderTrace(sample)).traceEvents.filter(({ ph }) => ph === 'X');
    expect(slices).toHaveLength(events.length);
  });

  test.each([renderReport, renderTrace, renderProfile])('of a newer format is refused (%#)', (render) => {
    expect(() => render({ ...sample, format: 2, locks: null })).toThrow(/format is 2, .* reads format 1/);
  });
});

test("a result's settings play the same game again, and the new result has every field", async () => {
  const again = await simulate({ ...result.settings, profile: true });
  expect(outcomeOf(again)).toMatchObject(outcomeOf(result));
  expectEveryField(again, result);
});

test('a new profile has every field', async () => {
  expectEveryField(await makeProfile(), profile);
});
