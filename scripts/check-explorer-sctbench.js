// Checks that the default search finds each SCTBench program's bug on 20 seeds, that the failure replays 100 times here
// and once in another process, and that the mended twin passes. It prints the table of docs/exploring.md.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { withExplorer } from '../test/explore/checks/reusable-explorer.js';
import { SCTBENCH, SEEDS } from '../test/explore/checks/sctbench.js';

const REPLAYS = 100;
const SEARCHES = ['portfolio', 'pct', 'pos', 'random'];
const REPLAYER = `
  import { explore } from 'chestlock/explore';
  console.log(JSON.stringify((await explore(process.argv[1], { replay: process.argv[2] })).failure));`;

console.log(`| Program | ${SEARCHES.join(' | ')} | worst by portfolio | shrunk to fewest preemptions |`);
for (const { name, kind, preemptions, url } of SCTBENCH) {
  await withExplorer(url, async (explore) => {
    const found = {};
    for (const search of SEARCHES) {
      found[search] = [];
      for (const seed of SEEDS) {
        const outcome = await explore({ search, seed });
        if (outcome.status === 'failed') found[search].push(outcome);
        if (search === 'portfolio') assert.equal(outcome.failure?.kind, kind, `${name}, seed ${seed}`);
      }
    }

    const { failure } = found.portfolio[0];
    for (let run = 0; run < REPLAYS; run++) {
      assert.deepEqual((await explore({ replay: failure.replay })).failure, failure, `${name}, replay ${run}`);
    }
    const elsewhere = execFileSync(process.execPath, ['--input-type=module', '-e', REPLAYER, url.href, failure.replay]);
    assert.deepEqual(JSON.parse(elsewhere), failure, `${name}, in another process`);

    const twin = await explore({ data: { mended: true } });
    assert.equal(twin.status, 'passed', `${name}, mended: ${twin.failure?.message}`);

    const means = Object.values(found).map((outcomes) => {
      const mean = (outcomes.reduce((sum, { schedules }) => sum + schedules, 0) / outcomes.length).toFixed(1);
      return outcomes.length === SEEDS.length ? mean : `${mean} (${outcomes.length} seeds)`;
    });
    const worst = Math.max(...found.portfolio.map(({ schedules }) => schedules));
    const fewest = found.portfolio.filter((outcome) => outcome.failure.preemptions <= preemptions).length;
    console.log(`| ${name} | ${means.join(' | ')} | ${worst} | ${fewest} of ${SEEDS.length} |`);
  });
}
