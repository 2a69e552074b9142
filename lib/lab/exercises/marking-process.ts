// The process that marks one file. The student's code runs only in its workers, so this thread stays free to watch them.
import { WorkerGroup } from '../../explore/internal.js';
import { findExercise } from './catalogue.js';
import { judge } from './judge.js';
import type { Report } from './mark.js';
import { scenarioOf } from './trials.js';

const MEMORY_CHECK_MS = 20;

const [name, file, maxMemoryMb] = process.argv.slice(2) as [string, string, string];
const report = (news: Report): void => void process.send?.(news);

// A worker that is stuck in a system call would hold up an ordinary exit.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
// Ctrl-C is the parent's to handle.
process.on('SIGINT', () => {});
// Unlike a limit on the heap, this counts buffers too, and all the workers together.
setInterval(() => {
  if (process.memoryUsage.rss() > Number(maxMemoryMb) * 2 ** 20) report({ isOutOfMemory: true });
}, MEMORY_CHECK_MS);

const { href, trials } = scenarioOf(findExercise(name), file);
const workers = new WorkerGroup({ role: 'scenario', href }, { onProgress: (schedules) => report({ schedules }) });
report({ judgement: await judge(workers, trials) });
