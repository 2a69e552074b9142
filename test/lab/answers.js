// The answers under answers/, and a quick way to mark all those of one exercise.
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { WorkerGroup } from '../../dist/lib/explore/internal.js';
import { judge, scenarioOf } from '../../dist/lib/lab/internal.js';

/** A name starts with `right` or `wrong`, after `also-` if the tests leave it out. A wrong one's first line says why. */
export function answersTo({ name }) {
  const folder = new URL(`answers/${name}/`, import.meta.url);
  return readdirSync(folder).map((each) => {
    const file = fileURLToPath(new URL(each, folder));
    return { name: each, file, failsWith: /Fails with: (.*)/.exec(readFileSync(file, 'utf8'))?.[1] };
  });
}

/** Marks as `markFile` does, but in this process, and with one set of workers for all the files. */
export function markerOf(exercise, files) {
  const scenarios = files.map((file) => scenarioOf(exercise, file));
  const query = new URLSearchParams(scenarios.map(({ href }) => ['scenario', href]));
  const workers = new WorkerGroup({
    role: 'scenario',
    href: new URL(`answers-scenario.js?${query}`, import.meta.url).href,
  });
  return {
    mark(file) {
      const answer = files.indexOf(file);
      const search = (settings) => workers.search({ ...settings, data: { answer, trial: settings.data } });
      return judge({ search }, scenarios[answer].trials);
    },
    close: () => workers.close(),
  };
}
