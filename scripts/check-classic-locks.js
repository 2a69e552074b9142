// A longer search of each bundled lock than the tests have time for: every schedule of up to two preemptions.
//   npm run build && node scripts/check-classic-locks.js [PREEMPTIONS]
import { readdirSync } from 'node:fs';
import { parse } from 'node:path';
import { exploreLock } from 'chestlock/explore';

const maxPreemptions = Number(process.argv[2] ?? 2);

for (const file of readdirSync(new URL('../examples/locks/', import.meta.url))) {
  const { name } = parse(file);
  const options = { search: 'exhaustive', maxPreemptions, maxSchedules: Number.POSITIVE_INFINITY };
  const { status, complete, schedules, failure } = await exploreLock(name, options);
  console.log(`${name}: ${status} after ${schedules} schedules${failure ? `: ${failure.message}` : ''}`);
  if (status !== 'passed' || !complete) process.exitCode = 1;
}
