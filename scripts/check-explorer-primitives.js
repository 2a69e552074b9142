// Searches the real code of every primitive exhaustively, in its blocking and async forms, at two preemptions, and most cases
// also with a kill at every step. Then it plants known bugs in a copy of that code, which the same search must find.
// An argument is a regular expression that picks cases by name.
import assert from 'node:assert/strict';
import { findPlanted, PLANTED_BUGS } from '../test/explore/checks/planted.js';
import { withExplorer } from '../test/explore/checks/reusable-explorer.js';
import { allCases, asyncKillCases, longKillCases, mutexCases, searchOf } from '../test/explore/fixtures/primitives.js';

const chosen = new RegExp(process.argv[2] ?? '');
const isChosen = ({ data }) => chosen.test(data);

const searches = [
  ...Object.keys(allCases).map((data) => searchOf(data)),
  ...Object.keys({ ...mutexCases, ...longKillCases, ...asyncKillCases }).map((data) => searchOf(data, 1)),
].filter(isChosen);

await withExplorer(new URL('../test/explore/fixtures/primitives.js', import.meta.url), async (explore) => {
  for (const options of searches) {
    const what = `${options.data}${options.maxKills > 0 ? ', with a kill' : ''}`;
    const outcome = await explore(options);
    assert.equal(outcome.status, 'passed', `${what}: ${outcome.failure?.message}\n\n${outcome.failure?.trace}`);
    assert.ok(outcome.complete, `${what}: the search is incomplete`);
    console.log(`${what}: complete after ${outcome.schedules} schedules`);
  }
});

for (const planted of PLANTED_BUGS.filter(isChosen)) {
  const { schedules, failure } = await findPlanted(planted);
  console.log(`${planted.bug}: ${failure.kind} in schedule ${schedules}`);
}
