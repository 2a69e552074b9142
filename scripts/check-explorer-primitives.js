// Searches the real code of every primitive exhaustively, at three threads and two preemptions, and the mutexes also
// with a kill at every step. Then it plants known bugs in a copy of that code, which the same search must find.
import assert from 'node:assert/strict';
import { withExplorer } from '../test/explore/checks/crew.js';
import { findPlanted, PLANTED_BUGS } from '../test/explore/checks/planted.js';
import { mutexCases, otherCases } from '../test/explore/fixtures/primitives.js';

const searches = [
  ...Object.keys({ ...mutexCases, ...otherCases }).map((data) => ({ data, maxKills: 0 })),
  ...Object.keys(mutexCases).map((data) => ({ data, maxKills: 1 })),
];

await withExplorer(new URL('../test/explore/fixtures/primitives.js', import.meta.url), async (explore) => {
  for (const options of searches) {
    const what = `${options.data}${options.maxKills > 0 ? ', with a kill' : ''}`;
    const outcome = await explore({ ...options, search: 'exhaustive', maxSchedules: Number.POSITIVE_INFINITY });
    assert.equal(outcome.status, 'passed', `${what}: ${outcome.failure?.message}\n\n${outcome.failure?.trace}`);
    assert.ok(outcome.complete, `${what}: the search is incomplete`);
    console.log(`${what}: complete after ${outcome.schedules} schedules`);
  }
});

for (const planted of PLANTED_BUGS) {
  const { schedules, failure } = await findPlanted(planted);
  console.log(`${planted.bug}: ${failure.kind} in schedule ${schedules}`);
}
