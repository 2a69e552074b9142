// A quick share of scripts/check-explorer-sctbench.js.
import { expect, test } from 'vitest';
import { withExplorer } from './checks/reusable-explorer.js';
import { SCTBENCH, SEEDS } from './checks/sctbench.js';

test.each(SCTBENCH)('$name is found and shrunk, and its mended twin passes', ({ url, kind, preemptions }) =>
  withExplorer(url, async (explore) => {
    for (const seed of SEEDS.slice(0, 2)) {
      expect((await explore({ seed })).failure).toMatchObject({ kind, preemptions });
    }
    expect((await explore({ data: { mended: true }, maxSchedules: 100 })).status).toBe('passed');
  }),
);
